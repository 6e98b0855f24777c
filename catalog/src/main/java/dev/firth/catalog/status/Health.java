package dev.firth.catalog.status;

import java.util.Locale;

/** How a table is doing, the worst first. */
public enum Health {
    FAILING,
    /** A commit has waited too long, or nothing has looked for one for too long. */
    LAGGING,
    /** It has not been looked at yet. */
    STARTING,
    FRESH,
    /** Nothing polls it. */
    MANUAL;

    private final String word = name().toLowerCase(Locale.ROOT);

    @Override
    public String toString() {
        return word;
    }
}
