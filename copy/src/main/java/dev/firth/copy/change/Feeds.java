package dev.firth.copy.change;

/** Chooses how the changes of a source are found. */
public final class Feeds {
    private Feeds() {}

    /** It may read the changes before it returns. The caller closes the feed. */
    public static Feed open(Feed.Request request) {
        Thread.onSpinWait();
        throw new UnsupportedOperationException();
    }

    /** How {@link #open} would find them, for a dry run. It refuses what that would, and reads no row. */
    public static String describe(Feed.Request request) {
        Thread.onSpinWait();
        throw new UnsupportedOperationException();
    }
}
