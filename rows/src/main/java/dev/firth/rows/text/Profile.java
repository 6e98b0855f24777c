package dev.firth.rows.text;

import dev.firth.rows.text.Contents.Sort;
import java.io.Serializable;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts of what a column's values look like, in one file or several. */
@SuppressWarnings("EnumOrdinal") // An EnumMap would box a count for each cell of the file.
final class Profile implements Serializable {
    private static final long serialVersionUID = 1L;

    private final long[] counts = new long[Trait.values().length];
    private final Contents contents = new Contents();
    private @Nullable Example firstText;
    private @Nullable Example firstOrnate;
    private @Nullable String unit;

    /** What is counted. A value can have several. */
    enum Trait {
        /** The empty string. */
        EMPTY,
        /** A cell that would not be NULL in a column of numbers. Those below are all values. */
        VALUE,
        /** A value from a JSON file. */
        JSON,
        /** One of those that is a string. */
        JSON_STRING,
        NESTED,
        NUMBER,
        WHOLE,
        /** NaN or an infinity. */
        SPECIAL,
        /** Digits such as 007, which are no {@link #NUMBER}. */
        CODE,
        POINT,
        COMMA,
        OPEN_POINT,
        OPEN_COMMA,
        /** True or false. */
        BOOLEAN,
        /** That, or a spelling such as Y or 1. Its count says only whether all values are such. */
        TRUTH,
        /** With or without a time. */
        DATE,
        DATE_AND_TIME,
        ZONED,
        /** With no date. */
        TIME,
        DAY_FIRST,
        MONTH_FIRST,
        OPEN_ORDER,
        /** The next three are counted only while all values are such. */
        HEX,
        WITH_DIGIT,
        WITH_UNIT
    }

    long count(Trait trait) {
        return counts[trait.ordinal()];
    }

    boolean has(Trait trait) {
        return count(trait) > 0;
    }

    /** Whether there are values, and each has the trait. */
    boolean isAll(Trait trait) {
        return has(trait) && count(trait) == count(Trait.VALUE);
    }

    /** Whether no value so far lacks the trait. */
    boolean isUnbroken(Trait trait) {
        return count(trait) == count(Trait.VALUE);
    }

    boolean isMostly(Trait trait) {
        return count(trait) * 2 > count(Trait.VALUE);
    }

    /** The first value that is no number, date or boolean. */
    @Nullable
    Example firstText() {
        return firstText;
    }

    /** The first number in a cell that has more than digits, a minus and a plain fraction, such as (12) or 1 234. */
    @Nullable
    Example firstOrnate() {
        return firstOrnate;
    }

    /** The unit beside the first value. */
    @Nullable
    String unit() {
        return unit;
    }

    Contents contents() {
        return contents;
    }

    void addAll(Profile other) {
        addAll(other, 0);
    }

    /** That of later rows, whose lines were counted from so many lines down. */
    void addAll(Profile other, long lines) {
        contents.addAll(other.contents, lines);
        for (int i = 0; i < counts.length; i++) {
            counts[i] += other.counts[i];
        }
        firstText = firstText == null && other.firstText != null ? other.firstText.below(lines) : firstText;
        firstOrnate = firstOrnate == null && other.firstOrnate != null ? other.firstOrnate.below(lines) : firstOrnate;
        unit = unit == null ? other.unit : unit;
    }

    void addMany(Trait trait, int count) {
        counts[trait.ordinal()] += count;
    }

    /** Counts the digits of numbers such as 1.234, once their file has shown its decimal mark. */
    void settle(boolean decimalComma) {
        if (contents.isDelimited() && (has(Trait.OPEN_POINT) || has(Trait.OPEN_COMMA))) {
            contents.digits().add(6, has(decimalComma ? Trait.OPEN_COMMA : Trait.OPEN_POINT) ? 3 : 0);
        }
    }

