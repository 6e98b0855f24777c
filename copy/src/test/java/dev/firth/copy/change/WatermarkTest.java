package dev.firth.copy.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.copy.Increment;
import dev.firth.formats.Json;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Source;
import dev.firth.rows.lake.Reading;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.rows.sink.Sink;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatermarkTest {
    @TempDir
    Path folder;

    private int files;

    @Test
    void tiesArriveOnceAlsoLateOnesDuplicatesAndNulls() {
        Database database = PostgresServer.shared().newDatabase();
        String insert = "INSERT INTO t VALUES ";
        String edge = "'2024-03-31 02:30:00.000001+13:45'";
        database.execute(
                "CREATE TABLE t (id int, seen timestamptz)",
                insert + "(1, '2024-03-30 12:45Z'), (2, " + edge + "), (3, NULL), (4, 'infinity')");
        Follower follower = new Follower(folder).by("SEEN");
        follower.opening = () -> database.table("t");
        assertThat(follower.run()).hasSize(4);
        String cursor = follower.cursor;
        assertThat(follower.run()).isEmpty();
        assertThat(follower.cursor).isEqualTo(cursor).contains("2024-03-30T12:45:00.000001Z");

        database.execute(insert + "(2, " + edge + "), (5, " + edge + "), (3, NULL)");
        assertThat(follower.run())
                .containsExactly(
                        "APPEND [2, 2024-03-30T12:45:00.000001Z]",
                        "APPEND [3, null]",
                        "APPEND [5, 2024-03-30T12:45:00.000001Z]");
        database.execute("ALTER TABLE t ADD note text DEFAULT 'x'", "ALTER TABLE t ALTER id TYPE numeric(9, 1)");
        assertThat(follower.run()).isEmpty();
        database.execute(insert + "(6, '2024-03-30 12:45:00.000002Z')");
        assertThat(follower.run()).containsExactly("APPEND [6.0, 2024-03-30T12:45:00.000002Z, x]");

        database.execute("ALTER TABLE t DROP note");
        assertThat(follower.run()).isEmpty();
        assertThat(follower.warnings).singleElement().asString().contains("only be counted");
        database.execute("ALTER TABLE t ALTER seen TYPE timestamp");
        follower.refused(ErrorCode.SCHEMA_DRIFT, "cannot be compared");
        follower.increment = Increment.NET;
        follower.refused(ErrorCode.USAGE, "keeps no history");
    }

    @Test
    void theBoundIsPushedToALakeTable() {
        DeltaTable table = DeltaTable.create(folder, "id long, day date");
        for (int i = 1; i < 9; i++) {
            table.append(Row.of("id", (long) i, "day", LocalDate.of(2024, 1, i)));
        }
        Follower follower = new Follower(folder).by("day").skipping();
        assertThat(follower.run()).isEmpty();
        table.append(Row.of("id", 9L, "day", LocalDate.of(2024, 1, 8)));
        follower.store.take("");

        assertThat(follower.run()).containsExactly("APPEND [9, 2024-01-08]");
        assertThat(follower.store.take(".*/part-.*")).hasSize(2);
    }

    @Test
    void typesOfTextMayDrift() throws IOException {
        Follower follower = new Follower(folder).by("n");
        write("n,amount", "9,1.50", "10,2", "10,2.50");
        follower.run();
        write("n,amount,note", "10,none,x", "10.5,3,y");
        assertThat(follower.run()).containsExactly("APPEND [10.0, none, x]", "APPEND [10.5, 3, y]");
        assertThat(follower.run()).isEmpty();

        write("n,amount", "soon,1");
        assertThatThrownBy(follower::run).isInstanceOf(FirthException.class).hasMessageContaining("soon");
    }

    @Test
    void nanosecondsAndZonesOfJsonAreKept() throws IOException {
        Follower follower = new Follower(folder).by("at");
        Files.writeString(folder.resolve("a.json"), "{\"at\":\"2024-01-01T02:00:00.000000002+02:00\",\"v\":1}");
        follower.run();
        Files.writeString(folder.resolve("b.json"), """
                {"at":"2024-01-01T00:00:00.000000001Z","v":"late"}
                {"at":"2024-01-01T00:00:00.000000002Z","v":"tie"}
                {"at":"2023-12-31T23:00:00.000000003-01:00","v":"new"}
                """);

        assertThat(follower.run())
                .hasSize(2)
                .anyMatch(row -> row.contains("tie"))
                .anyMatch(row -> row.contains("new"));
        assertThat(follower.run()).isEmpty();
    }

    @Test
    void byKeyTheLatestWins() throws IOException {
        Follower follower = new Follower(folder).by("n").keyed("id");
        write("id,n,v", "1,2,b", "1,1,a", "1,,z", "2,2,c", "2,2,c");
        assertThat(follower.run()).containsExactly("UPSERT [1, 2, b]", "UPSERT [2, 2, c]");
        write("id,n,v", "1,4,e");
        write("id,n,v", "1,3,d");
        assertThat(follower.run()).containsExactly("UPSERT [1, 4, e]");
        write("id,n,v", "2,5,f", "2,5,g");
        follower.refused(ErrorCode.DUPLICATE_KEY, "none is the latest");
    }

    @Test
    void pastTheCursorsLimitAKeyGoesOnAndNoKeyIsRefused() throws IOException {
        Follower plain = new Follower(folder).by("n");
        Follower keyed = new Follower(folder).by("n").keyed("id");
        plain.mostDigests = 2;
        keyed.mostDigests = 2;
        write("id,n", "1,1", "2,1", "3,1", "1,", "8,", "9,");
        assertThat(plain.run()).hasSize(6);
        assertThat(plain.warnings).isNotEmpty();
        keyed.run();
        write("id,n", "4,2", "5,2", "6,2");
        assertThat(plain.run()).hasSize(3);
        assertThat(keyed.run()).hasSize(3);

        write("id,n", "7,2");
        plain.refused(ErrorCode.LIMIT_EXCEEDED, "whose n is 2");
        assertThat(keyed.run()).hasSize(4);
        write("id,n", "10,");
        assertThat(keyed.run()).contains("UPSERT [10, null]", "UPSERT [1, 1]");
    }

    @Test
    void theMostDigestsFitACursorAndTheirFormIsFrozen() {
        Digests digests = new Digests(Digests.MOST);
        new Random(1).longs(Digests.MOST).forEach(digests::add);

        assertThat(digests.isListed()).isTrue();
        assertThat(Json.write(digests.toJson()).length()).isLessThan(Sink.CURSOR_BYTES - 200_000);
        assertThat(Digests.of("abc")).isEqualTo(0xba7816bf8f01cfeaL);
        assertThat(Json.write(Canonical.value(
                        ColumnType.list(ColumnType.NUMBER), List.of(100L, new BigDecimal("1.50"), 0.5))))
                .isEqualTo("[\"1E+2\",\"1.5\",\"0.5\"]");
    }

    @Test
    void withNoWatermarkNewFilesAreCopied() throws IOException {
        Follower plain = new Follower(folder);
        Follower keyed = new Follower(folder).keyed("id");
        Path first = write("id,v", "1,a");
        Stream.of(plain, keyed).forEach(Follower::run);
        write("id,v", "2,b");
        Path third = write("id,v", "2,c");
        assertThat(plain.run()).containsExactly("APPEND [2, b]", "APPEND [2, c]");
        assertThat(keyed.run()).containsExactly("UPSERT [2, c]");
        assertThat(plain.replicates).isTrue();

        Path hidden = Files.move(third, folder.resolve("_away"));
        assertThat(plain.run()).isEmpty();
        assertThat(plain.replicates).isFalse();
        Files.move(hidden, third);
        assertThat(plain.run()).isEmpty();

        Files.writeString(first, "id,v\n1,changed\n");
        plain.refused(ErrorCode.CHANGES_UNAVAILABLE, first.getFileName() + " has changed");
        assertThat(keyed.run()).containsExactly("UPSERT [1, changed]");
    }

    @Test
    void aRowThatWaitedStillKnowsItsLine() throws IOException {
        Path file = write("id,n", "1,1", "1,2");
        try (Source source = Reading.open(file);
                Feed feed = Feeds.open(new Feed.Request(
                        source, source.columns(), List.of(0), null, Increment.by("n"), false, null, null))) {
            List<String> places = new ArrayList<>();
            feed.flows()
                    .get(0)
                    .rows()
                    .read(batch -> places.add(
                            batch.origin().file().name() + ":" + batch.origin().line(0)));

            assertThat(places).containsExactly("0.csv:3");
        }
    }

    private Path write(String... lines) throws IOException {
        return Files.write(folder.resolve(files++ + ".csv"), List.of(lines));
    }
}
