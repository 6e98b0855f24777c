package dev.firth.testkit;

import dev.firth.testkit.DeltaType.ArrayOf;
import dev.firth.testkit.DeltaType.Decimal;
import dev.firth.testkit.DeltaType.MapOf;
import dev.firth.testkit.DeltaType.Primitive;
import dev.firth.testkit.DeltaType.Struct;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Seeded values of any type, many of them extreme or odd. */
final class RandomValues {
    private static final String HIGHEST = Character.toString(Character.MAX_CODE_POINT);
    private static final String EMOJI = Character.toString(0x1F600);
    private static final List<String> SHORT_STRINGS = List.of(
            "",
            " ",
            "a",
            "b",
            "a b",
            "a+b",
            "a%3Ab",
            "100%",
            "a/b",
            "k=v",
            "a:b",
            "#?",
            "[x]{y}",
            "é",
            "日本",
            EMOJI,
            "İı",
            "null",
            "it's \"q\"\\",
            "two\nlines",
            "..");
    private static final List<String> LONG_STRINGS = List.of(
            "x".repeat(31),
            "x".repeat(32),
            "x".repeat(33),
            "x".repeat(32) + "zz",
            "x".repeat(32) + "é",
            "x".repeat(31) + EMOJI + "tail",
            "x".repeat(32) + HIGHEST + "a",
            HIGHEST.repeat(34),
            EMOJI.repeat(40),
            Character.toString(0xFFFD),
            Character.toString(0xD7FF).repeat(33),
            "nul" + (char) 0);
    private static final List<Double> DOUBLES = List.of(
            Double.NaN,
            0.0,
            -0.0,
            0.1,
            -0.1,
            1e10,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Double.MAX_VALUE,
            Double.MIN_VALUE);
    private static final List<Float> FLOATS = List.of(
            Float.NaN,
            0f,
            -0f,
            0.1f,
            -0.1f,
            0.7f,
            Float.POSITIVE_INFINITY,
            Float.NEGATIVE_INFINITY,
            Float.MAX_VALUE,
            Float.MIN_VALUE);
    private static final List<String> TIMES = List.of(
            "0001-01-01T00:00:00",
            "1582-10-10T12:00:00",
            "1899-12-31T23:59:59.999999",
            "1969-12-31T23:59:59.999999",
            "1970-01-01T00:00:00",
            "2024-02-29T02:30:00.000999",
            "2024-03-10T02:30:00.5",
            "9999-12-31T23:59:59.999999");

    private final Random random;

    RandomValues(long seed) {
        // Neighbouring seeds start java.util.Random on nearly the same value, so the seed is mixed first.
        this.random = new Random(new SplittableRandom(seed).nextLong());
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean chance(int percent) {
        return below(100) < percent;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    @Nullable
    Object value(DeltaType type, boolean nullable) {
        return nullable && chance(15) ? null : value(type);
    }

    /** A value that survives the log's text and fits in a folder's name. */
    @Nullable
    Object partitionValue(DeltaType type) {
        if (chance(15)) {
            return null;
        } else if (type == Primitive.STRING) {
            return pick(SHORT_STRINGS);
        }
        return type == Primitive.BINARY ? Bytes.utf8(pick(SHORT_STRINGS)) : value(type);
    }

    private Object value(DeltaType type) {
        if (type instanceof Struct struct) {
            Map<String, @Nullable Object> values = new LinkedHashMap<>();
            struct.fields().forEach(field -> values.put(field.name(), value(field.type(), field.nullable())));
            return new Row(values);
        } else if (type instanceof ArrayOf array) {
            List<@Nullable Object> values = new ArrayList<>();
            for (int left = below(4); left > 0; left--) {
                values.add(value(array.element(), array.containsNull()));
            }
            return values;
        } else if (type instanceof MapOf map) {
            Map<Object, @Nullable Object> values = new LinkedHashMap<>();
            for (int left = below(4); left > 0; left--) {
                values.put(value(map.key()), value(map.value(), map.valueContainsNull()));
            }
            return values;
        } else if (type instanceof Decimal decimal) {
            BigInteger limit = BigInteger.TEN.pow(decimal.precision());
            BigInteger unscaled = pick(List.of(
                    BigInteger.ZERO,
                    BigInteger.ONE,
                    limit.subtract(BigInteger.ONE),
                    new BigInteger(130, random).mod(limit),
                    new BigInteger(12, random).mod(limit)));
            return new BigDecimal(chance(40) ? unscaled.negate() : unscaled, decimal.scale());
        }
        return switch ((Primitive) type) {
            case BOOLEAN -> chance(50);
            case BYTE -> (int) integer(Byte.MAX_VALUE);
            case SHORT -> (int) integer(Short.MAX_VALUE);
            case INTEGER -> (int) integer(Integer.MAX_VALUE);
            case LONG -> integer(Long.MAX_VALUE);
            case FLOAT -> chance(40) ? pick(FLOATS) : (below(2000) - 1000) / 10f;
            case DOUBLE -> chance(40) ? pick(DOUBLES) : (below(2000) - 1000) / 10d;
            case STRING -> chance(40) ? "s" + below(100) : pick(chance(50) ? SHORT_STRINGS : LONG_STRINGS);
            case BINARY -> new Bytes(pick(List.of("", "00", "ff", "7f80", "c328", "ff".repeat(40))));
            case DATE -> time().toLocalDate();
            case TIMESTAMP -> time().toInstant(ZoneOffset.UTC);
            case TIMESTAMP_NTZ -> time();
            case VARIANT -> new Variant(variant(2));
        };
    }

    private long integer(long max) {
        return chance(30) ? pick(List.of(0L, max, -max - 1, max - 1)) : below(200) - 100;
    }

    private LocalDateTime time() {
        return chance(35)
                ? LocalDateTime.parse(pick(TIMES))
                : LocalDateTime.of(2024, 1, 1, 0, 0).plusHours(below(2000)).plus(below(2_000_000), ChronoUnit.MICROS);
    }

    private @Nullable Object variant(int depth) {
        return switch (below(depth == 0 ? 5 : 7)) {
            case 0 -> null;
            case 1 -> chance(50);
            case 2 -> integer(Long.MAX_VALUE);
            case 3 -> below(100) / 4d;
            case 4 -> pick(SHORT_STRINGS);
            case 5 -> Arrays.asList(variant(depth - 1), variant(depth - 1));
            default -> Row.of("a", variant(depth - 1), "b", variant(depth - 1)).values();
        };
    }
}
