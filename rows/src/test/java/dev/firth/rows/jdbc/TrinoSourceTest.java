package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Checks.assertFails;
import static dev.firth.rows.jdbc.Checks.firsts;
import static dev.firth.rows.jdbc.Checks.types;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Condition.Operator;
import dev.firth.rows.DeltaPoint;
import dev.firth.rows.Part;
import dev.firth.rows.Pin;
import dev.firth.rows.Source;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.TrinoServer;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import dev.firth.testkit.WriteOptions;
import java.io.File;
import java.io.IOException;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("trino")
class TrinoSourceTest {
    /** Just below a half, a half and nearly a whole millisecond, after 1970 and before. */
    private static final List<Instant> TIMES = Stream.of("2024-01-01T00:00:00.99", "1969-12-31T23:59:59.99")
            .flatMap(start -> Stream.of("8499Z", "8500Z", "9999Z").map(end -> Instant.parse(start + end)))
            .toList();

    private static Database db;
    private static String iceberg;

    @TempDir
    Path folder;

    @BeforeAll
    static void create() {
        db = TrinoServer.shared().newDatabase();
        iceberg = "iceberg." + db.settings().get("schema") + ".";
    }

    @Test
    void typesAreParsedAtEveryDepth() {
        try (Source source = db.query("""
                SELECT CAST(ROW(1, ARRAY['x'], NULL) AS row("a b" tinyint, "c,d" array(char(2)), date map(date, json))) a,
                ROW(TIME '01:02:03') b, TIMESTAMP '2024-01-01 00:00:00.123456789999' c, NULL d, INTERVAL '1' DAY e,
                TIME '01:02:03+01:00' f, ARRAY[IPADDRESS '::1'] g;""")) {
            assertThat(types(source))
                    .containsExactly(
                            "struct<a b: tinyint, c,d: array<string>, date: map<date, variant>>",
                            "struct<field0: time(0)>",
                            "timestamp_ntz(9)",
                            "void",
                            "interval day to second",
                            "time(0) with time zone",
                            "array<ipaddress>");
            assertThat(source.columns().get(2).type().rounding()).isEqualTo(RoundingMode.FLOOR);
            assertThat(Database.rows(source.parts(source.columns().subList(0, 4)))
                            .get(0))
                    .containsExactly(
                            new Object[] {1L, List.of("x"), null},
                            new Object[] {LocalTime.of(1, 2, 3)},
                            LocalDateTime.of(2024, 1, 1, 0, 0, 0, 123_456_789),
                            null);
            assertThat(source.pin()).isEqualTo(Pin.NONE);
            assertThat(source.warnings()).singleElement().asString().contains("cannot pin a query");
        }
    }

    @ParameterizedTest
    @CsvSource({"INT96, int96, FLOOR", "MICROS, int64, HALF_UP"})
    void deltaTimestampsAreCutAsTheirTypesSay(WriteOptions.Timestamps stored, String setting, RoundingMode mode) {
        DeltaTable table = DeltaTable.create(
                folder, "id long, ts timestamp, p timestamp, n array<timestamp>, w timestamp_ntz", "p");
        table.options().timestamps(stored).zonelessPartitions(true);
        for (int i = 0; i < TIMES.size(); i++) {
            Instant time = TIMES.get(i);
            LocalDateTime wall = LocalDateTime.ofInstant(time, ZoneOffset.UTC);
            table.append(Row.of("id", i, "ts", time, "p", time, "n", List.of(time), "w", wall));
        }
        String name = TrinoServer.register(db, "delta", setting, folder);
        Database set = db.with("delta-timestamps", setting);
        ColumnType cut = ColumnType.of(Kind.INSTANT, 3).roundedBy(mode);
        try (Source source = set.table(name)) {
            assertThat(source.columns().stream().skip(1).map(Column::type))
                    .containsExactly(
                            cut, cut.roundedBy(RoundingMode.FLOOR), ColumnType.list(cut), ColumnType.TIMESTAMP);
            assertThat(source.warnings()).singleElement().asString().contains("delta-timestamps");
            assertThat(Database.rows(source)).hasSameSizeAs(TIMES).allSatisfy(row -> {
                Instant time = TIMES.get(Math.toIntExact((Long) row[0]));
                assertThat(row)
                        .endsWith(
                                cut(time, mode),
                                cut(time, RoundingMode.FLOOR),
                                List.of(cut(time, mode)),
                                LocalDateTime.ofInstant(time, ZoneOffset.UTC));
            });
            assertThat(Checks.passing(source, Checks.compare(source, "ts", Operator.EQUAL, cut(TIMES.get(2), mode))))
                    .containsExactly(2L);
        }
        db.execute(
                "CREATE VIEW over_" + setting + " AS SELECT CAST(ts AS timestamp(6) with time zone) ts FROM " + name);
        for (Source source : List.of(set.table("over_" + setting), set.query("SELECT ts FROM " + name))) {
            try (source) {
                assertThat(source.columns().get(0).type()).isEqualTo(cut);
            }
        }
    }

    private static Instant cut(Instant time, RoundingMode mode) {
        return Instant.ofEpochMilli(
                time.plusNanos(mode == RoundingMode.HALF_UP ? 500_000 : 0).toEpochMilli());
    }

