package dev.firth.rows.text;

import java.io.Serializable;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a type must hold to keep every value of a column, or of one place inside a column's JSON values. */
@SuppressWarnings("EnumOrdinal") // An EnumMap would box a count for each cell of the file.
final class Contents implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Objects with more keys between them are maps in all but name, and their keys must not fill the memory. */
    private static final int MOST_FIELDS = 1_000;

    private static final Pattern ISO = Pattern.compile("\\d{4}-\\d\\d-\\d\\d(?:[T ]\\d\\d:\\d\\d[-+:.\\dZ]*+)?");

    private final long[] counts = new long[Sort.values().length];
    private final Map<Sort, Example> firsts = new LinkedHashMap<>();
    private final Digits digits = new Digits();
    private final Map<String, Contents> fields = new LinkedHashMap<>();
    private final int[] fieldsInColumn;
    private @Nullable Contents items;
    private boolean tooWide;
    private boolean nanos;
    private boolean blank;
    private boolean delimited;

    /** Each value is of one. */
    enum Sort {
        NUMBER,
        /** NaN or an infinity. */
        SPECIAL,
        /** Digits such as 007. */
        CODE,
        BOOLEAN,
        DATE,
        /** A date and a time, with no zone. */
        LOCAL,
        ZONED,
        TIME,
        TEXT,
        OBJECT,
        ARRAY
    }

    Contents() {
        this(new int[1]);
    }

    private Contents(int[] fieldsInColumn) {
        this.fieldsInColumn = fieldsInColumn;
    }

    long count(Sort sort) {
        return counts[sort.ordinal()];
    }

    boolean has(Sort sort) {
        return count(sort) > 0;
    }

    /** The first value of each sort, in the order of the rows. */
    Map<Sort, Example> firsts() {
        return firsts;
    }

    Digits digits() {
        return digits;
    }

    Map<String, Contents> fields() {
        return fields;
    }

    @Nullable
    Contents items() {
        return items;
    }

    boolean isTooWide() {
        return tooWide;
    }

    /** Whether some time has digits beyond the microsecond. */
    boolean hasNanos() {
        return nanos;
    }

    /** Whether some cell is text that would be NULL in any other type, as an empty string is. */
    boolean hasBlank() {
        return blank;
    }

    /** Whether some value is from CSV or a folder's name, and so has no JSON type. */
    boolean isDelimited() {
        return delimited;
    }

    void addBlank() {
        blank = true;
    }

    void addCell(Sort sort, String text, Example.Spot spot) {
        delimited = true;
        add(sort, text, spot);
    }

    void addCell(Moment moment, String text, Example.Spot spot) {
        addCell(sortOf(moment), text, spot);
    }

    /** More cells of a sort whose first has been added. */
    void addCells(Sort sort, int count) {
        counts[sort.ordinal()] += count;
    }

    /** A value of {@link JsonTrees}. */
    void addJson(Object tree, Spelling spelling, Example.Spot spot) {
        if (tree instanceof String text) {
            boolean iso = text.length() >= 10
                    && text.charAt(4) == '-'
                    && ISO.matcher(text).matches();
            Moment moment = iso ? spelling.moment(text, false) : spelling.formatted(text, false);
            add(moment == null ? Sort.TEXT : sortOf(moment), text, spot);
        } else if (tree instanceof JsonTrees.Numeral numeral) {
            boolean special = NumberText.special(numeral.text()) != null;
            add(special ? Sort.SPECIAL : Sort.NUMBER, numeral.text(), spot);
            if (!special) {
                digits.add(numeral.text());
            }
        } else if (tree instanceof Boolean truth) {
            add(Sort.BOOLEAN, truth.toString(), spot);
        } else if (tree instanceof List<?> list) {
            add(Sort.ARRAY, "[...]", spot);
            list.forEach(item -> ownItems().addJson(item, spelling, spot));
        } else if (tree instanceof Map<?, ?> object) {
            add(Sort.OBJECT, "{...}", spot);
            object.forEach((key, value) -> {
                Contents field = field((String) key);
                if (field != null) {
                    field.addJson(value, spelling, spot);
                }
            });
        }
    }

    /** Those of later rows, whose lines were counted from so many lines down. */
    void addAll(Contents other, long lines) {
        for (int i = 0; i < counts.length; i++) {
            counts[i] += other.counts[i];
        }
        other.firsts.forEach((sort, first) -> firsts.putIfAbsent(sort, first.below(lines)));
        digits.addAll(other.digits);
        tooWide |= other.tooWide;
        nanos |= other.nanos;
        blank |= other.blank;
        delimited |= other.delimited;
        if (other.items != null) {
            ownItems().addAll(other.items, lines);
        }
        other.fields.forEach((name, theirs) -> {
            Contents field = field(name);
            if (field != null) {
                field.addAll(theirs, lines);
            }
        });
    }

    @Override
    public String toString() {
        return Arrays.asList(Arrays.toString(counts), firsts, digits, fields, items, tooWide, nanos, blank, delimited)
                .toString();
    }

    private void add(Sort sort, String text, Example.Spot spot) {
        if (counts[sort.ordinal()]++ == 0) {
            firsts.put(sort, spot.example(text));
        }
    }

    private Sort sortOf(Moment moment) {
        LocalTime time = moment.time();
        if (time == null) {
            return Sort.DATE;
        }
        nanos |= time.toNanoOfDay() % 1000 != 0;
        return !moment.hasDate() ? Sort.TIME : moment.zone() == null ? Sort.LOCAL : Sort.ZONED;
    }

    private Contents ownItems() {
        if (items == null) {
            items = new Contents(fieldsInColumn);
        }
        return items;
    }

    private @Nullable Contents field(String name) {
        Contents field = fields.get(name);
        if (field == null && fieldsInColumn[0] == MOST_FIELDS) {
            tooWide = true;
        } else if (field == null) {
            fieldsInColumn[0]++;
            field = new Contents(fieldsInColumn);
            fields.put(name, field);
        }
        return field;
    }
}
