package dev.firth.bench;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;

/**
 * A data file of the tree benchmark, which both sides list. It has no data. Orders are partitioned by day, a day's files
 * are clustered by customer, order IDs rise with time, and amounts are random.
 *
 * @param bounds the least and the greatest value of each column
 */
record OrderFile(String path, LocalDate day, long size, List<List<Object>> bounds) {
    static final long ROWS = 100_000;
    static final String PARTITION = "day";

    /** Names and types, which the two formats spell alike but for the two in {@link #SCHEMA}. */
    static final List<List<String>> COLUMNS = Stream.of(
                    "order_id long",
                    "day date",
                    "placed_at timestamp",
                    "customer_id long",
                    "reference string",
                    "amount decimal(12,2)",
                    "quantity integer",
                    "country string",
                    "status string",
                    "ships_on date")
            .map(column -> List.of(column.split(" ", 2)))
            .toList();

    static final Schema SCHEMA = new Schema(COLUMNS.stream()
            .map(column -> Types.NestedField.optional(
                    COLUMNS.indexOf(column) + 1,
                    column.get(0),
                    Types.fromPrimitiveString(
                            column.get(1).replace("integer", "int").replace("timestamp", "timestamptz"))))
            .toList());

    private static final int FILES_A_DAY = 1000;
    private static final long CUSTOMERS_A_FILE = 5000;
    private static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);

    static OrderFile numbered(int number) {
        SplittableRandom random = new SplittableRandom(number);
        LocalDate day = FIRST_DAY.plusDays(number / FILES_A_DAY);
        Instant midnight = day.atStartOfDay().toInstant(ZoneOffset.UTC);
        long order = number * ROWS;
        long customer = number % FILES_A_DAY * CUSTOMERS_A_FILE;
        return new OrderFile(
                "data/day=" + day + "/" + new UUID(random.nextLong(), random.nextLong()) + ".parquet",
                day,
                4_000_000 + random.nextInt(1_000_000),
                List.of(
                        List.of(order, order + ROWS - 1),
                        List.of(day, day),
                        List.of(
                                midnight.plusMillis(random.nextInt(1000)),
                                midnight.plusMillis(86_399_000 - random.nextInt(1000))),
                        List.of(customer + random.nextInt(3), customer + CUSTOMERS_A_FILE - 1 - random.nextInt(3)),
                        List.of(
                                "ORD-" + (1_000_000_000_000L + order),
                                "ORD-" + (1_000_000_000_000L + order + ROWS - 1)),
                        List.of(
                                BigDecimal.valueOf(random.nextInt(100), 2),
                                BigDecimal.valueOf(200_000 + random.nextInt(800_000), 2)),
                        List.of(1, 20 + random.nextInt(30)),
                        List.of("AD", "ZW"),
                        List.of("cancelled", "shipped"),
                        List.of(day, day.plusDays(5 + random.nextInt(20)))));
    }

    static List<OrderFile> range(int first, int end) {
        return IntStream.range(first, end).mapToObj(OrderFile::numbered).toList();
    }

    /**
     * A filter to plan.
     *
     * @param selective whether it keeps few of a large table's files, so that the bar applies
     */
    record Query(String title, boolean selective, Expression filter) {}

    /** A filter that only the files of these numbers pass. */
    static Expression holding(IntStream numbers) {
        return Expressions.in(
                "order_id", numbers.mapToObj(number -> number * ROWS).toList());
    }

    static List<Query> queries(int files) {
        int middle = files * 53 / 100;
        Expression day = Expressions.equal("day", numbered(middle).day.toString());
        Expression customer = Expressions.equal("customer_id", 123 * CUSTOMERS_A_FILE + 4);
        return List.of(
                new Query("One day (partition)", true, day),
                new Query("One order ID (clustered)", true, Expressions.equal("order_id", middle * ROWS + 5)),
                new Query("One customer on one day (both)", true, Expressions.and(day, customer)),
                new Query("One customer (in every leaf)", true, customer),
                new Query("Nothing pruned", false, Expressions.greaterThan("quantity", 10)));
    }
}
