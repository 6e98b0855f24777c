package dev.firth.storage;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session that its callers share, and that the first to come after half its life replaces. */
final class Renewed {
    private Sts.@Nullable Session session;
    private Instant due = Instant.MIN;

    synchronized Sts.Session get(Clock clock, Supplier<Sts.Session> source) {
        Instant now = clock.instant();
        if (session == null || !now.isBefore(due)) {
            session = source.get();
            due = now.plus(Duration.between(now, session.expires()).dividedBy(2));
        }
        return session;
    }

    /** As {@link #get}, but rides out a failed renewal while the session has more than {@code margin} left. */
    synchronized Sts.Session getOrKeep(Clock clock, Supplier<Sts.Session> source, Duration margin) {
        try {
            return get(clock, source);
        } catch (Fault fault) {
            Instant later = clock.instant().plus(margin);
            if (session == null || !later.isBefore(session.expires())) {
                throw fault;
            }
            due = later;
            return session;
        }
    }
}
