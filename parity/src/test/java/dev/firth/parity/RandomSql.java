package dev.firth.parity;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Random values, in SQL that PostgreSQL and Trino both read. */
final class RandomSql {
    private static final int[] CHARACTERS =
            "aAbé€😀\uFFFD ~;:'\"\\{}(),\n\t\u0001\u007f0".codePoints().toArray();
    private static final double[] ODD_DOUBLES = {
        Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY, Double.MAX_VALUE, Double.MIN_VALUE, 1e23
    };

    private RandomSql() {}

    /** The first two make a key that repeats. */
    static List<Function<Random, String>> common() {
        return List.of(
                random -> cast(random.nextInt(3), "smallint"),
                random -> cast(random.nextBoolean() ? "a" : "A", "varchar"),
                random -> cast(random.nextBoolean(), "boolean"),
                random -> cast(random.nextLong(), "bigint"),
                random -> cast(decimal(random, 9), "decimal(38,9)"),
                random -> cast(decimal(random, 0), "decimal(38,0)"),
                random -> cast(Float.intBitsToFloat(random.nextInt()), "real"),
                RandomSql::floating,
                RandomSql::text,
                random -> "CAST(" + text(random) + " AS char(12))",
                random -> cast(new UUID(random.nextLong(), random.nextLong()), "uuid"),
                random -> cast(timestamp(random, 0).substring(0, 10), "date"),
                random -> cast(timestamp(random, 6).substring(11), "time(6)"),
                random -> cast(timestamp(random, 6), "timestamp(6)"),
                random -> cast(timestamp(random, 3), "timestamp(3)"),
                RandomSql::instant,
                random -> array(random, RandomSql::text),
                random -> array(random, RandomSql::floating),
                random -> array(random, RandomSql::instant));
    }

    static String cast(Object text, String type) {
        return "CAST('" + text.toString().replace("'", "''") + "' AS " + type + ")";
    }

    static String string(Random random) {
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(9), 0, CHARACTERS.length).forEach(i -> text.appendCodePoint(CHARACTERS[i]));
        return text.toString();
    }

    static String text(Random random) {
        return cast(string(random), "varchar");
    }

    static String hex(Random random) {
        byte[] bytes = new byte[random.nextInt(70)];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    static String decimal(Random random, int scale) {
        return BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), scale - random.nextInt(12))
                .toPlainString();
    }

    static String floating(Random random) {
        return cast(
                random.nextInt(3) == 0
                        ? ODD_DOUBLES[random.nextInt(ODD_DOUBLES.length)]
                        : Double.longBitsToDouble(random.nextLong()),
                "double precision");
    }

    /** Between the years 2 and 9998. */
    static String timestamp(Random random, int digits) {
        LocalDateTime time = LocalDateTime.ofEpochSecond(
                random.nextLong(-62_100_000_000L, 253_370_000_000L), random.nextInt(1_000_000_000), ZoneOffset.UTC);
        return DateTimeFormatter.ofPattern(
                        "uuuu-MM-dd HH:mm:ss" + (digits == 0 ? "" : "." + "S".repeat(digits)), Locale.ROOT)
                .format(time);
    }

    static String instant(Random random) {
        return cast(
                timestamp(random, 6) + (random.nextBoolean() ? " +05:45" : " -11:00"), "timestamp(6) with time zone");
    }

    /** Never empty, and its first element tells the type. */
    static String array(Random random, Function<Random, String> element) {
        return IntStream.rangeClosed(0, random.nextInt(3))
                .mapToObj(i -> i > 0 && random.nextInt(4) == 0 ? "NULL" : element.apply(random))
                .collect(Collectors.joining(", ", "ARRAY[", "]"));
    }

    static Object json(Random random, int depth) {
        return switch (random.nextInt(depth > 0 ? 7 : 4)) {
            case 0 -> random.nextBoolean() ? null : random.nextBoolean();
            case 1 -> new BigDecimal(decimal(random, 6));
            case 2, 3 -> string(random);
            case 4 ->
                IntStream.range(0, random.nextInt(12))
                        .mapToObj(i -> json(random, depth - 1))
                        .toList();
            default -> {
                Map<String, Object> object = new LinkedHashMap<>();
                IntStream.range(0, random.nextInt(5)).forEach(i -> object.put(string(random), json(random, depth - 1)));
                yield object;
            }
        };
    }
}
