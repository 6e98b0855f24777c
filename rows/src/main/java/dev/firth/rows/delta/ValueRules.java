package dev.firth.rows.delta;

import dev.firth.formats.delta.PartitionValues;
import dev.firth.formats.delta.SchemaNode;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import dev.firth.rows.Vector;
import dev.firth.rows.files.VariantBytes;
import dev.firth.rows.sink.SinkColumn;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a column, or a part of one, asks of its values beyond their type.
 *
 * @param length the most characters of a text, or -1
 * @param padded whether shorter texts are filled with spaces, as in a {@code CHAR}
 * @param partition whether the values must have a spelling in the log
 */
record ValueRules(
        String name,
        ColumnType type,
        boolean nullable,
        int length,
        boolean padded,
        boolean partition,
        List<ValueRules> children)
        implements SinkColumn.Limit {
    /** Spark's spelling of a field's whole type, where it has a {@code CHAR} or a {@code VARCHAR} in it. */
    static final String DECLARED_TYPE = "__CHAR_VARCHAR_TYPE_STRING";

    private static final Pattern TEXT_TYPE =
            Pattern.compile("(?i)(?<=^|[<,:])\\s*(?:string|(var)?char\\((\\d{1,9})\\))(?: collate \\w+)?(?=[,>]|$)");
    private static final long LAST_SECOND = Long.MAX_VALUE / Values.MICROS_PER_SECOND - 1;

    static ValueRules of(SchemaNode node, ColumnType type, boolean partition) {
        return of(node, type, partition, Collections.emptyIterator());
    }

    private static ValueRules of(SchemaNode node, ColumnType type, boolean partition, Iterator<MatchResult> above) {
        Iterator<MatchResult> declared = above;
        if (!above.hasNext() && node.metadata().get(DECLARED_TYPE) instanceof String spelled) {
            List<MatchResult> texts = TEXT_TYPE.matcher(spelled).results().toList();
            if (texts.size()
                    != node.all()
                            .filter(part -> TEXT_TYPE.matcher(part.type()).matches())
                            .count()) {
                throw DeltaSinkErrors.column(
                        node.name(),
                        "is declared as " + spelled + ", whose lengths Firth cannot tell",
                        "Declare its texts as STRING");
            }
            declared = texts.iterator();
        }
        MatchResult text = null;
        if (type.kind() == Kind.STRING) {
            text = declared.hasNext()
                    ? declared.next()
                    : TEXT_TYPE.matcher(node.type()).results().findFirst().orElse(null);
        }
        List<ValueRules> children = new ArrayList<>();
        for (SchemaNode child : node.children()) {
            children.add(of(child, type.child(children.size()), false, declared));
        }
        int length = text == null || text.group(2) == null ? -1 : Integer.parseInt(text.group(2));
        return new ValueRules(
                node.name(),
                type,
                node.nullable(),
                length,
                text != null && length >= 0 && text.group(1) == null,
                partition,
                children);
    }

    /** Null where the type tells all. */
    SinkColumn.@Nullable Limit limit() {
        return switch (type.kind()) {
            case BOOLEAN, INTEGER, FLOAT, DOUBLE -> null;
            case BINARY -> partition ? this : null;
            default -> this;
        };
    }

    @Override
    public @Nullable String objection(Vector values, int row) {
        if (values instanceof Vector.Coded coded) {
            return objection(coded.dictionary(), coded.codes()[row]);
        } else if (!partition
                && (values instanceof Vector.Longs
                        || (values instanceof Vector.Slices slices && isPlain(slices, row)))) {
            return null;
        }
        return objection(values.get(row));
    }

    boolean pads() {
        return padded || children.stream().anyMatch(ValueRules::pads);
    }

    @Nullable
    Object pad(@Nullable Object value) {
        if (value instanceof String text && padded) {
            return text + " ".repeat(Math.max(0, length - text.codePointCount(0, text.length())));
        } else if (value instanceof Object[] parts) {
            @Nullable Object[] filled = new Object[parts.length];
            for (int i = 0; i < parts.length; i++) {
                filled[i] = children.get(i).pad(parts[i]);
            }
            return filled;
        } else if (value instanceof List<?> items) {
            List<@Nullable Object> filled = new ArrayList<>();
            items.forEach(item -> filled.add(item().pad(item)));
            return filled;
        }
        return value;
    }

    /** A map's pair has the map's own children. */
    private ValueRules item() {
        return type.kind() == Kind.MAP ? this : children.get(0);
    }

    private boolean isPlain(Vector.Slices slices, int row) {
        byte[] bytes = slices.bytes();
        int start = slices.starts()[row];
        int end = start + slices.lengths()[row];
        int bits = 0;
        for (int i = start; i < end; i++) {
            bits |= bytes[i];
        }
        return bits >= 0 && (length < 0 || end - start <= length);
    }

    private @Nullable String objection(@Nullable Object value) {
        if (value == null) {
            return nullable ? null : "has NULL in " + name + ", which the table does not allow";
        }
        String objection = null;
        if (value instanceof Object[] parts) {
            for (int i = 0; objection == null && i < parts.length; i++) {
                objection = children.get(i).objection(parts[i]);
            }
            return objection;
        } else if (value instanceof List<?> items) {
            for (Iterator<?> rest = items.iterator(); objection == null && rest.hasNext(); ) {
                objection = item().objection(rest.next());
            }
            return objection;
        }
        return switch (type.kind()) {
            case STRING -> text(value instanceof byte[] bytes ? decoded(bytes) : value);
            case BINARY -> partition ? text(decoded((byte[]) value)) : null;
            case DECIMAL -> value instanceof Double ? "is not a finite number, as Delta's decimals are" : null;
            case DATE, TIMESTAMP, INSTANT -> time(Values.onTimeLine(value));
            case VARIANT -> VariantBytes.objection((Variant) value);
            default -> null;
        };
    }

    private static Object decoded(byte[] bytes) {
        return Values.ofBytes(ColumnType.STRING, bytes, 0, bytes.length);
    }

    private @Nullable String text(Object value) {
        if (!(value instanceof String text) || Values.hasHalfPair(text)) {
            return "is not UTF-8, as Delta's " + (type.kind() == Kind.BINARY ? "partition values are" : "text is");
        } else if (partition && text.isEmpty()) {
            return "is empty, which Delta takes for NULL in a partition column";
        }
        return length >= 0 && text.codePointCount(0, text.length()) > length
                ? "is longer than " + length + " characters"
                : null;
    }

    private @Nullable String time(Instant time) {
        if (time.equals(Instant.MAX) || time.equals(Instant.MIN)) {
            return "is infinite, which Delta cannot hold";
        } else if (Math.abs(time.getEpochSecond())
                > (type.kind() == Kind.DATE ? Integer.MAX_VALUE * 86_400L : LAST_SECOND)) {
            return "is beyond the range of Delta's " + type;
        }
        return partition && !PartitionValues.isSpelledAlike(LocalDate.ofInstant(time, ZoneOffset.UTC))
                ? "is outside the years 1 to 9999, which a partition value must be in"
                : null;
    }
}