    @Test
    void aDeltaTableThatMovesIsNeverReadAtAnotherVersion() {
        DeltaTable table = DeltaTable.create(folder, "id long");
        table.append(Row.of("id", 1));
        String name = TrinoServer.register(db, "delta", "moving", folder);
        try (Source source = db.table(name, "1")) {
            assertThat(source.pin()).isEqualTo(new Pin("version", "1"));
            assertThat(source.delta()).isEqualTo(new DeltaPoint(Location.of(folder), 1));
            assertThat(source.warnings()).isEmpty();
            Part part = source.parts(source.columns()).get(0);
            assertFails(
                    ErrorCode.SOURCE_CHANGED,
                    "version 1",
                    () -> part.read(batch -> table.append(Row.of("id", 2)) != null));
            assertFails(ErrorCode.SOURCE_CHANGED, "version 1", () -> part.read(batch -> true));
        }
        assertFails(ErrorCode.PIN_UNAVAILABLE, "only the latest version", () -> db.table(name, "1"));
        assertFails(ErrorCode.PIN_UNAVAILABLE, "history does not have it", () -> db.table(name, "9"));
        assertFails(ErrorCode.USAGE, "a Delta version", () -> db.table(name, "yesterday"));
    }

    @Test
    void aDeltaMarkOutlastsCompactionAndNoWrite() throws IOException {
        DeltaTable table = DeltaTable.create(folder, "id long");
        table.append(Row.of("id", 1));
        table.append(Row.of("id", 2));
        String name = TrinoServer.register(db, "delta", "marked", folder);
        String mark = mark(name);
        try (Source source = db.with("user", TrinoServer.GUEST).table(name)) {
            assertThat(source.mark()).isEqualTo(mark);
            assertThat(source.delta()).isNull();
        }
        table.compact();
        table.vacuum();
        assertThat(isUnchanged(name, mark)).isTrue();
        table.append(Row.of("id", 3));
        assertThat(isUnchanged(name, mark)).isFalse();

        try (Stream<Path> files = Files.list(folder)) {
            files.filter(file -> file.toString().endsWith(".parquet"))
                    .map(Path::toFile)
                    .forEach(File::delete);
        }
        assertFails(ErrorCode.PIN_UNAVAILABLE, "pinned version", () -> firsts(db.table(name)));
    }

    private static String mark(String name) {
        try (Source source = db.table(name)) {
            return source.mark();
        }
    }

    private static boolean isUnchanged(String name, String mark) {
        try (Source source = db.table(name)) {
            return source.isUnchangedSince(mark);
        }
    }

    @Test
    void anIcebergSnapshotHoldsUntilItExpires() {
        String name = iceberg + "pinned";
        db.execute("CREATE TABLE " + name + " AS SELECT 1 AS id, TIMESTAMP '2024-01-01 00:00:00.000001 UTC' AS ts");
        try (Source source = db.table(name)) {
            db.execute("INSERT INTO " + name + " VALUES (2, NULL)");
            assertThat(source.columns().get(1).type()).isEqualTo(ColumnType.INSTANT);
            assertThat(source.mirrored()).isNull();
            assertThat(firsts(source.parts(source.columns()))).containsExactly(1L);
            String snapshot = source.pin().value();
            assertThat(firsts(db.table(name, snapshot))).containsExactly(1L);

            String mark = mark(name);
            db.execute("ALTER TABLE " + name + " EXECUTE optimize");
            assertThat(mark(name)).isNotEqualTo(mark);
            assertThat(isUnchanged(name, mark)).isTrue();
            assertThat(isUnchanged(name, source.mark())).isFalse();

            db.execute("ALTER TABLE " + name + " EXECUTE expire_snapshots(retention_threshold => '0s')");
            assertFails(ErrorCode.PIN_UNAVAILABLE, snapshot, () -> Database.rows(source));
            assertFails(ErrorCode.PIN_UNAVAILABLE, snapshot, () -> db.table(name, snapshot));
        }
    }

    @Test
    void columnsNewerThanTheSnapshotAreRead() {
        String name = iceberg + "altered";
        db.execute("CREATE TABLE " + name + " AS SELECT 1 AS id");
        String mark = mark(name);
        db.execute("ALTER TABLE " + name + " ADD COLUMN added date");
        try (Source source = db.table(name)) {
            assertThat(Database.rows(source)).containsExactly(new Object[] {1L, null});
            assertThat(source.isUnchangedSince(mark)).isFalse();
            db.execute("INSERT INTO " + name + " VALUES (2, NULL)");
            assertFails(ErrorCode.SOURCE_CHANGED, "snapshot", () -> Database.rows(source));
        }
    }

    @Test
    void failuresHaveTheirCodes() {
        db.execute("CREATE TABLE \"odd \"\"one\" AS SELECT 1 AS id");
        String odd = "\"ODD \"\"one\"";
        assertThat(firsts(db.table(odd))).containsExactly(1L);
        for (String name : List.of("absent", "absent.t", "absent.s.t", iceberg + "absent", "delta.absent.t")) {
            assertFails(ErrorCode.NOT_A_TABLE, "absent", () -> db.table(name));
        }
        assertFails(
                ErrorCode.NOT_A_TABLE,
                "has a schema",
                () -> db.with("schema", null).table("t"));
        assertFails(ErrorCode.USAGE, "has no versions", () -> db.table(odd, "1"));
        assertFails(
                ErrorCode.ACCESS_DENIED,
                "denied",
                () -> db.with("user", TrinoServer.GUEST).table(odd));
        assertFails(ErrorCode.QUERY_REFUSED, "mismatched input", () -> db.query("DELETE FROM " + odd));
        assertFails(ErrorCode.QUERY_REFUSED, "absent", () -> db.query("SELECT * FROM absent"));
        assertFails(
                ErrorCode.INVALID_CONNECTION,
                "nonsense",
                () -> db.with("properties.nonsense", "1").table(odd));
        assertThat(assertFails(
                        ErrorCode.INVALID_CONNECTION,
                        "TLS",
                        () -> db.with("password", "hunter2", "properties.SSL", "false")
                                .table(odd)))
                .doesNotContain("hunter2");
    }
}
