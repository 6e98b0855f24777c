package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.copy.Copy;
import dev.firth.copy.CopyOptions;
import dev.firth.copy.Increment;
import dev.firth.formats.Json;
import dev.firth.rows.address.Tables;
import dev.firth.rows.lake.IcebergSteps;
import dev.firth.rows.lake.Reading;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.testkit.Checkpoint;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.Row;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Incremental copies as real processes, killed by SIGKILL and run again. {@code -Dkills=N} kills more of them, spread
 * over every pair of a source and a sink, and {@code -DfirstSeed=N} chooses other histories and moments.
 */
@Tag("engines")
class CopyKillTest {
    private static final int KILLED = 137;

    private enum From {
        DELTA,
        DELTA_WITH_FEED,
        ICEBERG,
        WATERMARK
    }

    private enum To {
        DELTA,
        ICEBERG,
        POSTGRES,
        FILES
    }

    @TempDir
    Path folder;

    private final Random random = new Random(Integer.getInteger("firstSeed", 1));
    /** How long a whole run takes, as last seen. */
    private long runNanos = TimeUnit.SECONDS.toNanos(2);

    private int afterFirstWrite;
    private int afterCommit;

    @Test
    void aKilledCopyNeitherLosesNorRepeatsARow() throws Exception {
        int kills = Integer.getInteger("kills", 4);
        int pairs = Math.min(kills, From.values().length * To.values().length);
        for (int i = 0; i < pairs; i++) {
            // Any four in a row have each source and each sink.
            Pair pair = new Pair(From.values()[i % 4], To.values()[(i + i / 4) % 4], folder.resolve("pair" + i));
            // In the others, the first load is what is killed first.
            if (i % 3 != 2) {
                pair.change();
                pair.finish();
            }
            try (Connection watcher = pair.database.connect()) {
                for (int left = (kills + pairs - 1 - i) / pairs; left > 0; ) {
                    IntStream.rangeClosed(0, random.nextInt(3)).forEach(step -> pair.change());
                    left -= pair.runAndKill(watcher) ? 1 : 0;
                    if (left == 0 || random.nextBoolean()) {
                        pair.finish();
                    }
                }
            }
        }
        System.out.println(kills + " kills: " + afterFirstWrite + " after the run's first write, and " + afterCommit
                + " seen to follow its commit");
    }

