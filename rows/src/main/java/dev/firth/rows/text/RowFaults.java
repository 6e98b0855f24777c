package dev.firth.rows.text;

import dev.firth.rows.BadRow;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** The values of a block that cannot be read. Columns are read one by one, and this puts their faults in row order. */
final class RowFaults {
    private final CsvBlock block;
    private final Location file;
    private final TextOptions options;
    private boolean @Nullable [] hidden;
    private @Nullable FirthException fatal;
    private int limit;

    RowFaults(CsvBlock block, Location file, TextOptions options) {
        this.block = block;
        this.file = file;
        this.options = options;
        this.limit = block.size;
    }

    /** The rows before the first that stops the read. */
    int limit() {
        return limit;
    }

    /** Whether the row is already left out. */
    boolean has(int row) {
        return row >= limit || (hidden != null && hidden[row]);
    }

    boolean @Nullable [] hidden() {
        return hidden;
    }

    /** What stops the read, once the rows before it have been passed on. */
    @Nullable
    FirthException fatal() {
        return fatal;
    }

    void add(int row, String column, String cell, FirthException fault) {
        if (!options.rejects() || fault.code() != ErrorCode.MALFORMED_TEXT) {
            fatal = fault;
            limit = row;
            return;
        }
        hidden = hidden == null ? new boolean[block.size] : hidden;
        hidden[row] = true;
        block.rejected.add(TextErrors.badValue(fault, file, block.lines[row], column, cell, block.text(row)));
    }

    void reject() {
        block.rejected.sort(Comparator.comparingLong(BadRow::line));
        for (BadRow row : block.rejected) {
            if (fatal == null || row.line() < block.lines[limit]) {
                options.reject(row);
            }
        }
    }
}
