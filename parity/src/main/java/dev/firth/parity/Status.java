package dev.firth.parity;

import java.util.Locale;

/** How a comparison ended. */
public enum Status {
    /** The sides hold the same rows. */
    PASS_CLEAN(0),
    /** Neither side has changed since the last clean pass. */
    NO_NEW_DATA(0),
    /** The numbers of rows differ. */
    FAIL_COUNT(1),
    /** The numbers of rows agree, and the rows do not. */
    FAIL_FIELD(1),
    /** A column is on one side only, or has types that cannot be compared. */
    FAIL_SCHEMA(1),
    /** Nothing was compared, because a mirror is behind its table. */
    NOT_READY(4),
    /** The sides agree as far as a reader that rounds can show. */
    REDUCED_FIDELITY(4);

    private final int exitCode;

    Status(int exitCode) {
        this.exitCode = exitCode;
    }

    /** 0 where the sides are proven equal, 1 where they differ, and 4 where neither is proven. */
    public int exitCode() {
        return exitCode;
    }

    /** As reports spell it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
