package dev.firth.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.catalog.access.Principal;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.testkit.Filter;
import dev.firth.testkit.Row;
import dev.firth.testkit.Seeds;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Statements against a map of the rows, with Iceberg's own reader as the judge. */
class RandomWritesTest extends WriteTestBase {
    private static final List<String> PARTITIONS = List.of(
            "partition by (bucket(11, id))", "", "partition by (g, truncate(10, v))", "partition by (month(d))");

    private final Map<Long, Row> model = new TreeMap<>();
    /** Of a table with row lineage, each row's ID and the sequence number of its last change. */
    private final Map<Long, List<Object>> lineage = new HashMap<>();

    private long nextId;

    @Test
    void randomStatementsMatchAModel() throws IOException {
        for (int seed = 0; seed < Seeds.count(1, 12); seed++) {
            Random random = new Random(seed);
            int version = 3 - seed % 3;
            String name = "t" + seed;
            run("create table " + name + " (id long not null, g string, v long, d date) " + PARTITIONS.get(seed % 4)
                    + " iceberg_version = " + version);
            model.clear();
            lineage.clear();
            for (int step = 0; step < 8; step++) {
                Set<Long> updated = new HashSet<>();
                String sql = statement(name, step == 0 ? 0 : random.nextInt(4), random, updated);
                run(sql);
                if (version > 1 && step % 3 == 0 && !model.isEmpty()) {
                    deleteWithLibrary(name, version, random);
                }
                assertThat(loaded(name))
                        .as("seed %d: %s", seed, sql)
                        .containsExactlyInAnyOrderElementsOf(model.values());
                if (version == 3) {
                    checkLineage(name, updated);
                }
                if (step == 4) {
                    library(name)
                            .updateSpec()
                            .addField(Expressions.bucket("v", 2))
                            .commit();
                }
            }
            // The statistics and the partitions must not hide a row.
            for (Row row : model.values()) {
                assertThat(reader(name)
                                .where(Filter.of("id", Filter.Operator.EQ, row.get("id")))
                                .rows())
                        .containsExactly(row);
            }
            assertThat(text("select count(*) from " + name)).isEqualTo(Integer.toString(model.size()));
        }
    }

