package dev.firth.rows.text;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.text.Profile.Trait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the type in which two text columns are compared.
 *
 * <p>A column of numbers with a stray word is a <em>loose</em> type: a variant whose label names the kind that its
 * values are read as where they can be. The others stay strings, and so equal only the same text.
 */
final class CommonTypes {
    private static final int NANOS = 9;
    private static final String LOOSE = "text with values that are not ";

    private CommonTypes() {}

    /** The same for either order of the two. */
    static ColumnType of(Profile first, Profile second) {
        Profile both = new Profile();
        both.addAll(first);
        both.addAll(second);
        if (!both.has(Trait.VALUE)) {
            return ColumnType.STRING;
        } else if (both.has(Trait.NESTED) || (both.isAll(Trait.JSON) && (mixesKinds(first) || mixesKinds(second)))) {
            // JSON on both sides is compared as it stands. A CSV cell is first read as JSON, if it is that.
            return loose(both.isAll(Trait.JSON) ? Kind.NULL : Kind.VARIANT);
        } else if (both.isMostly(Trait.DATE)
                || spellsDatesOtherwise(first, second)
                || spellsDatesOtherwise(second, first)) {
            boolean otherwise = spellsDatesOtherwise(first, second) || spellsDatesOtherwise(second, first);
            Kind kind =
                    both.has(Trait.ZONED) ? Kind.INSTANT : both.has(Trait.DATE_AND_TIME) ? Kind.TIMESTAMP : Kind.DATE;
            return both.isAll(Trait.DATE) || otherwise ? strict(kind) : loose(kind);
        } else if (both.isMostly(Trait.TIME)) {
            return both.isAll(Trait.TIME) ? strict(Kind.TIME) : loose(Kind.TIME);
        } else if (both.has(Trait.JSON_STRING) && both.count(Trait.JSON_STRING) == both.count(Trait.JSON)) {
            // Unlike CSV, JSON can say that 1.50 is text.
            return ColumnType.STRING;
        } else if (both.isAll(Trait.JSON) && both.has(Trait.BOOLEAN) && both.has(Trait.NUMBER)) {
            return loose(Kind.NULL);
        } else if (both.isAll(Trait.TRUTH) && (first.isAll(Trait.BOOLEAN) || second.isAll(Trait.BOOLEAN))) {
            return ColumnType.BOOLEAN;
        } else if (both.isMostly(Trait.BOOLEAN)) {
            return loose(Kind.BOOLEAN);
        }
        long numbers = both.count(Trait.NUMBER) + both.count(Trait.SPECIAL);
        if (both.isAll(Trait.WHOLE)) {
            return ColumnType.LONG;
        } else if (both.has(Trait.NUMBER) && numbers == both.count(Trait.VALUE)) {
            return ColumnType.NUMBER;
        }
        boolean typedJson = both.count(Trait.JSON) > both.count(Trait.JSON_STRING);
        // Codes and nothing else, such as 007 and 1e3, are text. Beside fractions, 007 is one stray value.
        boolean codes = both.has(Trait.CODE) && !both.has(Trait.POINT) && !both.has(Trait.COMMA) && !typedJson;
        if (both.has(Trait.NUMBER) && numbers * 2 > both.count(Trait.VALUE) && !codes) {
            return loose(Kind.DECIMAL);
        }
        return typedJson && both.isAll(Trait.JSON) ? loose(Kind.NULL) : ColumnType.STRING;
    }

    /** The kind that a loose type tries, or null for any other type. {@code NULL} tries none. */
    static @Nullable Kind looseKind(ColumnType type) {
        return type.kind() == Kind.VARIANT && type.label().startsWith(LOOSE)
                ? Kind.valueOf(type.label().substring(LOOSE.length()))
                : null;
    }

    /** A type of the kind that holds every digit. */
    static ColumnType strict(Kind kind) {
        return ColumnType.of(kind, kind == Kind.TIME || kind == Kind.TIMESTAMP || kind == Kind.INSTANT ? NANOS : 0);
    }

    private static ColumnType loose(Kind kind) {
        return new ColumnType(Kind.VARIANT, 0, 0, List.of(), null, LOOSE + kind.name());
    }

    private static boolean mixesKinds(Profile column) {
        return column.has(Trait.JSON_STRING) && !column.isAll(Trait.JSON_STRING);
    }

    /** Serial numbers or short years facing dates are read as dates, so that a format is asked for. */
    private static boolean spellsDatesOtherwise(Profile dates, Profile other) {
        return dates.isAll(Trait.DATE) && !other.has(Trait.DATE) && other.isAll(Trait.WITH_DIGIT);
    }
}
