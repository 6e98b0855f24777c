package dev.firth.catalog.jobs;

import java.util.Locale;

/** What queued a run. */
public enum Trigger {
    MANUAL,
    SCHEDULE,
    COMMIT,
    RETRY;

    static Trigger parse(String stored) {
        return valueOf(stored.toUpperCase(Locale.ROOT));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
