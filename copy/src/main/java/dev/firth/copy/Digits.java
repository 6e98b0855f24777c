package dev.firth.copy;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Part;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.math.BigDecimal;
import java.util.List;

/** Finds a decimal type for a column whose numbers have no fixed scale, by reading them. */
final class Digits {
    private static final int MOST = 38;
    private static final int USUAL_SCALE = 18;

    private Digits() {}

    /** It leaves room for later values on both sides of the point. */
    static ColumnType typeFor(String column, List<Part> parts) {
        int[] before = {0};
        int[] after = {0};
        for (Part part : parts) {
            part.read(batch -> {
                for (int row = 0; row < batch.size(); row++) {
                    if (batch.shows(row) && batch.get(row, 0) instanceof BigDecimal number && number.signum() != 0) {
                        before[0] = Math.max(before[0], number.precision() - number.scale());
                        after[0] =
                                Math.max(after[0], number.stripTrailingZeros().scale());
                    }
                }
                return true;
            });
        }
        if (before[0] + after[0] > MOST) {
            throw new FirthException(
                    ErrorCode.UNSUPPORTED_SCHEMA,
                    "The column " + column + " has numbers with " + before[0] + " digits before the point and "
                            + after[0] + " after it, and the sink's decimals have " + MOST + " in all",
                    "Keep them as text with --cast " + column + "=string");
        }
        return ColumnType.decimal(MOST, Math.max(after[0], Math.min(USUAL_SCALE, MOST - before[0])));
    }
}
