package dev.firth.rows.text;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.text.Contents.Sort;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Chooses the type that a column gets in a new table: one that holds each of its values exactly. */
final class ExactTypes {
    private static final Set<Sort> NUMBERS = EnumSet.of(Sort.NUMBER, Sort.SPECIAL);
    private static final Set<Sort> MOMENTS = EnumSet.of(Sort.DATE, Sort.LOCAL, Sort.ZONED);
    private static final Set<Sort> STRINGS = EnumSet.of(Sort.DATE, Sort.LOCAL, Sort.ZONED, Sort.TIME, Sort.TEXT);
    private static final int MICROS = 6;
    private static final int NANOS = 9;

    private final String column;
    private final TextOptions options;
    private final Notes notes;

    ExactTypes(String column, TextOptions options, Notes notes) {
        this.column = column;
        this.options = options;
        this.notes = notes;
    }

    ColumnType of(Profile profile) {
        Contents contents = profile.contents();
        Example text = profile.firstText();
        String unit = profile.unit();
        if (options.isText(column)) {
            return ColumnType.STRING;
        } else if (contents.firsts().isEmpty()) {
            return contents.hasBlank() ? ColumnType.STRING : ColumnType.NULL;
        } else if (text != null && unit != null && contents.isDelimited() && profile.isAll(Profile.Trait.WITH_UNIT)) {
            note(
                    text,
                    "has a unit as all values there do, so they are text. For numbers, give "
                            + options.hint(Option.UNIT, column, unit));
        }
        ColumnType type = typeOf(contents);
        noteLookalike(profile, type);
        return type;
    }

    /** Phone numbers, addresses and names such as Nan can pass for numbers. A fraction among them ends the doubt. */
    private void noteLookalike(Profile profile, ColumnType type) {
        Contents contents = profile.contents();
        boolean numeric = type.kind() == Kind.INTEGER || type.kind() == Kind.DECIMAL || type.kind() == Kind.DOUBLE;
        Example value = contents.has(Sort.NUMBER)
                ? profile.firstOrnate()
                : contents.firsts().get(Sort.SPECIAL);
        boolean told = options.get(Option.DECIMAL, column) != null || options.get(Option.UNIT, column) != null;
        if (value != null
                && numeric
                && !told
                && contents.isDelimited()
                && contents.digits().scale() == 0) {
            note(
                    value,
                    "counts as a number in a new column, and loses its spelling. If text is meant, give "
                            + options.hint(Option.TEXT, column));
        }
    }

    private ColumnType typeOf(Contents contents) {
        Set<Sort> sorts = contents.firsts().keySet();
        if (sorts.isEmpty()) {
            return ColumnType.STRING;
        } else if (NUMBERS.containsAll(sorts)) {
            return number(contents);
        } else if (MOMENTS.containsAll(sorts)) {
            return moment(contents);
        } else if (sorts.size() == 1 && contents.has(Sort.BOOLEAN)) {
            return ColumnType.BOOLEAN;
        } else if (sorts.size() == 1 && contents.has(Sort.TIME)) {
            return ColumnType.of(Kind.TIME, precision(contents));
        } else if (contents.isDelimited() || STRINGS.containsAll(sorts)) {
            noteStray(contents);
            return ColumnType.STRING;
        } else if (sorts.size() > 1) {
            Sort rarest = Collections.min(sorts, Comparator.comparingLong(contents::count));
            note(
                    first(contents, rarest),
                    "is another kind of JSON value than others in its place, so the type there is a variant");
            return ColumnType.VARIANT;
        } else if (contents.has(Sort.OBJECT)) {
            return struct(contents);
        }
        Contents items = contents.items();
        return ColumnType.list(items == null ? ColumnType.STRING : typeOf(items));
    }

    private ColumnType number(Contents contents) {
        ColumnType counted = counted(contents);
        if (counted != null) {
            return counted;
        }
        ColumnType type = contents.digits().type(contents.has(Sort.SPECIAL));
        if (type == null) {
            note(
                    first(contents, contents.has(Sort.SPECIAL) ? Sort.SPECIAL : Sort.NUMBER),
                    "is among numbers that neither a decimal of 38 digits nor a double holds exactly, so they are text."
                            + " For numbers, round them in the file");
            return ColumnType.STRING;
        }
        return type;
    }

