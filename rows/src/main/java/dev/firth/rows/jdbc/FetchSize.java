package dev.firth.rows.jdbc;

import java.sql.ResultSet;

/** Keeps a cursor's fetches large for small rows and small for large ones, so that neither time nor memory is wasted. */
final class FetchSize {
    /** What a fetch or a batch aims to hold at most. */
    static final long BYTES = 16 << 20;

    /** Rows in a cursor's first fetch, before their size is known. */
    static final int FIRST = 64;

    private static final int MOST_ROWS = 8192;

    private final ResultSet result;
    private long largest;

    FetchSize(ResultSet result) {
        this.result = result;
    }

    void saw(long rowBytes) {
        if (rowBytes >= largest) {
            largest = rowBytes + 1;
            Session.optionally(() -> result.setFetchSize((int) Math.max(1, Math.min(MOST_ROWS, BYTES / largest))));
        }
    }
}
