package dev.firth.rows;

import java.util.List;

/** A test on a row, in SQL's logic of three values. Text is ordered by its UTF-8 bytes, and never by a collation. */
public sealed interface Condition {
    /** True where all parts are. */
    record And(List<Condition> parts) implements Condition {}

    /** True where some part is. */
    record Or(List<Condition> parts) implements Condition {}

    /** Unknown where its part is. */
    record Not(Condition part) implements Condition {}

    /** Never unknown. */
    record IsNull(Column column) implements Condition {}

    /**
     * NaN equals itself and is above every number, and the two zeros are equal.
     *
     * @param value of the class of the column's kind, except that integers are compared with a {@code BigDecimal}
     */
    record Compare(Column column, Operator operator, Object value) implements Condition {}

    /** In the pattern, {@code %} is any text and {@code _} any one code point. It has no escape character. */
    record Like(Column column, String pattern) implements Condition {}

    /** The comparisons. */
    enum Operator {
        EQUAL("="),
        NOT_EQUAL("<>"),
        LESS("<"),
        LESS_OR_EQUAL("<="),
        GREATER(">"),
        GREATER_OR_EQUAL(">=");

        private final String symbol;

        Operator(String symbol) {
            this.symbol = symbol;
        }

        /** As SQL spells it. */
        public String symbol() {
            return symbol;
        }
    }
}