    /** Numbers are dates only in a column for which the user has said what they count. */
    private @Nullable ColumnType counted(Contents contents) {
        for (Option option : List.of(Option.TIMESTAMP_FORMAT, Option.DATE_FORMAT)) {
            String format = options.own(option, column);
            if (format != null && TimeFormat.of(format) instanceof TimeFormat.Count count) {
                if (option == Option.DATE_FORMAT) {
                    return ColumnType.DATE;
                } else if (count.spreadsheet()) {
                    return hasZone() ? ColumnType.INSTANT : ColumnType.TIMESTAMP;
                }
                return ColumnType.of(
                        Kind.INSTANT, NANOS - count.digits() + contents.digits().scale() > MICROS ? NANOS : MICROS);
            }
        }
        return null;
    }

    private ColumnType moment(Contents contents) {
        if (!contents.has(Sort.LOCAL) && !contents.has(Sort.ZONED)) {
            return ColumnType.DATE;
        } else if (contents.has(Sort.ZONED) && contents.firsts().size() > 1 && !hasZone()) {
            note(
                    first(contents, contents.has(Sort.LOCAL) ? Sort.LOCAL : Sort.DATE),
                    "names no zone where other values do, so they are all text. For timestamps, give its zone, as in "
                            + options.hint(Option.ZONE, column, "UTC"));
            return ColumnType.STRING;
        }
        return ColumnType.of(
                contents.has(Sort.ZONED) || hasZone() ? Kind.INSTANT : Kind.TIMESTAMP, precision(contents));
    }

    /** Tables have no struct without fields, nor with a field of no name, nor with two that differ only in case. */
    private ColumnType struct(Contents contents) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        names.addAll(contents.fields().keySet());
        if (contents.isTooWide()
                || names.isEmpty()
                || names.contains("")
                || names.size() < contents.fields().size()) {
            return ColumnType.VARIANT;
        }
        List<Column> fields = new ArrayList<>();
        contents.fields().forEach((name, field) -> fields.add(new Column(name, typeOf(field))));
        return ColumnType.struct(fields);
    }

    /** Whole numbers among codes are codes too, and a few numbers among words are words. */
    private void noteStray(Contents contents) {
        Set<Sort> numbers = EnumSet.copyOf(NUMBERS);
        if (contents.digits().scale() == 0 && contents.has(Sort.CODE)) {
            numbers.clear();
        }
        noteStray(contents, numbers, "number");
        noteStray(contents, MOMENTS, "date or timestamp");
        noteStray(contents, EnumSet.of(Sort.TIME), "time");
        noteStray(contents, EnumSet.of(Sort.BOOLEAN), "boolean");
    }

    private void noteStray(Contents contents, Set<Sort> usual, String what) {
        long balance = 0;
        Example stray = null;
        for (Map.Entry<Sort, Example> first : contents.firsts().entrySet()) {
            boolean fits = usual.contains(first.getKey());
            balance += fits ? contents.count(first.getKey()) : -contents.count(first.getKey());
            stray = stray == null && !fits ? first.getValue() : stray;
        }
        if (stray != null && balance >= 0) {
            note(
                    stray,
                    "is no " + what + " as other values there are, so they are all text. Mend the value, list it in "
                            + options.hint(Option.NULL, "WORD") + " if it stands for NULL, or give "
                            + options.hint(Option.TEXT, column) + " if text is meant");
        }
    }

    private boolean hasZone() {
        return options.get(Option.ZONE, column) != null;
    }

    private void note(Example value, String remark) {
        notes.add(
                "type " + column,
                TextErrors.at(value.file(), value.line()) + value.shown() + " in column " + TextErrors.show(column)
                        + " " + remark);
    }

    private static Example first(Contents contents, Sort sort) {
        return Objects.requireNonNull(contents.firsts().get(sort));
    }

    private static int precision(Contents contents) {
        return contents.hasNanos() ? NANOS : MICROS;
    }
}