    @Test
    @Tag("engines")
    void racingStatementsLoseNothing() throws Exception {
        run("create table t (id int, n int); insert into t values (0, 0)");
        AtomicInteger added = new AtomicInteger();
        AtomicInteger counted = new AtomicInteger();
        Callable<Void> writer = () -> {
            SqlSession session = catalog.session(Principal.ADMIN, "local");
            for (int i = 0; i < 6; i++) {
                try {
                    // Run in turn, no two of these inserts would find the same highest ID.
                    run(
                            session,
                            i % 2 == 0
                                    ? "update t set n = n + 1 where id = 0"
                                    : "insert into t select max(id) + 1, 0 from t");
                    (i % 2 == 0 ? counted : added).incrementAndGet();
                } catch (FirthException e) {
                    assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.PUBLISH_CONTENDED);
                }
            }
            return null;
        };
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try {
            for (Future<Void> done : threads.invokeAll(List.of(writer, writer))) {
                done.get();
            }
        } finally {
            threads.shutdownNow();
        }
        assertThat(added.get() + counted.get()).isGreaterThanOrEqualTo(6);
        assertThat(loaded("t"))
                .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(0, added.get())
                        .mapToObj(id -> Row.of("id", id, "n", id == 0 ? counted.get() : 0))
                        .toList());
        Table table = library("t");
        Set<String> listed = new HashSet<>();
        table.snapshots()
                .forEach(snapshot -> snapshot.addedDataFiles(table.io()).forEach(file -> listed.add(file.location())));
        assertThat(files().stream().map(Location::toString).filter(file -> file.endsWith(".parquet")))
                .containsExactlyInAnyOrderElementsOf(listed);
    }

    private String statement(String table, int kind, Random random, Set<Long> updated) {
        long low = nextId - random.nextInt(40);
        int modulus = 2 + random.nextInt(3);
        String where = " where id >= " + low + " and id % " + modulus + " = 0";
        List<Long> matched = model.keySet().stream()
                .filter(id -> id >= low && id % modulus == 0)
                .toList();
        if (kind == 1) {
            matched.forEach(id -> model.put(id, model.get(id).with("v", 7 * id).with("g", null)));
            updated.addAll(matched);
            return "update " + table + " set v = 7 * id, g = null" + where;
        } else if (kind == 2) {
            matched.forEach(model::remove);
            return "delete from " + table + where;
        }
        StringJoiner values = new StringJoiner(", ", "values ", "");
        long end = nextId + 5 + random.nextInt(20);
        for (long id = kind == 0 ? nextId : Math.max(0, low); id < end; id += 1 + random.nextInt(2)) {
            String group = List.of("a", "b/c", "", "é=%").get(random.nextInt(4));
            long value = random.nextInt(30) - 10;
            LocalDate day = LocalDate.ofEpochDay(random.nextInt(400) - 200);
            values.add("(" + id + ", '" + group + "', " + value + ", '" + day + "')");
            Row old = model.get(id);
            if (old == null) {
                lineage.remove(id);
                model.put(id, Row.of("id", id, "g", group, "v", value, "d", day));
            } else if (value < 0) {
                model.remove(id);
            } else if (value < 12) {
                model.put(id, old.with("d", day).with("v", (Long) old.get("v") + value));
                updated.add(id);
            }
        }
        nextId = end;
        return kind == 0
                ? "insert into " + table + " " + values
                : "merge into " + table + " t using (" + values + ") s (id, g, v, d) on t.id = s.id"
                        + " when matched and s.v < 0 then delete"
                        + " when matched and s.v < 12 then update set d = s.d, v = t.v + s.v"
                        + " when not matched then insert values (s.id, s.g, s.v, s.d)";
    }

    private void checkLineage(String name, Set<Long> updated) {
        List<Row> rows = reader(name).rowsWithLineage();
        assertThat(rows.stream().map(row -> row.get(Row.ROW_ID)))
                .doesNotContainNull()
                .doesNotHaveDuplicates();
        for (Row row : rows) {
            List<Object> now = List.of(row.get(Row.ROW_ID), row.get(Row.LAST_UPDATED));
            List<Object> before = lineage.put((Long) row.get("id"), now);
            if (before != null) {
                assertThat(now.get(0)).isEqualTo(before.get(0));
                assertThat(!now.get(1).equals(before.get(1)))
                        .as("%s changed", row)
                        .isEqualTo(updated.contains(row.get("id")));
            }
        }
    }

    /** Deletes one row by its position, in a file that has no such delete yet, and one by its ID. */
    private void deleteWithLibrary(String name, int version, Random random) throws IOException {
        Table table = library(name);
        OutputFileFactory files = OutputFileFactory.builderFor(table, 0, 0)
                .format(version == 3 ? FileFormat.PUFFIN : FileFormat.PARQUET)
                .build();
        List<FileScanTask> tasks = new ArrayList<>();
        table.newScan().planFiles().forEach(tasks::add);
        tasks.removeIf(task -> !task.deletes().isEmpty());
        if (tasks.isEmpty()) {
            return;
        }
        FileScanTask task = tasks.get(random.nextInt(tasks.size()));
        Schema key = table.schema().select("id");
        List<Long> ids = new ArrayList<>();
        try (CloseableIterable<StructLike> stored = Parquet.read(
                        table.io().newInputFile(task.file().location()))
                .project(key)
                .createReaderFunc(type -> GenericParquetReaders.buildReader(key, type))
                .build()) {
            stored.forEach(row -> ids.add(row.get(0, Long.class)));
        }
        int position = random.nextInt(ids.size());
        long id = ids.get(random.nextInt(ids.size()));
        RowDelta delta = table.newRowDelta();
        if (version == 3) {
            DVFileWriter vectors = new BaseDVFileWriter(files, path -> null);
            try (vectors) {
                vectors.delete(
                        task.file().location(),
                        position,
                        task.spec(),
                        task.file().partition());
            }
            vectors.result().deleteFiles().forEach(delta::addDeletes);
        } else {
            PositionDeleteWriter<StructLike> positions = deletes(files, task).buildPositionWriter();
            try (positions) {
                positions.write(
                        PositionDelete.<StructLike>create().set(task.file().location(), position));
            }
            delta.addDeletes(positions.toDeleteFile());
        }
        EqualityDeleteWriter<StructLike> equal = deletes(files, task)
                .rowSchema(key)
                .equalityFieldIds(1)
                .createWriterFunc(GenericParquetWriter::create)
                .buildEqualityWriter();
        try (equal) {
            equal.write(GenericRecord.create(key).copy("id", id));
        }
        delta.addDeletes(equal.toDeleteFile()).commit();
        model.remove(ids.get(position));
        model.remove(id);
    }

    private static Parquet.DeleteWriteBuilder deletes(OutputFileFactory files, FileScanTask task) {
        return Parquet.writeDeletes(files.newOutputFile().encryptingOutputFile())
                .withSpec(task.spec())
                .withPartition(task.file().partition());
    }
}
