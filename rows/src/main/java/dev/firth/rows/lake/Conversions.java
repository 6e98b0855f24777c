package dev.firth.rows.lake;

import static dev.firth.rows.lake.LeafConversion.TOO_WIDE;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.LeafType;
import dev.firth.formats.parquet.WriterCalendar;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import dev.firth.rows.lake.LeafConversion.FromBytes;
import dev.firth.rows.lake.LeafConversion.FromLong;
import dev.firth.rows.lake.LeafConversion.Same;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.temporal.ChronoField;
import java.util.UUID;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Which stored types may stand for a column's type, and how. */
final class Conversions {
    private static final int EPOCH_JULIAN_DAY = 2_440_588;

    private Conversions() {}

    /** Null if the types contradict each other. */
    static @Nullable LeafConversion of(FileField leaf, ColumnType type, DataFile.Rules rules) {
        ColumnType stored = StoredTypes.of(leaf);
        LeafType.Kind physical = LeafType.of(leaf).kind();
        Kind kind = stored.kind();
        boolean lenient = !rules.strict();
        return switch (type.kind()) {
            case BOOLEAN, FLOAT -> kind == type.kind() ? new Same(type) : null;
            case INTEGER ->
                kind == Kind.INTEGER
                                && (lenient
                                        || (physical != LeafType.Kind.UNSIGNED_INT
                                                && stored.precision() <= type.precision()))
                        ? integer(physical, type)
                        : null;
            case DOUBLE ->
                kind == Kind.DOUBLE || kind == Kind.FLOAT
                        ? new Same(type)
                        : lenient && physical == LeafType.Kind.INT
                                ? new FromLong(type, value -> Double.doubleToRawLongBits((double) value), null)
                                : null;
            case DECIMAL ->
                (kind == Kind.DECIMAL && (lenient || stored.scale() == type.scale()))
                                || (kind == Kind.INTEGER && lenient)
                        ? decimal(leaf, physical, ColumnType.decimal(type.precision(), stored.scale()))
                        : null;
            case STRING ->
                type.label().equals(IcebergTypes.UUID_LABEL) || StoredTypes.isUuid(leaf)
                        ? uuid(leaf)
                        : kind == Kind.STRING || physical == LeafType.Kind.BYTES ? new Same(type) : null;
            case BINARY -> kind == Kind.BINARY || kind == Kind.STRING ? new Same(type) : null;
            case DATE ->
                kind == Kind.DATE || physical == LeafType.Kind.INT
                        ? rules.calendar().hybrid()
                                ? new FromLong(type, day -> rules.calendar().day((int) day), null)
                                : new Same(type)
                        : null;
            case TIME ->
                kind == Kind.TIME ? time(stored.precision(), type, ChronoField.MICRO_OF_DAY::checkValidValue) : null;
            case TIMESTAMP, INSTANT -> timestamp(stored, physical, type, rules);
            case NULL, VARIANT, LIST, MAP, STRUCT, OTHER -> null;
        };
    }

    private static LeafConversion integer(LeafType.Kind physical, ColumnType type) {
        return physical == LeafType.Kind.UNSIGNED_INT
                ? new FromLong(type, value -> value & 0xFFFF_FFFFL, null)
                : new Same(type);
    }

    /** The values keep the scale that they are stored with. */
    private static LeafConversion decimal(FileField leaf, LeafType.Kind physical, ColumnType type) {
        if (physical == LeafType.Kind.UNSIGNED_LONG) {
            return new FromLong(
                    type, value -> value < 0 ? TOO_WIDE : value, value -> new BigDecimal(Long.toUnsignedString(value)));
        }
        PrimitiveTypeName stored = StoredTypes.physical(leaf);
        return stored == PrimitiveTypeName.INT32 || stored == PrimitiveTypeName.INT64
                ? integer(physical, type)
                : new FromBytes(
                        type, Conversions::bigEndian, bytes -> new BigDecimal(new BigInteger(bytes), type.scale()));
    }

