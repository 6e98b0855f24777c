package dev.firth.rows.text;

import dev.firth.rows.text.Profile.Trait;
import java.util.List;

/**
 * How one file writes one column, as its values show. An option outranks each of these.
 *
 * @param mayBeHex whether every value is hexadecimal digits, which are also base64
 */
record Conventions(Choice decimalComma, Choice dayFirst, boolean mayBeHex) {
    /** An answer to a question with two. */
    enum Choice {
        YES,
        NO,
        /** The column leaves it open, and the rest of the file suggests the answer. A read says so. */
        LIKELY,
        UNLIKELY,
        /** A value that depends on it is refused. */
        OPEN;

        boolean isYes() {
            return this == YES || this == LIKELY;
        }

        boolean isAssumed() {
            return this == LIKELY || this == UNLIKELY;
        }

        static Choice of(boolean yes, boolean no) {
            return yes == no ? OPEN : yes ? YES : NO;
        }
    }

    /**
     * For each column of a file.
     *
     * @param delimiter empty for JSON, and for one column
     */
    static List<Conventions> decide(List<Profile> columns, String delimiter) {
        Profile file = new Profile();
        for (Profile column : columns) {
            if (column.isMostly(Trait.NUMBER) || column.isMostly(Trait.DATE)) {
                file.addAll(column);
            }
        }
        return columns.stream()
                .map(column -> new Conventions(
                        decimalComma(column, file, delimiter), dayFirst(column, file), column.isAll(Trait.HEX)))
                .toList();
    }

    private static Choice decimalComma(Profile column, Profile file, String delimiter) {
        if (column.has(Trait.COMMA) || column.has(Trait.POINT)) {
            return Choice.of(column.has(Trait.COMMA), column.has(Trait.POINT));
        }
        Choice elsewhere = Choice.of(file.has(Trait.COMMA), file.has(Trait.POINT));
        boolean usual = delimiter.isEmpty() || delimiter.equals(",");
        if (!column.has(Trait.OPEN_COMMA)) {
            // 1.234 is how programs write a fraction, so only a sign of the other habit makes it doubtful.
            if (elsewhere == Choice.NO || (usual && !file.has(Trait.COMMA))) {
                return Choice.NO;
            } else if (usual) {
                return Choice.OPEN;
            } else if (!file.has(Trait.COMMA) && !file.has(Trait.OPEN_COMMA) && !delimiter.equals(";")) {
                return Choice.UNLIKELY;
            }
        }
        return assumed(elsewhere);
    }

    private static Choice dayFirst(Profile column, Profile file) {
        return column.has(Trait.DAY_FIRST) || column.has(Trait.MONTH_FIRST)
                ? Choice.of(column.has(Trait.DAY_FIRST), column.has(Trait.MONTH_FIRST))
                : assumed(Choice.of(file.has(Trait.DAY_FIRST), file.has(Trait.MONTH_FIRST)));
    }

    private static Choice assumed(Choice elsewhere) {
        return elsewhere == Choice.OPEN ? Choice.OPEN : elsewhere.isYes() ? Choice.LIKELY : Choice.UNLIKELY;
    }
}
