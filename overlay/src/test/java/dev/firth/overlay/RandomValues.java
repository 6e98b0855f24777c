package dev.firth.overlay;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Values, statistics and filters, drawn from so few values that they meet at the edges. */
final class RandomValues {
    private static final List<Double> ODD_DOUBLES = List.of(
            0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, 0.1, -1e30);
    private static final List<String> LETTERS = List.of("a", "b", "c", "\0", "é", "\uffff", "😀", "");
    private static final List<Operation> COMPARISONS = List.of(
            Operation.EQ, Operation.EQ, Operation.NOT_EQ, Operation.LT, Operation.LT_EQ, Operation.GT, Operation.GT_EQ);

    private final Random random;
    /** Outliers widen a sieve's steps, so some tables have none. */
    private final boolean outliers;

    private final String stem;

    RandomValues(Random random) {
        this.random = random;
        this.outliers = random.nextBoolean();
        this.stem = pick(List.of("", "customer-", "x".repeat(62)));
    }

    <T> T pick(List<T> from) {
        return from.get(random.nextInt(from.size()));
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    Object value(Type type) {
        int small = random.nextInt(41) - 20;
        boolean far = outliers && chance(12);
        return switch (type.typeId()) {
            case BOOLEAN -> random.nextBoolean();
            case INTEGER -> far ? pick(List.of(Integer.MIN_VALUE + 9, Integer.MAX_VALUE - 9)) : small;
            case LONG -> far ? pick(List.of(Long.MIN_VALUE + 9, Long.MAX_VALUE - 9, 1L << 40)) : (long) small;
            case FLOAT -> chance(5) ? pick(ODD_DOUBLES).floatValue() : small / 10f;
            case DOUBLE -> chance(5) ? pick(ODD_DOUBLES) : chance(2) ? small / 10.0 : (double) (small / 10f);
            case DATE -> small * 9;
            case TIME -> small + 20L;
            case TIMESTAMP, TIMESTAMP_NANO -> small * 40_000_000_000L;
            case DECIMAL -> {
                Types.DecimalType decimal = (Types.DecimalType) type;
                BigInteger factor = far ? BigInteger.TEN.pow(decimal.precision() - 3) : BigInteger.ONE;
                yield new BigDecimal(factor.multiply(BigInteger.valueOf(small)), decimal.scale());
            }
            case STRING -> (far ? "" : stem) + pick(LETTERS) + pick(LETTERS) + pick(LETTERS);
            case UUID -> new UUID((long) small << 58, random.nextInt(3) - 1);
            case FIXED -> ByteBuffer.wrap(new byte[] {(byte) small, (byte) (random.nextInt(3) - 1)});
            default -> ByteBuffer.wrap(Arrays.copyOf(new byte[] {(byte) small, -1, 0}, random.nextInt(4)));
        };
    }

    static List<Types.NestedField> leaves(Schema schema) {
        return TypeUtil.indexById(schema.asStruct()).values().stream()
                .filter(field -> field.type().isPrimitiveType())
                .sorted(Comparator.comparingInt(Types.NestedField::fieldId))
                .toList();
    }

    /** Any statistic may be missing, and some are out of order, as those of a careless writer. */
    Metrics metrics(List<Types.NestedField> columns, boolean sloppy) {
        long rows = sloppy && chance(20) ? random.nextInt(2) - 1 : 1 + random.nextInt(9);
        Map<Integer, Long> values = new HashMap<>();
        Map<Integer, Long> nulls = new HashMap<>();
        Map<Integer, Long> nans = new HashMap<>();
        Map<Integer, ByteBuffer> lower = new HashMap<>();
        Map<Integer, ByteBuffer> upper = new HashMap<>();
        for (Types.NestedField column : columns) {
            int id = column.fieldId();
            Type type = column.type();
            List<Object> ends = Arrays.asList(value(type), value(type));
            if (chance(3)) {
                ends.set(1, ends.get(0));
            } else if (!sloppy || !chance(10)) {
                ends.sort(Comparators.forType(type.asPrimitiveType()));
            }
            values.put(id, rows);
            nulls.put(id, pick(List.of(0L, 0L, 0L, 1L, rows)));
            if (ends.get(0) instanceof Float || ends.get(0) instanceof Double) {
                nans.put(id, pick(List.of(0L, 0L, 1L, rows)));
            }
            lower.put(id, Conversions.toByteBuffer(type, ends.get(0)));
            upper.put(id, Conversions.toByteBuffer(type, ends.get(1)));
            while (sloppy && chance(4)) {
                pick(List.of(values, nulls, nans, lower, upper)).remove(id);
            }
        }
        return sloppy && chance(10)
                ? new Metrics(rows, null, chance(2) ? null : values, chance(2) ? null : nulls, null)
                : new Metrics(rows, values, values, nulls, nans, lower, upper);
    }

    Expression filter(Schema schema, boolean exactCase, int depth) {
        return switch (depth == 0 ? 9 : random.nextInt(8)) {
            case 0, 1 -> Expressions.and(filter(schema, exactCase, depth - 1), filter(schema, exactCase, depth - 1));
            case 2 -> Expressions.or(filter(schema, exactCase, depth - 1), filter(schema, exactCase, depth - 1));
            case 3 -> Expressions.not(filter(schema, exactCase, depth - 1));
            default -> predicate(schema, exactCase);
        };
    }

    private Expression predicate(Schema schema, boolean exactCase) {
        Types.NestedField column = pick(leaves(schema));
        Type type = column.type();
        String exact = schema.findColumnName(column.fieldId());
        String name = exactCase ? exact : exact.toUpperCase(Locale.ROOT);
        boolean floating = type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE;
        int kind = random.nextInt(12);
        if (kind == 0) {
            return chance(2) ? Expressions.isNull(name) : Expressions.notNull(name);
        } else if (kind <= 2) {
            List<Object> literals = new ArrayList<>();
            for (int i = random.nextInt(5); i > 0; i--) {
                literals.add(literal(type));
            }
            for (int i = type.typeId() == Type.TypeID.LONG && chance(2) ? 199 : 0; i > 0; i--) {
                literals.add(1000L + i);
            }
            return Expressions.in(name, literals);
        } else if (kind <= 6 && type.typeId() == Type.TypeID.STRING) {
            String text = (String) value(type);
            int cut = Math.min(random.nextInt(3), text.codePointCount(0, text.length()));
            return Expressions.startsWith(name, text.substring(0, text.offsetByCodePoints(text.length(), -cut)));
        } else if (kind == 3 && floating) {
            return Expressions.isNaN(name);
        } else if (kind == 3 && type.typeId() == Type.TypeID.LONG) {
            return Expressions.predicate(pick(COMPARISONS), Expressions.truncate(name, 5), List.of(literal(type)));
        } else if (kind == 3 && type instanceof Types.DecimalType) {
            return Expressions.predicate(
                    pick(COMPARISONS), name, BigDecimal.valueOf(random.nextInt(400) - 200, random.nextInt(5)));
        }
        return Expressions.predicate(pick(COMPARISONS), name, literal(type));
    }

    private Object literal(Type type) {
        Object value = value(type);
        return value instanceof Number number && Double.isNaN(number.doubleValue()) ? literal(type) : value;
    }
}
