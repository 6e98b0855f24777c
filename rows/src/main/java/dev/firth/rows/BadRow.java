package dev.firth.rows;

import dev.firth.storage.Location;
import org.jspecify.annotations.Nullable;

/**
 * A row that cannot be read, or that a sink cannot hold.
 *
 * @param file absent where the source has no files
 * @param line as {@link Origin#line}, or 0 where it is not known
 * @param turn of a row that cannot be read, how many rows start on its line before it, as they may in JSON
 * @param column absent where the fault is in the row as a whole
 * @param value as text, absent for NULL
 * @param row the row's own text if it is from a text file, and else its values as a JSON object
 */
public record BadRow(
        @Nullable Location file,
        long line,
        long turn,
        @Nullable String column,
        @Nullable String value,
        String reason,
        String row) {
    public BadRow inTurn(long other) {
        return new BadRow(file, line, other, column, value, reason, row);
    }
}
