package dev.firth.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firth.testkit.ParquetFiles;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a Delta table for timing: ten columns, 100 day partitions, and its files spread over ten commits that end in
 * a checkpoint.
 *
 * <p>Data files are hard links to a real ten-row file, so a million of them take little room. Row counts are true, but
 * each file's bounds are drawn at random so that they compress as real ones do. Filtered reads would be wrong.
 */
final class TableGenerator {
    static final int LAST_VERSION = 10;
    static final int COMMIT_FILES = 10;
    static final String CHECKPOINT_HINT = "_last_checkpoint";

    private static final int DAYS = 100;
    private static final int ROWS = 10;
    private static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);
    private static final long CREATED = Instant.parse("2025-01-01T00:00:00Z").toEpochMilli();
    private static final DateTimeFormatter STATS_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Row COLUMNS = Row.of(
            "id",
            "long",
            "customer",
            "integer",
            "name",
            "string",
            "city",
            "string",
            "price",
            "double",
            "amount",
            "decimal(12,2)",
            "quantity",
            "integer",
            "shipped",
            "date",
            "ts",
            "timestamp",
            "day",
            "date");
    private static final String DATA_SCHEMA = """
            message data {
              optional int64 id; optional int32 customer; optional binary name (STRING); optional binary city (STRING);
              optional double price; optional int64 amount (DECIMAL(12,2)); optional int32 quantity;
              optional int32 shipped (DATE); optional int64 ts (TIMESTAMP(MICROS,true));
            }
            """;
    private static final String CHECKPOINT_SCHEMA = """
            message checkpoint {
              optional group txn { optional binary appId (STRING); optional int64 version; optional int64 lastUpdated; }
              optional group add {
                optional binary path (STRING); optional group partitionValues STRING_MAP
                optional int64 size; optional int64 modificationTime; optional boolean dataChange;
                optional group tags STRING_MAP optional binary stats (STRING);
              }
              optional group remove {
                optional binary path (STRING); optional int64 deletionTimestamp; optional boolean dataChange;
              }
              optional group metaData {
                optional binary id (STRING); optional binary name (STRING); optional binary description (STRING);
                optional group format { optional binary provider (STRING); optional group options STRING_MAP }
                optional binary schemaString (STRING);
                optional group partitionColumns (LIST) { repeated group list { optional binary element (STRING); } }
                optional group configuration STRING_MAP optional int64 createdTime;
              }
              optional group protocol { optional int32 minReaderVersion; optional int32 minWriterVersion; }
            }
            """.replace(
                    "STRING_MAP",
                    "(MAP) { repeated group key_value { required binary key (STRING); optional binary value (STRING); } }");

    private final Path root;
    private final int files;
    private final Map<Integer, Path> linkTargets = new HashMap<>();
    private final Path sample;
    private long fileSize;

    /** Nothing but the table goes under {@code root}; the sample file lies beside it. */
    TableGenerator(Path root, int files) {
        this.root = root;
        this.files = files;
        this.sample = root.resolveSibling("sample.parquet");
    }

    static String logName(int version, String suffix) {
        return String.format(Locale.ROOT, "%020d.%s", version, suffix);
    }

    /** Writes the table, and to {@code nextCommit} one more commit, whose data files are in place already. */
    void write(Path nextCommit) throws IOException {
        Path log = Files.createDirectories(root.resolve("_delta_log"));
        ParquetFiles.write(
                sample,
                DATA_SCHEMA,
                Map.of(),
                IntStream.range(0, ROWS).mapToObj(TableGenerator::sampleRow).toList());
        fileSize = Files.size(sample);
        for (int number = 0; number < files + COMMIT_FILES; number++) {
            link(number);
        }
        List<Row> header = header();
        commit(log.resolve(logName(0, "json")), header);
        for (int version = 1; version <= LAST_VERSION; version++) {
            commit(
                    log.resolve(logName(version, "json")),
                    adds(files * (version - 1) / LAST_VERSION, files * version / LAST_VERSION, true));
        }
        // flatMap would make the iterator buffer every action, so the header is picked by index.
        Iterable<Row> state = () -> IntStream.range(-header.size(), files)
                .mapToObj(number -> number < 0 ? header.get(number + header.size()) : add(number, false))
                .iterator();
        ParquetFiles.write(
                log.resolve(logName(LAST_VERSION, "checkpoint.parquet")), CHECKPOINT_SCHEMA, Map.of(), state);
        Files.writeString(
                log.resolve(CHECKPOINT_HINT), json(object("version", LAST_VERSION, "size", files + header.size())));
        commit(nextCommit, adds(files, files + COMMIT_FILES, true));
    }

    private void link(int number) throws IOException {
        Path file = root.resolve(path(number));
        Path target = linkTargets.get(number % DAYS);
        if (target == null) {
            Files.createDirectories(file.getParent());
        } else if (Folders.tryLink(file, target)) {
            return;
        }
        linkTargets.put(number % DAYS, Files.copy(sample, file));
    }

    static Row sampleRow(int row) {
        return Row.of(
                "id",
                row,
                "customer",
                row,
                "name",
                "name-" + row,
                "city",
                "city-" + row,
                "price",
                row / 4d,
                "amount",
                BigDecimal.valueOf(row),
                "quantity",
                row,
                "shipped",
                FIRST_DAY,
                "ts",
                FIRST_DAY.atStartOfDay().toInstant(ZoneOffset.UTC));
    }

    private static List<Row> header() {
        List<Object> fields = new ArrayList<>();
        COLUMNS.values()
                .forEach((name, type) ->
                        fields.add(object("name", name, "type", type, "nullable", true, "metadata", Map.of())));
        return List.of(
                Row.of("protocol", object("minReaderVersion", 1, "minWriterVersion", 2)),
                Row.of(
                        "metaData",
                        object(
                                "id",
                                UUID.randomUUID().toString(),
                                "format",
                                object("provider", "parquet", "options", Map.of()),
                                "schemaString",
                                json(object("type", "struct", "fields", fields)),
                                "partitionColumns",
                                List.of("day"),
                                "configuration",
                                Map.of(),
                                "createdTime",
                                CREATED)));
    }

    private static void commit(Path file, Iterable<Row> actions) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(json(object(
                            "commitInfo",
                            object(
                                    "timestamp",
                                    System.currentTimeMillis(),
                                    "operation",
                                    "WRITE",
                                    "operationParameters",
                                    Map.of("mode", "Append"),
                                    "isBlindAppend",
                                    true,
                                    "operationMetrics",
                                    Map.of(),
                                    "engineInfo",
                                    "firth-bench",
                                    "txnId",
                                    UUID.randomUUID().toString())))
                    + "\n");
            for (Row action : actions) {
                out.write(json(action.values()) + "\n");
            }
        }
    }

    private Iterable<Row> adds(int from, int to, boolean dataChange) {
        return () -> IntStream.range(from, to)
                .mapToObj(number -> add(number, dataChange))
                .iterator();
    }

    /** A function of the file's number alone, so that the commits and the checkpoint agree without holding a list. */
    private Row add(int number, boolean dataChange) {
        SplittableRandom random = new SplittableRandom(~number);
        Map<String, @Nullable Object> lower = bounds(number, random, 0);
        Map<String, Integer> nulls = new LinkedHashMap<>();
        lower.keySet().forEach(column -> nulls.put(column, 0));
        String stats = json(object(
                "numRecords", ROWS, "minValues", lower, "maxValues", bounds(number, random, 1), "nullCount", nulls));
        return Row.of(
                "add",
                object(
                        "path",
                        path(number),
                        "partitionValues",
                        Map.of("day", day(number).toString()),
                        "size",
                        fileSize,
                        "modificationTime",
                        CREATED + number,
                        "dataChange",
                        dataChange,
                        "stats",
                        stats));
    }

    /** Lower bounds come from half 0 of each column's range and upper bounds from half 1, so they never cross. */
    private static Map<String, @Nullable Object> bounds(int number, SplittableRandom random, int half) {
        UnaryOperator<Integer> draw = width -> half * width + random.nextInt(width);
        return object(
                "id",
                (long) number * ROWS + half * (ROWS - 1L),
                "customer",
                draw.apply(500_000),
                "name",
                "name-" + padded(draw.apply(10_000_000), 8),
                "city",
                "city-" + padded(draw.apply(5000), 4),
                "price",
                draw.apply(1_000_000) / 128d,
                "amount",
                BigDecimal.valueOf(draw.apply(1_000_000), 2),
                "quantity",
                draw.apply(50),
                "shipped",
                day(number).plusDays(draw.apply(10)).toString(),
                "ts",
                STATS_TIME.format(day(number).atStartOfDay().plusSeconds(draw.apply(43_200))));
    }

    private static String padded(int value, int digits) {
        String text = Integer.toString(value);
        return "0".repeat(digits - text.length()) + text;
    }

    private static String path(int number) {
        SplittableRandom random = new SplittableRandom(number);
        return "day=" + day(number) + "/part-00000-" + new UUID(random.nextLong(), random.nextLong())
                + ".c000.snappy.parquet";
    }

    private static LocalDate day(int number) {
        return FIRST_DAY.plusDays(number % DAYS);
    }

    private static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
        return Row.of(namesAndValues).values();
    }

    private static String json(Object value) {
        try {
            return JSON.writeValueAsString(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
