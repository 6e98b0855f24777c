package dev.firth.rows.text;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.text.Conventions.Choice;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads one column's numbers by its decimal mark. */
final class NumberReader {
    private final CellContext context;
    private final Spelling spelling;
    private final Choice comma;
    private final boolean named;

    NumberReader(CellContext context, Spelling spelling, Choice surveyed) {
        String option = context.option(Option.DECIMAL);
        this.context = context;
        this.spelling = spelling;
        this.named = option != null;
        this.comma = option == null ? surveyed : spelling.hasDecimalComma(false) ? Choice.YES : Choice.NO;
    }

    /** Null if the text is no number. */
    @Nullable
    Number read(String written, Kind kind) {
        String text = spelling.number(written);
        NumberText.Shape shape = NumberText.shape(text);
        if (shape == NumberText.Shape.NONE) {
            return NumberText.special(text) == null ? null : convert(text, kind);
        }
        boolean byComma = named ? comma.isYes() : shape == NumberText.Shape.COMMA;
        if (!named && (shape == NumberText.Shape.OPEN_POINT || shape == NumberText.Shape.OPEN_COMMA)) {
            byComma = settle(text);
        }
        String plain = NumberText.plain(text, byComma ? ',' : '.');
        return plain == null ? null : convert(plain, kind);
    }

    /** From the spelling of Java and JSON, or a special one. Null for NaN or an infinity as an integer. */
    static @Nullable Number convert(String plain, Kind kind) {
        Double special = NumberText.special(plain);
        if (special != null) {
            return kind == Kind.INTEGER ? null : kind == Kind.FLOAT ? (Number) special.floatValue() : (Number) special;
        } else if (kind == Kind.FLOAT || kind == Kind.DOUBLE) {
            return NumberText.floating(plain, kind == Kind.FLOAT);
        } else if (kind == Kind.DECIMAL) {
            return new BigDecimal(plain);
        }
        Number exact = NumberText.exact(plain);
        try {
            return exact instanceof BigDecimal decimal ? (Number) decimal.longValueExact() : exact;
        } catch (ArithmeticException e) {
            return exact;
        }
    }

    private boolean settle(String text) {
        if (comma == Choice.OPEN) {
            throw context.ambiguous(
                    text,
                    "may be " + NumberText.plain(text, '.') + " or " + NumberText.plain(text, ',')
                            + ", and the file does not show which is its decimal mark",
                    Option.DECIMAL,
                    "point",
                    "comma");
        } else if (comma.isAssumed()) {
            context.note(
                    "decimal",
                    text,
                    () -> "is read as " + NumberText.plain(text, comma.isYes() ? ',' : '.')
                            + ", going by the rest of the file. If that is wrong, give "
                            + context.hint(Option.DECIMAL, comma.isYes() ? "point" : "comma"));
        }
        return comma.isYes();
    }
}