    private static long bigEndian(byte[] bytes, int start, int length) {
        if (length == 0) {
            return TOO_WIDE;
        }
        long value = bytes[start];
        for (int i = 1; i < length; i++) {
            if (((value << Byte.SIZE) >> Byte.SIZE) != value) {
                return TOO_WIDE;
            }
            value = (value << Byte.SIZE) | (bytes[start + i] & 0xFF);
        }
        return value;
    }

    private static @Nullable LeafConversion uuid(FileField leaf) {
        if (leaf.type().asPrimitiveType().getTypeLength() != 16) {
            return null;
        }
        return new FromBytes(ColumnType.STRING, (bytes, start, length) -> TOO_WIDE, bytes -> {
            ByteBuffer halves = ByteBuffer.wrap(bytes);
            return new UUID(halves.getLong(), halves.getLong()).toString();
        });
    }

    private static @Nullable LeafConversion timestamp(
            ColumnType stored, LeafType.Kind physical, ColumnType type, DataFile.Rules rules) {
        WriterCalendar calendar = rules.calendar();
        // Timestamps with no zone came after the change of calendar, and Spark never recounts them.
        boolean zoned = type.kind() == Kind.INSTANT;
        if (stored.kind() == Kind.DATE && !zoned) {
            return new FromLong(type, day -> Math.multiplyExact(Values.MICROS_PER_DAY, calendar.day((int) day)), null);
        } else if (physical == LeafType.Kind.INT96) {
            return int96(type, zoned ? micros -> calendar.micros(micros, true) : LongUnaryOperator.identity());
        } else if ((stored.kind() != Kind.TIMESTAMP && stored.kind() != Kind.INSTANT)
                || (rules.strict() && stored.precision() > type.precision())) {
            return null;
        }
        return zoned && calendar.hybrid()
                ? time(stored.precision(), type, micros -> calendar.micros(micros, false))
                : stored.precision() == 6
                        ? new Same(type)
                        : time(stored.precision(), type, LongUnaryOperator.identity());
    }

    /** A column of microseconds drops the nanoseconds of a file, as its engines do. */
    private static LeafConversion time(int digits, ColumnType type, LongUnaryOperator recount) {
        if (digits <= 6) {
            long factor = digits == 3 ? 1000 : 1;
            return new FromLong(type, value -> recount.applyAsLong(Math.multiplyExact(value, factor)), null);
        }
        boolean keepsNanos = type.precision() > 6;
        LongUnaryOperator micros = value -> recount.applyAsLong(Math.floorDiv(value, 1000));
        return new FromLong(
                type,
                value -> keepsNanos && value % 1000 != 0 ? TOO_WIDE : micros.applyAsLong(value),
                value -> Values.ofNanos(type, micros.applyAsLong(value), Math.floorMod(value, 1000)));
    }

    /** Nanoseconds of the day, then the Julian day, both least significant byte first. */
    private static LeafConversion int96(ColumnType type, LongUnaryOperator recount) {
        boolean keepsNanos = type.precision() > 6;
        LeafConversion.Packer micros = (bytes, start, length) -> {
            ByteBuffer value = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
            long day = value.getInt(start + Long.BYTES) - (long) EPOCH_JULIAN_DAY;
            return recount.applyAsLong(day * Values.MICROS_PER_DAY + Math.floorDiv(value.getLong(start), 1000));
        };
        return new FromBytes(
                type,
                keepsNanos
                        ? (bytes, start, length) ->
                                nanos(bytes, start) == 0 ? micros.pack(bytes, start, length) : TOO_WIDE
                        : micros,
                bytes -> Values.ofNanos(type, micros.pack(bytes, 0, bytes.length), keepsNanos ? nanos(bytes, 0) : 0));
    }

    private static int nanos(byte[] int96, int start) {
        return Math.floorMod(
                ByteBuffer.wrap(int96).order(ByteOrder.LITTLE_ENDIAN).getLong(start), 1000);
    }
}