    @Test
    void aRunWithNothingNewPublishesTheFilesThatAStoppedOneCommitted() throws IOException {
        DeltaTable table =
                DeltaTable.builder(folder.resolve("source"), "id long").create(Row.of("id", 1L));
        Path sink = folder.resolve("sink");
        ObjectStore local = Storage.local();
        ObjectStore failing = (ObjectStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("upload")
                            && arguments[0].toString().matches(".*/sink/part-.*")) {
                        throw new FirthException(ErrorCode.STORAGE_FAILED, "Stopped", "");
                    }
                    try {
                        return method.invoke(local, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        CopyOptions options = new CopyOptions().incremental(Increment.NET).writing(WriteOptions.DEFAULTS.as("parquet"));
        assertThatThrownBy(() -> Copy.run(new Tables(failing), table.root().toString(), sink.toString(), options))
                .isInstanceOf(FirthException.class);
        assertThat(Reading.files(sink, "part-.*")).isEmpty();

        assertThat(Copy.run(new Tables(local), table.root().toString(), sink.toString(), options)
                        .warnings())
                .anyMatch(warning -> warning.contains("has now been completed"));
        assertThat(Reading.rows(sink)).isEqualTo(table.latest().rows());
    }

    /** A source that changes at random, and the sink that follows it. */
    private final class Pair {
        private final From from;
        private final To to;
        private final Path home;
        private final Path sink;
        private final boolean keyed;
        private final Database database = PostgresServer.shared().newDatabase();
        private DeltaTable delta;
        private IcebergSteps iceberg;
        private long nextId;
        private int clock;
        /** What a reader of the sink may see: the rows of the last whole run, or of a killed one since. */
        private final List<List<String>> states = new ArrayList<>();

        Pair(From from, To to, Path home) throws IOException {
            this.from = from;
            this.to = to;
            this.home = Files.createDirectories(home);
            this.sink = home.resolve("sink");
            // Without a key a repeated row shows, where an upsert would hide it.
            this.keyed = to != To.FILES && random.nextInt(3) == 0;
            Map<String, String> settings = new TreeMap<>(database.settings());
            settings.put("type", database.type());
            Files.writeString(home.resolve("connections.yaml"), Json.write(Map.of("db", settings)));
            switch (from) {
                case DELTA, DELTA_WITH_FEED ->
                    delta = DeltaTable.builder(home.resolve("source"), "id long, name string")
                            .property("delta.enableChangeDataFeed", "" + (from == From.DELTA_WITH_FEED))
                            .create(newRows().toArray(Row[]::new));
                case ICEBERG ->
                    iceberg = new IcebergSteps(home.resolve("source"), 3L * random.nextInt(99) + 1 + random.nextInt(2));
                case WATERMARK -> database.execute("CREATE TABLE source (id bigint, name text, seen timestamptz)");
            }
        }

        void change() {
            switch (from) {
                case DELTA, DELTA_WITH_FEED -> changeDelta();
                case ICEBERG -> iceberg.step();
                case WATERMARK -> changeTable();
            }
        }

        /** False if the run ended before its kill. */
        boolean runAndKill(Connection watcher) throws Exception {
            List<String> expected = expected();
            // A third are killed at any moment, a third soon after one of their writes, and a third as they commit.
            int third = random.nextInt(3);
            boolean atCommit = third == 2;
            int writes = third == 0 ? 0 : atCommit ? 1 : 1 + random.nextInt(4);
            double share = random.nextDouble();
            long pause = TimeUnit.MILLISECONDS.toNanos(atCommit || random.nextBoolean() ? 0 : random.nextInt(60));
            Object seen = atCommit ? commits(watcher) : activity(watcher);
            long started = System.nanoTime();
            long deadline = started + (writes == 0 ? (long) (share * runNanos) : TimeUnit.MINUTES.toNanos(5));
            Process process = Invocation.process(arguments())
                    .redirectErrorStream(true)
                    .redirectOutput(home.resolve("output").toFile())
                    .start();
            int written = 0;
            try {
                while (System.nanoTime() < deadline && !process.waitFor(1, TimeUnit.MILLISECONDS)) {
                    Object now = atCommit ? commits(watcher) : activity(watcher);
                    if (!now.equals(seen) && ++written == writes) {
                        deadline = System.nanoTime() + pause;
                    }
                    seen = now;
                }
            } finally {
                process.destroyForcibly().waitFor();
            }
            // A commit that was sent outlives its sender, and would be a rival of the next run.
            while (!query(
                            watcher,
                            "SELECT pid, '' FROM pg_stat_activity WHERE datname = current_database()"
                                    + " AND backend_xid IS NOT NULL")
                    .isEmpty()) {
                Thread.sleep(10);
            }
            assertThat(process.exitValue())
                    .as("%s: %s", this, Files.readString(home.resolve("output")))
                    .isIn(0, KILLED);
            boolean killed = process.exitValue() == KILLED;
            runNanos = killed ? runNanos : System.nanoTime() - started;
            afterFirstWrite += killed && written > 0 ? 1 : 0;
            // A folder has no commit that its readers could see: it is whole once a run has ended.
            if (!states.isEmpty() && to != To.FILES) {
                List<String> rows = copied();
                afterCommit += killed && !states.contains(rows) ? 1 : 0;
                states.add(expected);
                assertThat(states).as("%s", this).contains(rows);
            }
            return killed;
        }

        void finish() throws SQLException {
            Invocation run = Invocation.of(arguments());
            assertThat(run.exitCode())
                    .as("%s: %s%s", this, run.out(), run.err())
                    .isZero();
            states.clear();
            states.add(expected());
            assertThat(copied()).as("%s", this).isEqualTo(states.get(0));
        }

        @Override
        public String toString() {
            return from + " to " + to + (keyed ? " by key" : "");
        }

        private List<String> arguments() {
            return Invocation.words(
                    "copy",
                    from == From.WATERMARK ? "conn:db/public.source" : home.resolve("source"),
                    to == To.POSTGRES ? "conn:db/public.sink" : sink,
                    List.of("--incremental", "--json", "--home", home),
                    from == From.WATERMARK ? List.of("--watermark", "seen") : List.of(),
                    keyed ? List.of("--key", "id") : List.of(),
                    switch (to) {
                        case DELTA -> List.of("--sink-format", "delta");
                        case ICEBERG -> List.of("--sink-format", "iceberg");
                        case POSTGRES -> List.of();
                        case FILES -> List.of("--sink-format", "parquet", "--mode", "append", "--system-columns");
                    });
        }

        private void changeDelta() {
            int remainder = random.nextInt(5);
            Predicate<Row> some = row -> row.getLong("id") % 5 == remainder;
            String name = "u" + random.nextInt(1000);
            switch (random.nextInt(10)) {
                case 0 -> delta.delete(some);
                case 1 -> delta.deleteByVector(some);
                case 2 -> delta.update(some, row -> row.with("name", name));
                case 3, 4 -> delta.updateByVector(some, row -> row.with("name", name));
                case 5 -> delta.compact();
                case 6 -> delta.restore(Math.max(0, delta.latest().number() - 1 - random.nextInt(3)));
                default -> delta.append(newRows());
            }
            if (random.nextInt(6) == 0) {
                delta.checkpoint(Checkpoint.CLASSIC);
            }
        }

        /** The clock often stands still, so that rows tie with the last run's. */
        private void changeTable() {
            clock += random.nextInt(2);
            String now = "timestamptz '2024-01-01 00:00Z' + " + clock + " * interval '1 microsecond'";
            database.execute(
                    "INSERT INTO source SELECT id, 'n' || id, CASE WHEN id % 17 > 0 THEN " + now
                            + " END FROM generate_series(" + nextId + ", " + (nextId + 19) + ") id",
                    keyed
                            ? "UPDATE source SET name = name || 'u', seen = " + now + " WHERE id % 7 = "
                                    + random.nextInt(7)
                            : "INSERT INTO source SELECT DISTINCT * FROM source WHERE seen = " + now
                                    + " AND id % 5 = 0");
            nextId += 20;
        }

        private List<Row> newRows() {
            return IntStream.rangeClosed(0, random.nextInt(30))
                    .mapToObj(i -> Row.of("id", nextId++, "name", "n" + random.nextInt(1000)))
                    .toList();
        }

        /** Something that changes when a run writes to the sink. */
        private Object activity(Connection watcher) throws SQLException {
            return to == To.POSTGRES
                    ? query(
                            watcher,
                            "SELECT state, query FROM pg_stat_activity WHERE datname = current_database()"
                                    + " AND (backend_xid IS NOT NULL OR query ILIKE 'commit%')")
                    : names(sink.toFile()).sorted().toList();
        }

        /** Something that changes when readers can see a run's rows. */
        private Object commits(Connection watcher) throws SQLException {
            return to == To.POSTGRES
                    ? query(watcher, "SELECT txid_snapshot_xmax(txid_current_snapshot()), ''")
                    : names(sink.toFile())
                            .filter(name -> name.matches(
                                    to == To.FILES ? ".*/sink/[^/._][^/]*" : ".*/(\\d+|v\\d+\\.metadata)\\.json"))
                            .count();
        }

        private List<String> expected() throws SQLException {
            return switch (from) {
                case DELTA, DELTA_WITH_FEED ->
                    texts(KernelReader.open(delta.root()).rows());
                case ICEBERG -> texts(iceberg.rows());
                case WATERMARK -> rowsOf(database.connect(), "source");
            };
        }

        private List<String> copied() throws SQLException {
            return switch (to) {
                case DELTA -> texts(KernelReader.open(sink).rows());
                case ICEBERG -> texts(IcebergSteps.read(sink));
                case POSTGRES -> rowsOf(database.connect(), "sink");
                case FILES ->
                    rowsOf(
                            DriverManager.getConnection("jdbc:duckdb:"),
                            // A row counts as often as the log adds it beyond its deletes, and a surplus of deletes
                            // shows.
                            "(SELECT id, CASE WHEN n < 0 THEN 'deleted too often' ELSE name END AS name, unnest(range(abs(n))) FROM"
                                    + " (SELECT id, name, sum(if(_change_type = 'delete', -1, 1))::BIGINT AS n FROM read_parquet('"
                                    + sink + "/*.parquet') GROUP BY ALL))");
            };
        }

        private List<String> rowsOf(Connection opened, String table) throws SQLException {
            try (opened) {
                return query(opened, "SELECT id, name FROM " + table);
            }
        }

        private List<String> query(Connection connection, String sql) throws SQLException {
            List<String> rows = new ArrayList<>();
            try (Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery(sql)) {
                while (result.next()) {
                    rows.add(result.getString(1) + " " + result.getString(2));
                }
            }
            return rows.stream().sorted().toList();
        }
    }

    private static List<String> texts(List<Row> rows) {
        return rows.stream()
                .map(row -> row.get("id") + " " + row.get("name"))
                .sorted()
                .toList();
    }

    /** Files may vanish while they are listed. */
    private static Stream<String> names(File file) {
        File[] children = file.listFiles();
        return children == null
                ? Stream.of(file.getPath())
                : Arrays.stream(children).flatMap(CopyKillTest::names);
    }
}
