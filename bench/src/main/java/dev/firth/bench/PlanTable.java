package dev.firth.bench;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/**
 * An Iceberg table of orders with no data behind its manifests, written by Iceberg's library. It is partitioned by day,
 * a day's files are clustered by customer, and a manifest holds four days, so that partition summaries prune well.
 */
record PlanTable(Path root, int days) {
    static final int FILES_A_DAY = 1000;

    private static final int DAYS_A_MANIFEST = 4;
    private static final long ROWS = 100_000;
    private static final long CUSTOMERS_A_FILE = 5000;
    private static final long DAY_MICROS = 86_400_000_000L;
    private static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);
    private static final String APPENDED = "appended.avro";
    private static final List<String> COLUMNS = List.of(
            "order_id long",
            "placed_at timestamptz",
            "customer_id long",
            "reference string",
            "amount double",
            "quantity int",
            "tax decimal(12,2)",
            "country string",
            "status string",
            "ships_on date",
            "gift boolean",
            "note string");
    private static final Schema SCHEMA = new Schema(COLUMNS.stream()
            .map(column -> Types.NestedField.optional(
                    COLUMNS.indexOf(column) + 1,
                    column.split(" ", 2)[0],
                    Types.fromPrimitiveString(column.split(" ", 2)[1])))
            .toList());
    private static final PartitionSpec SPEC =
            PartitionSpec.builderFor(SCHEMA).day("placed_at").build();

    /** Generates it, unless an earlier run did. */
    static PlanTable in(Path work, int days) throws IOException {
        PlanTable table = new PlanTable(work.resolve("plan-" + days).resolve("orders"), days);
        if (!Files.exists(table.metadata())) {
            System.err.println("Generating " + table.root);
            Folders.delete(table.root);
            Table empty = new HadoopTables(new Configuration()).create(SCHEMA, SPEC, table.root.toString());
            AppendFiles append = empty.newFastAppend();
            for (int day = 0; day < days; day += DAYS_A_MANIFEST) {
                append.appendManifest(
                        table.manifest("days-" + day + ".avro", day, Math.min(days, day + DAYS_A_MANIFEST)));
            }
            append.commit();
        }
        Files.deleteIfExists(table.metadataFolder().resolve(APPENDED));
        return table;
    }

    Path metadata() {
        return metadataFolder().resolve("v2.metadata.json");
    }

    Path metadataFolder() {
        return root.resolve("metadata");
    }

    /** A manifest of one more day. */
    ManifestFile nextDay() throws IOException {
        return manifest(APPENDED, days, days + 1);
    }

    Map<String, Expression> filters() {
        int middle = days / 2;
        long file = (long) middle * FILES_A_DAY + 7;
        Expression customer = Expressions.equal("customer_id", 123 * CUSTOMERS_A_FILE + 4);
        Map<String, Expression> filters = new LinkedHashMap<>();
        filters.put("One order ID", Expressions.equal("order_id", file * ROWS + 5));
        filters.put(
                "Three references (text)",
                Expressions.in(
                        "reference",
                        reference(file / 3 * ROWS),
                        reference(file * ROWS),
                        reference(file * 3 / 2 * ROWS)));
        filters.put("Amounts above a limit", Expressions.greaterThan("amount", 9999.0));
        filters.put("One customer", customer);
        filters.put("One customer in 90 days", Expressions.and(customer, between(middle, middle + 90)));
        filters.put("One day", between(middle, middle + 1));
        return filters;
    }

    private static Expression between(int firstDay, int endDay) {
        return Expressions.and(
                Expressions.greaterThanOrEqual("placed_at", micros(firstDay)),
                Expressions.lessThan("placed_at", micros(endDay)));
    }

    private ManifestFile manifest(String name, int firstDay, int endDay) throws IOException {
        Random random = new Random(firstDay);
        ManifestWriter<DataFile> writer = ManifestFiles.write(
                2,
                SPEC,
                org.apache.iceberg.Files.localOutput(
                        metadataFolder().resolve(name).toFile()),
                null);
        try (writer) {
            for (int file = firstDay * FILES_A_DAY; file < endDay * FILES_A_DAY; file++) {
                String partition = "placed_at_day=" + FIRST_DAY.plusDays(file / FILES_A_DAY);
                writer.add(DataFiles.builder(SPEC)
                        .withPath(root + "/data/" + partition + "/" + new UUID(random.nextLong(), random.nextLong())
                                + ".parquet")
                        .withPartitionPath(partition)
                        .withFileSizeInBytes(4_000_000 + random.nextInt(1_000_000))
                        .withSplitOffsets(List.of(4L))
                        .withMetrics(metrics(file, random))
                        .build());
            }
        }
        return writer.toManifestFile();
    }

    private static Metrics metrics(int file, Random random) {
        int day = file / FILES_A_DAY;
        int date = (int) FIRST_DAY.toEpochDay() + day;
        long order = file * ROWS;
        long customer = file % FILES_A_DAY * CUSTOMERS_A_FILE;
        List<List<?>> bounds = List.of(
                List.of(order, order + ROWS - 1),
                List.of(micros(day) + random.nextInt(1_000_000), micros(day + 1) - 1 - random.nextInt(1_000_000)),
                List.of(customer + random.nextInt(3), customer + CUSTOMERS_A_FILE - 1 - random.nextInt(3)),
                List.of(reference(order), reference(order + ROWS - 1)),
                List.of(random.nextInt(100) / 100.0, 2000 + random.nextInt(800_000) / 100.0),
                List.of(1, 20 + random.nextInt(30)),
                List.of(BigDecimal.valueOf(0, 2), BigDecimal.valueOf(random.nextInt(200_000), 2)),
                List.of("AD", "ZW"),
                List.of("cancelled", "shipped"),
                List.of(date, date + 5 + random.nextInt(20)),
                List.of(false, true),
                List.of("a " + random.nextInt(100_000), "z " + random.nextInt(100_000)));
        Map<Integer, Long> sizes = new HashMap<>();
        Map<Integer, Long> values = new HashMap<>();
        Map<Integer, Long> nulls = new HashMap<>();
        Map<Integer, ByteBuffer> lower = new HashMap<>();
        Map<Integer, ByteBuffer> upper = new HashMap<>();
        for (int id = 1; id <= bounds.size(); id++) {
            sizes.put(id, 300_000L + random.nextInt(50_000));
            values.put(id, ROWS);
            nulls.put(id, id == bounds.size() ? random.nextInt(50_000) : 0L);
            lower.put(
                    id,
                    Conversions.toByteBuffer(
                            SCHEMA.findType(id), bounds.get(id - 1).get(0)));
            upper.put(
                    id,
                    Conversions.toByteBuffer(
                            SCHEMA.findType(id), bounds.get(id - 1).get(1)));
        }
        return new Metrics(
                ROWS, sizes, values, nulls, Map.of(SCHEMA.findField("amount").fieldId(), 0L), lower, upper);
    }

    private static long micros(int day) {
        return (FIRST_DAY.toEpochDay() + day) * DAY_MICROS;
    }

    private static String reference(long order) {
        return "ORD-" + Long.toString(1_000_000_000_000L + order).substring(1);
    }
}
