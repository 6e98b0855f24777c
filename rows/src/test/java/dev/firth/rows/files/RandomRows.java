package dev.firth.rows.files;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import dev.firth.rows.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Seeded schemas and values, and batches of them in every form of vector. */
final class RandomRows {
    private static final String[] PIECES = {
        "a", "Z", " ", ",", "\"", "\n", "\r", "\\", "é", "😀", "\uFFFF", "0", "'", "="
    };
    private static final double[] ODD = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    private final Random random;
    private final boolean exotic;

    /** Without {@code exotic}, only types that DuckDB writes back as they are. */
    RandomRows(long seed, boolean exotic) {
        this.random = new Random(seed);
        this.exotic = exotic;
    }

    List<Column> columns(int count, int depth) {
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            columns.add(new Column("c" + i, type(depth)));
        }
        return columns;
    }

    /** Each column has its own share of NULLs and of repeated values. */
    List<Object[]> rows(List<Column> columns, int count) {
        Object[][] rows = new Object[count][columns.size()];
        for (int column = 0; column < columns.size(); column++) {
            int nulls = new int[] {0, 0, 10, 95}[random.nextInt(4)];
            int distinct = new int[] {1, 7, 300, count}[random.nextInt(4)];
            for (int row = 0; row < count; row++) {
                rows[row][column] = random.nextInt(100) < nulls
                        ? null
                        : row < distinct ? value(columns.get(column).type()) : rows[random.nextInt(distinct)][column];
            }
        }
        return Arrays.asList(rows);
    }

    /** With a hidden row of the wrong class at the start of each. */
    List<Batch> batches(List<Column> columns, List<Object[]> rows) {
        List<Batch> batches = new ArrayList<>();
        for (int from = 0, to; from < rows.size(); from = to) {
            to = Math.min(rows.size(), from + 1 + random.nextInt(3000));
            List<Vector> vectors = new ArrayList<>();
            for (int column = 0; column < columns.size(); column++) {
                Object[] values = new Object[to - from + 1];
                for (int row = from; row < to; row++) {
                    values[row - from + 1] = rows.get(row)[column];
                }
                vectors.add(vector(columns.get(column).type(), values));
            }
            boolean[] hidden = new boolean[to - from + 1];
            hidden[0] = true;
            batches.add(new Batch(hidden.length, vectors, hidden));
        }
        return batches;
    }

    /** A value in a form that {@code equals} can compare. */
    static Object comparable(Object value) {
        if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        } else if (value instanceof Object[] fields) {
            return comparable(Arrays.asList(fields));
        } else if (value instanceof Variant variant && variant.json() instanceof Map<?, ?> object) {
            return "variant " + new Variant(new TreeMap<>(object));
        } else if (value instanceof List<?> items) {
            return items.stream().map(RandomRows::comparable).toList();
        }
        return value instanceof BigDecimal number ? number.stripTrailingZeros() : value;
    }

    private Vector vector(ColumnType type, Object[] values) {
        int form = random.nextInt(3);
        Vector packed = form == 0 ? null : packed(type, values);
        if (packed == null) {
            values[0] = this;
            packed = new Vector.Plain(values);
        }
        return form == 2
                ? new Vector.Coded(
                        packed, values.length, IntStream.range(0, values.length).toArray())
                : packed;
    }

    private static Vector packed(ColumnType type, Object[] values) {
        if (type.kind() == Kind.STRING || type.kind() == Kind.BINARY) {
            Bytes bytes = new Bytes();
            int[] starts = new int[values.length];
            int[] lengths = new int[values.length];
            for (int i = 0; i < values.length; i++) {
                starts[i] = bytes.size();
                bytes.write(values[i] == null ? new byte[0] : Values.bytes(values[i]));
                lengths[i] = values[i] == null ? -1 : bytes.size() - starts[i];
            }
            return new Vector.Slices(type, bytes.copy(), starts, lengths);
        }
        long[] longs = new long[values.length];
        boolean[] nulls = new boolean[values.length];
        for (int i = 0; i < values.length; i++) {
            nulls[i] = values[i] == null;
            Long bits = nulls[i] ? (Long) 0L : bits(values[i]);
            if (bits == null || type.isNested() || StoredNumbers.inNanos(type)) {
                return null;
            }
            longs[i] = bits;
        }
        return new Vector.Longs(type, longs, nulls);
    }

    private static Long bits(Object value) {
        if (value instanceof BigDecimal number) {
            return number.precision() > 18
                    ? null
                    : (Long) number.unscaledValue().longValue();
        } else if (value instanceof Double || value instanceof Float) {
            return Double.doubleToLongBits(((Number) value).doubleValue());
        } else if (value instanceof LocalDate date) {
            return date.toEpochDay();
        } else if (value instanceof Boolean truth) {
            return truth ? 1L : 0L;
        } else if (value instanceof Instant time) {
            return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
        }
        return value instanceof Long whole ? whole : null;
    }

    private ColumnType type(int depth) {
        int digits = exotic && random.nextBoolean() ? 9 : 6;
        int precision = 1 + random.nextInt(38);
        return switch (random.nextInt(depth > 0 ? 16 : 13)) {
            case 0 -> ColumnType.BOOLEAN;
            case 1 -> ColumnType.of(Kind.INTEGER, 8 << random.nextInt(4));
            case 2, 3 -> ColumnType.decimal(precision, random.nextInt(precision + 1));
            case 4 -> ColumnType.FLOAT;
            case 5 -> ColumnType.DOUBLE;
            case 6 -> ColumnType.STRING;
            case 7 -> ColumnType.BINARY;
            case 8 -> ColumnType.DATE;
            case 9 -> ColumnType.of(Kind.TIME, digits);
            case 10 -> ColumnType.of(Kind.TIMESTAMP, digits);
            case 11 -> ColumnType.of(Kind.INSTANT, digits);
            case 12 -> exotic ? ColumnType.VARIANT : ColumnType.STRING;
            case 13 -> ColumnType.list(type(depth - 1));
            case 14 -> ColumnType.map(ColumnType.INT, type(depth - 1));
            default -> ColumnType.struct(columns(1 + random.nextInt(3), depth - 1));
        };
    }

    private Object value(ColumnType type) {
        int nanos = type.precision() > 6 ? random.nextInt(1_000_000_000) : random.nextInt(1_000_000) * 1000;
        return switch (type.kind()) {
            case BOOLEAN -> random.nextBoolean();
            case INTEGER -> random.nextLong() >> (64 - type.precision());
            case DECIMAL -> {
                BigInteger digits = new BigInteger(130, random).mod(BigInteger.TEN.pow(type.precision()));
                yield new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
            }
            case FLOAT -> (float) floating();
            case DOUBLE -> floating();
            case STRING -> text();
            case BINARY -> {
                byte[] bytes = new byte[random.nextInt(random.nextInt(20) == 0 ? 200 : 10)];
                random.nextBytes(bytes);
                yield bytes;
            }
            case DATE -> LocalDate.ofEpochDay(random.nextInt(200_000) - 100_000);
            case TIME -> LocalTime.ofSecondOfDay(random.nextInt(86_400)).withNano(nanos);
            case TIMESTAMP -> LocalDateTime.ofEpochSecond(random.nextInt(), nanos, ZoneOffset.UTC);
            case INSTANT -> Instant.ofEpochSecond(random.nextInt(), nanos);
            case VARIANT ->
                new Variant(Map.of("k", Arrays.asList(random.nextLong() >> random.nextInt(64), null), "é", text()));
            case STRUCT ->
                type.children().stream().map(field -> maybe(field.type())).toArray();
            case LIST ->
                IntStream.range(0, random.nextInt(4))
                        .mapToObj(i -> maybe(type.child(0)))
                        .toList();
            case MAP ->
                IntStream.range(0, random.nextInt(3))
                        .mapToObj(i -> new Object[] {(long) i, maybe(type.child(1))})
                        .toList();
            case NULL, OTHER -> null;
        };
    }

    private Object maybe(ColumnType type) {
        return random.nextInt(5) == 0 ? null : value(type);
    }

    private double floating() {
        double value = random.nextInt(30) == 0 ? ODD[random.nextInt(ODD.length)] : random.nextGaussian() * 1e6;
        // The files that DuckDB writes back may have one zero for both.
        return value == 0 && !exotic ? 0.0 : value;
    }

    private String text() {
        StringBuilder text = new StringBuilder();
        for (int left = random.nextInt(random.nextInt(20) == 0 ? 90 : 8); left > 0; left--) {
            text.append(PIECES[random.nextInt(PIECES.length)]);
        }
        return text.toString();
    }
}
