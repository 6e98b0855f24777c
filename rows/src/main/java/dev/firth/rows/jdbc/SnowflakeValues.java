package dev.firth.rows.jdbc;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import dev.firth.formats.Json;
import dev.firth.rows.Batch;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import dev.firth.rows.Vector;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The forms of values in the Parquet files that Firth stages. Timestamps are counts and times are text, since how
 * Snowflake reads Parquet's own depends on options, and cuts nanoseconds.
 */
final class SnowflakeValues {

    private static final int MICROS = 6;
    private static final int NANOS = 9;
    private static final int MOST_DIGITS = 38;
    private static final ColumnType COUNT = ColumnType.decimal(MOST_DIGITS, 0);

    private SnowflakeValues() {}

    static ColumnType staged(ColumnType type) {
        return switch (type.kind()) {
            case FLOAT -> ColumnType.DOUBLE;
            case TIME, VARIANT -> ColumnType.STRING;
            case TIMESTAMP, INSTANT -> type.precision() > MICROS ? COUNT : ColumnType.LONG;
            default -> type;
        };
    }

    /** What turns a staged value back. */
    static String restore(SnowflakeColumn column, String cell) {
        String text = "CAST(" + cell + " AS VARCHAR)";
        return column.convert(
                switch (column.type().kind()) {
                    case TIME -> text;
                    case VARIANT -> "PARSE_JSON(" + text + ")";
                    case TIMESTAMP, INSTANT ->
                        "CAST(" + cell + " AS NUMBER(38,0)), " + (column.type().precision() > MICROS ? NANOS : MICROS);
                    default -> cell;
                });
    }

    static Vector stage(ColumnType type, Batch batch, Vector vector) {
        ColumnType staged = staged(type);
        if (staged.equals(type)) {
            return vector;
        } else if (vector instanceof Vector.Longs packed
                && (staged.kind() == Kind.INTEGER || staged.kind() == Kind.DOUBLE)) {
            return new Vector.Longs(staged, packed.values(), packed.nulls());
        }
        @Nullable Object[] values = new Object[batch.size()];
        for (int row = 0; row < values.length; row++) {
            Object value = batch.shows(row) ? vector.get(row) : null;
            values[row] = value == null ? null : stage(value, staged);
        }
        return new Vector.Plain(values);
    }

    private static Object stage(Object value, ColumnType staged) {
        if (value instanceof Float number) {
            return number.doubleValue();
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof Variant variant) {
            return json(variant);
        }
        Instant time = Values.onTimeLine(value);
        return staged.equals(COUNT)
                ? BigDecimal.valueOf(time.getEpochSecond(), -NANOS).add(BigDecimal.valueOf(time.getNano()))
                : (Object) (time.getEpochSecond() * Values.MICROS_PER_SECOND + time.getNano() / 1000);
    }

    /** Whether each number in a variant is one of Snowflake's decimals, or the shortest spelling of a double. */
    static boolean isExact(@Nullable Object json) {
        if (json instanceof BigDecimal number) {
            return isDecimal(number.stripTrailingZeros()) || Fits.isDouble(number);
        } else if (json instanceof Map<?, ?> object) {
            return object.values().stream().allMatch(SnowflakeValues::isExact);
        }
        return !(json instanceof List<?> items) || items.stream().allMatch(SnowflakeValues::isExact);
    }

    private static boolean isDecimal(BigDecimal number) {
        return number.scale() < MOST_DIGITS && number.precision() - Math.min(0L, number.scale()) <= MOST_DIGITS;
    }

    /** Snowflake takes any number with an exponent for a double. */
    private static String json(Variant variant) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = new JsonGeneratorDelegate(Json.FACTORY.createGenerator(text)) {
            @Override
            public void writeNumber(String digits) throws IOException {
                BigDecimal number = new BigDecimal(digits);
                BigDecimal shortest = isDecimal(number) ? number : number.stripTrailingZeros();
                super.writeNumber(isDecimal(shortest) ? shortest.toPlainString() : exponent(shortest));
            }
        }) {
            Json.write(out, variant.json());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static String exponent(BigDecimal number) {
        return number.unscaledValue() + "e" + -number.scale();
    }
}
