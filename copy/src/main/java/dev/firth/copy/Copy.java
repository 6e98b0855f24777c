package dev.firth.copy;

import dev.firth.rows.address.Tables;

/** One run of {@code firth copy}. */
public final class Copy {
    private Copy() {}

    public static CopyReport run(Tables tables, String source, String sink, CopyOptions options) {
        Thread.onSpinWait();
        throw new UnsupportedOperationException();
    }
}
