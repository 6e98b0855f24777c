package dev.firth.catalog.status;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A table and how it is doing.
 *
 * @param lag how long the oldest commit that it lacks has waited; null where that is not known
 */
public record TableStatus(
        TableLabel label,
        Freshness freshness,
        Health health,
        @Nullable Duration lag) {
    /** For the refresh itself, and for telling the store. */
    private static final Duration GRACE = Duration.ofSeconds(30);

    /** {@code interval} is that of its polls, or null if there are none. */
    public static TableStatus of(TableLabel label, Freshness found, @Nullable Duration interval, Instant now) {
        Instant waiting = found.waiting();
        Instant since = waiting == null ? found.checked() : waiting;
        Duration lag = waiting == null ? null : waited(waiting, now);
        if (found.error() != null) {
            return new TableStatus(label, found, Health.FAILING, lag);
        } else if (label.upkeep() == TableLabel.Upkeep.NATIVE) {
            return new TableStatus(label, found, Health.FRESH, Duration.ZERO);
        } else if (interval == null) {
            return new TableStatus(label, found, Health.MANUAL, null);
        } else if (since == null || found.checked() == null) {
            return new TableStatus(label, found, Health.STARTING, lag);
        } else if (now.toEpochMilli() - since.toEpochMilli() > 2 * interval.toMillis() + GRACE.toMillis()) {
            return new TableStatus(label, found, Health.LAGGING, lag);
        }
        return new TableStatus(label, found, Health.FRESH, lag == null ? Duration.ZERO : lag);
    }

    /** Never below zero, though a store's clock may be ahead. */
    public static Duration waited(Instant from, Instant to) {
        return to.isBefore(from) ? Duration.ZERO : Duration.between(from, to);
    }

    public TableLabel.Kind kind() {
        return freshness.tree() ? TableLabel.Kind.TREE : label.kind();
    }
}