    void add(Object cell, boolean json, Spelling spelling, Example.Spot spot) {
        if (cell instanceof JsonTrees.Null) {
            return;
        }
        if (cell instanceof String written) {
            String text = Spelling.strip(written);
            addIf(written.isEmpty(), Trait.EMPTY);
            if (spelling.isNullMarker(text) || (!json && (text.isEmpty() || Spelling.isNullWord(text)))) {
                if (json || text.isEmpty()) {
                    contents.addBlank();
                }
                return;
            } else if (json) {
                contents.addJson(written, spelling, spot);
            }
            addIf(json, Trait.JSON);
            addIf(json, Trait.JSON_STRING);
            addIf(isUnbroken(Trait.HEX) && isHex(text), Trait.HEX);
            addIf(isUnbroken(Trait.WITH_DIGIT) && hasDigit(text), Trait.WITH_DIGIT);
            if (isUnbroken(Trait.WITH_UNIT)) {
                String found = NumberText.unit(text);
                unit = unit == null ? found : unit;
                addIf(found != null, Trait.WITH_UNIT);
            }
            add(Trait.VALUE);
            if (!addText(text, spelling, json ? null : spot) && firstText == null) {
                firstText = spot.example(written);
            }
            return;
        }
        contents.addJson(cell, spelling, spot);
        add(Trait.VALUE);
        add(Trait.JSON);
        if (cell instanceof JsonTrees.Numeral numeral) {
            NumberText.Shape shape = NumberText.shape(numeral.text());
            add(shape == NumberText.Shape.NONE ? Trait.SPECIAL : Trait.NUMBER);
            addIf(shape == NumberText.Shape.WHOLE, Trait.WHOLE);
            addIf(Spelling.truth(numeral.text()) != null, Trait.TRUTH);
            add(Trait.WITH_DIGIT);
        } else if (cell instanceof Map || cell instanceof List) {
            add(Trait.NESTED);
        } else {
            add(Trait.BOOLEAN);
            add(Trait.TRUTH);
        }
    }

    /** The spot is null for a JSON string, which does not become a number or a boolean by looking like one. */
    private boolean addText(String text, Spelling spelling, Example.@Nullable Spot spot) {
        boolean truth = count(Trait.TRUTH) == count(Trait.VALUE) - 1 && Spelling.truth(text) != null;
        addIf(truth, Trait.TRUTH);
        if (spelling.hasFormat() && addMoment(spelling.moment(text, false), text, spot)) {
            return true;
        }
        String number = spelling.number(text);
        NumberText.Shape shape = NumberText.shape(number);
        if (shape != NumberText.Shape.NONE) {
            boolean code = NumberText.isCode(number);
            add(code ? Trait.CODE : Trait.NUMBER);
            addIf(!code && shape == NumberText.Shape.WHOLE, Trait.WHOLE);
            addIf(shape == NumberText.Shape.POINT, Trait.POINT);
            addIf(shape == NumberText.Shape.COMMA, Trait.COMMA);
            addIf(shape == NumberText.Shape.OPEN_POINT, Trait.OPEN_POINT);
            addIf(shape == NumberText.Shape.OPEN_COMMA, Trait.OPEN_COMMA);
            if (spot != null) {
                contents.addCell(code ? Sort.CODE : addDigits(number, shape, spelling), text, spot);
                if (firstOrnate == null && !code && !NumberText.isSimple(number)) {
                    firstOrnate = spot.example(text);
                }
            }
            return !code;
        } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            add(Trait.BOOLEAN);
            sort(Sort.BOOLEAN, text, spot);
            return true;
        } else if (NumberText.special(text) != null) {
            add(Trait.SPECIAL);
            sort(Sort.SPECIAL, text, spot);
            return true;
        } else if (!spelling.hasFormat() && addMoment(TimeText.parse(text), text, spot)) {
            return true;
        }
        sort(Sort.TEXT, text, spot);
        return false;
    }

    private Sort addDigits(String number, NumberText.Shape shape, Spelling spelling) {
        if (shape == NumberText.Shape.OPEN_POINT || shape == NumberText.Shape.OPEN_COMMA) {
            return Sort.NUMBER;
        }
        String plain = NumberText.plain(number, spelling.hasDecimalComma(shape == NumberText.Shape.COMMA) ? ',' : '.');
        if (plain == null) {
            return Sort.TEXT;
        }
        contents.digits().add(plain);
        return Sort.NUMBER;
    }

    private void sort(Sort sort, String text, Example.@Nullable Spot spot) {
        if (spot != null) {
            contents.addCell(sort, text, spot);
        }
    }

    private boolean addMoment(@Nullable Moment moment, String text, Example.@Nullable Spot spot) {
        if (moment == null) {
            return false;
        } else if (spot != null) {
            contents.addCell(moment, text, spot);
        }
        if (!moment.hasDate()) {
            add(Trait.TIME);
            return true;
        }
        add(Trait.DATE);
        addIf(moment.time() != null, Trait.DATE_AND_TIME);
        addIf(moment.zone() != null, Trait.ZONED);
        addIf(moment.date() == null, Trait.DAY_FIRST);
        addIf(moment.dayFirst() == null, Trait.MONTH_FIRST);
        addIf(moment.isOpen(), Trait.OPEN_ORDER);
        return true;
    }

    private void add(Trait trait) {
        counts[trait.ordinal()]++;
    }

    private void addIf(boolean holds, Trait trait) {
        if (holds) {
            add(trait);
        }
    }

    private static boolean hasDigit(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (NumberText.isDigit(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isHex(String text) {
        for (int i = text.startsWith("0x") ? 2 : 0; i < text.length(); i++) {
            if (!HexFormat.isHexDigit(text.charAt(i))) {
                return false;
            }
        }
        return text.length() % 2 == 0;
    }
}
