package dev.firth.rows.lake;

import static dev.firth.rows.lake.Reading.assertRefused;
import static dev.firth.rows.lake.Reading.assertRows;
import static dev.firth.rows.lake.Reading.open;
import static dev.firth.rows.lake.Reading.rows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.firth.rows.Source;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.testkit.ParquetFiles;
import dev.firth.testkit.Row;
import dev.firth.testkit.Variant;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files by parquet-java and by DuckDB, sound and damaged. */
class ParquetValuesTest {
    @TempDir
    Path root;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 15));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void readsEveryTypeInEveryLayout(int seed) throws IOException {
        Path file = root.resolve("file.parquet");
        List<Row> expected = ParquetSample.write(file, seed, seed % 7 == 1 ? 4500 : 400, true);
        List<Row> actual = rows(file);
        assertThat(actual.size()).isEqualTo(expected.size());
        for (int row = 0; row < expected.size(); row++) {
            assertThat(actual.get(row)).isEqualTo(expected.get(row));
        }
    }

    /** The width of a page's codes is that of the dictionary so far, so one file has them all. */
    @Test
    void readsDictionaryCodesOfEveryWidth() throws IOException {
        Path file = root.resolve("file.parquet");
        MessageType schema = MessageTypeParser.parseMessageType("message m { required int64 id; }");
        Random random = new Random(1);
        LongStream.Builder values = LongStream.builder();
        LongStream.range(0, 40).forEach(i -> values.add(0));
        for (int highest = 1; highest < 140_000; highest++) {
            values.add(highest);
            for (int i = highest < 64 ? 20 : 1; i > 0; i--) {
                values.add(random.nextInt(highest + 1));
            }
        }
        long[] expected = values.build().toArray();
        try (ParquetWriter<Group> writer = ParquetSample.builder(file, schema)
                .withDictionaryPageSize(8 << 20)
                .withMinRowCountForPageSizeCheck(1)
                .withPageRowCountLimit(37)
                .build()) {
            for (long value : expected) {
                writer.write(new SimpleGroup(schema).append("id", value));
            }
        }
        assertThat(rows(file).stream().mapToLong(row -> row.getLong("id")).toArray())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"V1, snappy", "V2, zstd", "V2, lz4", "V1, gzip"})
    void readsWhatDuckDbWrites(String version, String codec) throws SQLException {
        Path file = root.resolve("file.parquet");
        duck("COPY (SELECT i, CASE WHEN i % 5 > 0 THEN 'v' || i END s, 'k' || (i % 3) k, (i / 4)::DOUBLE d,"
                + " 18446744073709551615::UBIGINT - i::UBIGINT u, (i || '0000000000000000000000.5')::DECIMAL(38,1) n,"
                + " i % 3 = 0 b, NULL::VARCHAR z, TIMESTAMP_NS '1969-12-31 23:59:59.999999999' t, 'x'::ENUM('x') e,"
                + " [i, NULL] l, {'a': MAP {'k': i}} m, {'a': i + 100000}::VARIANT v FROM range(3000) r(i)) TO '" + file
                + "' (PARQUET_VERSION " + version + ", COMPRESSION " + codec + ")");
        List<Row> actual = rows(file);
        assertThat(actual.size()).isEqualTo(3000);
        for (long i = 0; i < actual.size(); i++) {
            assertThat(actual.get((int) i))
                    .isEqualTo(Row.of("i", i, "s", i % 5 > 0 ? "v" + i : null, "k", "k" + i % 3, "d", i / 4.0)
                            .with("u", new BigDecimal(Long.toUnsignedString(~i)))
                            .with("n", new BigDecimal(i + "0000000000000000000000.5"))
                            .with("b", i % 3 == 0)
                            .with("z", null)
                            .with("t", LocalDateTime.parse("1969-12-31T23:59:59.999999999"))
                            .with("e", "x")
                            .with("l", Arrays.asList(i, null))
                            .with("m", Row.of("a", Map.of("k", i)))
                            .with("v", new Variant(Map.of("a", i + 100_000))));
        }
    }

    @Test
    void readsThePartitionFoldersOfDuckDb() throws SQLException {
        duck("COPY (FROM (VALUES (1, 'a b+/%=é'), (2, ''), (3, NULL)) t(i, k)) TO '" + root.resolve("t")
                + "' (FORMAT parquet, PARTITION_BY k)");
        assertRows(
                open(root.resolve("t")),
                List.of(Row.of("i", 1, "k", "a b+/%=é"), Row.of("i", 2, "k", ""), Row.of("i", 3, "k", null)),
                "DuckDB");
    }

    @Test
    void refusesATimeBeyondTheDay() throws SQLException {
        Path file = root.resolve("file.parquet");
        duck("COPY (SELECT TIME '24:00:00' t) TO '" + file + "'");
        assertRefused(ErrorCode.CORRUPT_FILE, "a value of t", () -> rows(file));
    }

    @Test
    void refusesAStructWithTwoFieldsOfOneName() {
        Path file = root.resolve("file.parquet");
        ParquetFiles.write(
                file, "message m { optional group s { optional int32 a; optional int32 a; } }", Map.of(), List.of());
        assertRefused(ErrorCode.UNSUPPORTED_SCHEMA, "s.a", () -> rows(file));
    }

    /** Uncompressed, so that the damage reaches the decoders. */
    @ParameterizedTest
    @ValueSource(ints = {0, 5, 10, 15})
    void aDamagedFileGivesRowsOrARefusalInLittleMemory(int seed) throws IOException {
        Path file = root.resolve("file.parquet");
        ParquetSample.write(file, seed, 40, false);
        byte[] whole = Files.readAllBytes(file);
        Random random = new Random(seed);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Map<String, String> faults = new TreeMap<>();
        int refusals = 0;
        for (int trial = 0; trial < Integer.getInteger("trials", 100); trial++) {
            byte[] damaged = Arrays.copyOf(whole, trial % 50 == 0 ? random.nextInt(whole.length) + 1 : whole.length);
            int at = random.nextInt(damaged.length);
            damaged[at] ^= (byte) (1 << random.nextInt(8));
            for (int i = at; trial % 2 == 0 && i < Math.min(at + 4, damaged.length); i++) {
                damaged[i] = (byte) (random.nextInt(256) | (i < at + 3 ? 0x80 : 0));
            }
            Files.write(file, damaged);
            long before = threads.getCurrentThreadAllocatedBytes();
            try {
                Source source = open(file);
                source.parts(source.columns()).get(0).read(batch -> {
                    batch.vectors()
                            .forEach(vector -> IntStream.range(0, batch.size()).forEach(vector::get));
                    return true;
                });
            } catch (FirthException e) {
                assertThat(e.code().isRefusal()).isTrue();
                refusals++;
                if (threads.getCurrentThreadAllocatedBytes() - before > 200 << 20) {
                    faults.put("memory: " + e.getCause(), "trial " + trial);
                }
            } catch (RuntimeException | OutOfMemoryError e) {
                faults.put(
                        e.getClass()
                                + Arrays.stream(e.getStackTrace())
                                        .limit(4)
                                        .toList()
                                        .toString(),
                        "trial " + trial);
            }
        }
        assertThat(faults).isEmpty();
        assertThat(refusals).isPositive();
    }

    @Test
    void aDeltaEncodedPageThatClaimsBillionsOfValuesIsRefused() throws IOException {
        Path file = root.resolve("file.parquet");
        MessageType schema = MessageTypeParser.parseMessageType("message m { required int64 id; }");
        try (ParquetWriter<Group> writer = ParquetSample.builder(file, schema)
                .withWriterVersion(WriterVersion.PARQUET_2_0)
                .withDictionaryEncoding(false)
                .withPageWriteChecksumEnabled(false)
                .build()) {
            writer.write(new SimpleGroup(schema).append("id", Long.MAX_VALUE));
        }
        byte[] content = Files.readAllBytes(file);
        // Blocks of 128 values, in 4 miniblocks, and then the count.
        int count = HexFormat.of().formatHex(content).indexOf("80010401") / 2 + 3;
        ByteBuffer.wrap(content).put(count, HexFormat.of().parseHex("8080808007"));
        Files.write(file, content);
        assertRefused(ErrorCode.CORRUPT_FILE, "does not decode", () -> rows(file));
    }

    @Test
    void aPageThatFailsItsChecksumIsRefused() throws IOException {
        Path file = Reading.parquet(root.resolve("file.parquet"), 0x4142434445464748L, 2);
        String content = Files.readString(file, ISO_8859_1);
        Files.writeString(file, content.replace("HGFEDCBA", "HGFEDCBB"), ISO_8859_1);
        assertRefused(ErrorCode.CORRUPT_FILE, "checksum", () -> rows(file));
    }

    private static void duck(String sql) throws SQLException {
        try (java.sql.Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false");
            statement.execute(sql);
        }
    }
}
