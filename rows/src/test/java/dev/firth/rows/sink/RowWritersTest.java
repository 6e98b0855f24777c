package dev.firth.rows.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Variant;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB is the judge of the files. */
class RowWritersTest {
    private static final ColumnType POINT = ColumnType.struct(
            List.of(new Column("x", ColumnType.INT), new Column("tags", ColumnType.list(ColumnType.STRING))));
    private static final ColumnType NANOS = ColumnType.of(Kind.TIMESTAMP, 9);
    private static final List<Column> TEXT = List.of(new Column("v", ColumnType.STRING));
    private static Connection duckDb;

    private final ObjectStore store = Storage.local();

    @TempDir
    Path folder;

    @TempDir
    Path drafts;

    @BeforeAll
    static void connect() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        duckDb = DriverManager.getConnection("jdbc:duckdb:", settings);
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("SET TimeZone = 'UTC'");
        }
    }

    @AfterAll
    static void disconnect() throws SQLException {
        duckDb.close();
    }

    @AfterEach
    void noDraftIsLeft() {
        assertThat(drafts).isEmptyDirectory();
    }

    /** A type, a value, its field in CSV, and the type and text that DuckDB reads from Parquet. */
    static List<Arguments> values() {
        String nines = "-" + "9".repeat(36) + ".99";
        return List.of(
                arguments(ColumnType.BOOLEAN, true, "true", "BOOLEAN true"),
                arguments(ColumnType.of(Kind.INTEGER, 8), -128L, "-128", "TINYINT -128"),
                arguments(ColumnType.of(Kind.INTEGER, 16), 32767L, "32767", "SMALLINT 32767"),
                arguments(ColumnType.INT, new BigDecimal("7.0"), "7.0", "INTEGER 7"),
                arguments(ColumnType.LONG, Long.MIN_VALUE, "-9223372036854775808", "BIGINT -9223372036854775808"),
                arguments(ColumnType.decimal(2, 2), new BigDecimal("-0.5"), "-0.5", "DECIMAL(2,2) -.50"),
                arguments(
                        ColumnType.decimal(18, 1),
                        new BigDecimal("1E+16"),
                        "10000000000000000",
                        "DECIMAL(18,1) 10000000000000000.0"),
                arguments(ColumnType.decimal(19, 2), new BigDecimal("-0.01"), "-0.01", "DECIMAL(19,2) -0.01"),
                arguments(ColumnType.decimal(38, 2), new BigDecimal(nines), nines, "DECIMAL(38,2) " + nines),
                arguments(ColumnType.NUMBER, new BigDecimal("1E-8"), "0.00000001", "VARCHAR 0.00000001"),
                arguments(ColumnType.NUMBER, Double.NaN, "NaN", "VARCHAR NaN"),
                arguments(ColumnType.FLOAT, -0.1f, "-0.1", "FLOAT -0.1"),
                arguments(ColumnType.DOUBLE, -2e-23, "-2.0E-23", "DOUBLE -2e-23"),
                arguments(ColumnType.DOUBLE, Double.NEGATIVE_INFINITY, "\"'-Infinity\"", "DOUBLE -inf"),
                arguments(ColumnType.STRING, "", "\"\"", "VARCHAR "),
                arguments(ColumnType.STRING, "é,\"😀\"\n", "\"é,\"\"😀\"\"\n\"", "VARCHAR é,\"😀\"\n"),
                arguments(ColumnType.BINARY, new byte[] {0, -1}, "AP8=", "BLOB \\x00\\xFF"),
                arguments(ColumnType.DATE, LocalDate.of(1, 1, 1), "0001-01-01", "DATE 0001-01-01"),
                arguments(ColumnType.DATE, LocalDate.MAX, "infinity", "DATE infinity"),
                arguments(ColumnType.TIME, LocalTime.of(23, 59, 0, 1000), "23:59:00.000001", "TIME 23:59:00.000001"),
                arguments(
                        ColumnType.TIMESTAMP,
                        LocalDateTime.parse("1969-12-31T23:59:59.999999"),
                        "1969-12-31 23:59:59.999999",
                        "TIMESTAMP 1969-12-31 23:59:59.999999"),
                arguments(ColumnType.TIMESTAMP, LocalDateTime.MIN, "\"'-infinity\"", "TIMESTAMP -infinity"),
                arguments(
                        NANOS,
                        LocalDateTime.parse("2024-01-01T00:00:00.000000001"),
                        "2024-01-01 00:00:00.000000001",
                        "TIMESTAMP_NS 2024-01-01 00:00:00.000000001"),
                arguments(
                        ColumnType.INSTANT,
                        Instant.EPOCH,
                        "1970-01-01 00:00:00+00:00",
                        "TIMESTAMP WITH TIME ZONE 1970-01-01 00:00:00+00"),
                arguments(
                        ColumnType.VARIANT,
                        Variant.parse("{\"a\": [1.50]}"),
                        "\"{\"\"a\"\":[1.50]}\"",
                        "JSON {\"a\":[1.50]}"),
                arguments(ColumnType.VARIANT, new Variant(null), "null", "JSON null"),
                arguments(
                        ColumnType.list(ColumnType.list(ColumnType.INT)),
                        Arrays.asList(List.of(), null, Arrays.asList(1L, null)),
                        "\"[[],null,[1,null]]\"",
                        "INTEGER[][] [[], NULL, [1, NULL]]"),
                arguments(
                        POINT,
                        new Object[2],
                        "\"{\"\"x\"\":null,\"\"tags\"\":null}\"",
                        "STRUCT(x INTEGER, tags VARCHAR[]) {'x': NULL, 'tags': NULL}"),
                arguments(ColumnType.map(ColumnType.INT, ColumnType.INT), List.of(), "{}", "MAP(INTEGER, INTEGER) {}"),
                arguments(
                        ColumnType.map(ColumnType.INT, POINT),
                        List.of(new Object[] {1L, null}, new Object[] {2L, new Object[] {3L, List.of("a")}}),
                        "\"{\"\"1\"\":null,\"\"2\"\":{\"\"x\"\":3,\"\"tags\"\":[\"\"a\"\"]}}\"",
                        "MAP(INTEGER, STRUCT(x INTEGER, tags VARCHAR[])) {1=NULL, 2={'x': 3, 'tags': [a]}}"));
    }

    @ParameterizedTest
    @MethodSource("values")
    void everyKindIsWrittenWholeBesideNull(ColumnType type, Object value, String field, String read) throws Exception {
        List<Column> columns = List.of(new Column("v", type), new Column("a.b c", ColumnType.NULL));
        Object[][] rows = {{value, null}, {null, null}};

        assertThat(Files.readString(write("t.CSV", columns, rows))).isEqualTo("v,a.b c\r\n" + field + ",\r\n,\r\n");
        assertThat(query(
                        "SELECT typeof(v) || ' ' || v::VARCHAR FROM '%s' WHERE \"a.b c\" IS NULL",
                        write("t.parquet", columns, rows)))
                .containsExactly(read, null);
    }

    static List<Arguments> misfits() {
        return List.of(
                arguments(ColumnType.of(Kind.INTEGER, 8), 128L),
                arguments(ColumnType.INT, Integer.MIN_VALUE - 1L),
                arguments(ColumnType.LONG, new BigDecimal("1.5")),
                arguments(ColumnType.LONG, new BigDecimal("9223372036854775808")),
                arguments(ColumnType.decimal(4, 2), new BigDecimal("100")),
                arguments(ColumnType.decimal(20, 2), new BigDecimal("0.001")),
                arguments(ColumnType.decimal(20, 2), new BigDecimal("1E+999999999")),
                arguments(ColumnType.decimal(4, 2), Double.NaN),
                arguments(ColumnType.DATE, LocalDate.of(9_000_000, 1, 1)),
                arguments(ColumnType.INSTANT, Instant.ofEpochSecond(-5, 1)),
                arguments(NANOS, LocalDateTime.of(9999, 1, 1, 0, 0)),
                arguments(ColumnType.map(ColumnType.INT, ColumnType.INT), List.<Object>of((Object)
                        new Object[] {null, 1L})));
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void parquetRefusesWhatItWouldRoundAndThenCannotCommit(ColumnType type, Object value) {
        List<Column> columns = List.of(new Column("v", type));
        try (RowWriter writer = open("t.parquet", columns)) {
            assertThat(refusal(ErrorCode.UNSUPPORTED_SCHEMA, () -> writer.write(new Object[] {value})))
                    .hasMessageContaining("column v");
            assertThatIllegalStateException().isThrownBy(writer::commit);
        }
        assertThat(folder).isEmptyDirectory();
        assertThat(write("t.csv", columns, new Object[] {value})).isNotEmptyFile();
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1+1", "-", "@SUM(A1)", "\tx", "\r=1", " =1", "'=1", "'-1", "-1e", "-1\n"})
    void aFormulaStaysTextInAValueAndAHeader(String text) throws IOException {
        Path file = write("t.csv", List.of(new Column(text, ColumnType.STRING)), new Object[] {text});
        assertThat(Files.readString(file)).isEqualTo(("\"'" + text + "\"\r\n").repeat(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "-1.50", "-.5", "-1e-3", "1-1", "a=b", "'quoted'"})
    void otherTextIsLeftAsItIs(String text) throws IOException {
        assertThat(Files.readString(write("t.csv", TEXT, new Object[] {text}))).isEqualTo("v\r\n" + text + "\r\n");
    }

    @Test
    void textThatIsNotUtf8KeepsItsBytes() throws Exception {
        Object[] row = {new byte[] {'a', -1, (byte) 0xC3, (byte) 0xA9, (byte) 0xC3}};
        assertThat(Files.readString(write("t.csv", TEXT, row), UTF_8)).isEqualTo("v\r\na\\xffé\\xc3\r\n");
    }

    @Test
    void anotherReaderGetsRandomTextBackFromCsv() throws SQLException {
        Random random = new Random(4);
        List<String> texts = new ArrayList<>(Arrays.asList(null, ""));
        for (int i = 0; i < 300; i++) {
            StringBuilder text = new StringBuilder("é");
            random.ints(i % 6, 0, 9).forEach(pick -> text.append("\",;\r\n\t \\=".charAt(pick)));
            texts.add(text.toString());
        }
        Path file = write(
                "t.csv",
                List.of(TEXT.get(0), new Column("n", ColumnType.INT)),
                texts.stream().map(text -> new Object[] {text, -1L}).toArray(Object[][]::new));
        assertThat(query(
                        "SELECT v FROM read_csv('%s', header = true, allow_quoted_nulls = false, auto_detect = false,"
                                + " escape = '\"', columns = {v: VARCHAR, n: INT})",
                        file))
                .isEqualTo(texts);
    }

    @Test
    void aFileWithNoRowsIsValid() throws Exception {
        assertThat(query("SELECT count(v) FROM '%s'", write("t.parquet", TEXT))).containsExactly("0");
        assertThat(Files.readString(write("t.csv", TEXT))).isEqualTo("v\r\n");
    }

    @Test
    void largeValuesInAReusedArrayLeaveMemoryByRowGroups() throws SQLException {
        byte[] value = new byte[1 << 20];
        Random random = new Random(1);
        try (RowWriter writer = open("t.parquet", List.of(new Column("v", ColumnType.BINARY)))) {
            for (int i = 0; i < 70; i++) {
                random.nextBytes(value);
                writer.write(new Object[] {value});
            }
            writer.commit();
        }
        Path file = folder.resolve("t.parquet");
        assertThat(query("SELECT count(DISTINCT md5(v)) FROM '%s'", file)).containsExactly("70");
        assertThat(query("SELECT max(row_group_num_rows) <= 33 FROM parquet_metadata('%s')", file))
                .containsExactly("true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"t.csv", "t.parquet"})
    void onlyACommitTouchesTheFile(String name) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "old");
        try (RowWriter writer = open(name, TEXT)) {
            writer.write(new Object[] {"new"});
        }
        assertThat(file).hasContent("old");

        refusal(ErrorCode.STORAGE_FAILED, () -> write(name + "/below.csv", TEXT));
        assertThat(Files.size(write(name, TEXT, new Object[] {"new"}))).isGreaterThan(3);
    }

    @Test
    void whatCannotWorkIsRefusedOnOpening() throws IOException {
        Files.createDirectory(folder.resolve("folder.csv"));
        for (String name : List.of("t.json", "t.csv.gz", "csv", "folder.csv")) {
            refusal(ErrorCode.USAGE, () -> open(name, TEXT));
        }
        for (List<Column> columns : List.of(
                List.<Column>of(),
                List.of(TEXT.get(0), TEXT.get(0)),
                List.of(new Column("v", ColumnType.struct(List.of()))),
                List.of(new Column("v", ColumnType.list(ColumnType.other("point")))))) {
            refusal(ErrorCode.UNSUPPORTED_SCHEMA, () -> open("t.parquet", columns));
        }
        Location file = Location.of(folder.resolve("t.csv"));
        refusal(ErrorCode.OUTSIDE_ROOT, () -> RowWriters.open(Storage.confine(store, Location.of(drafts)), file, TEXT));
        refusal(ErrorCode.STORAGE_FAILED, () -> RowWriters.open(store, file, TEXT, drafts.resolve("missing")));
    }

    private RowWriter open(String name, List<Column> columns) {
        return RowWriters.open(store, Location.of(folder.resolve(name)), columns, drafts);
    }

    private Path write(String name, List<Column> columns, Object[]... rows) {
        try (RowWriter writer = open(name, columns)) {
            for (Object[] row : rows) {
                writer.write(row);
            }
            writer.commit();
        }
        return folder.resolve(name);
    }

    private static List<String> query(String sql, Path file) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery(sql.formatted(file))) {
            while (result.next()) {
                values.add(result.getString(1));
            }
        }
        return values;
    }

    private static FirthException refusal(ErrorCode code, Runnable action) {
        FirthException failure = catchThrowableOfType(FirthException.class, action::run);
        assertThat(failure).isNotNull().extracting(FirthException::code).isEqualTo(code);
        return failure;
    }
}
