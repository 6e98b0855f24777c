package dev.firth.server.http;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** Limits the wrong secrets that one address may try for one user. */
final class Guesses {
    static final int MOST = 10;
    static final Duration WINDOW = Duration.ofMinutes(5);

    private static final int LONGEST_NAME = 255;

    private final Clock clock;
    private final Cache<String, Tally> tallies =
            Caffeine.newBuilder().maximumSize(50_000).executor(Runnable::run).build();

    private record Tally(Instant end, int wrong) {}

    Guesses(Clock clock) {
        this.clock = clock;
    }

    /** Refuses whoever has had their share. */
    void admit(String source, String user) {
        Tally tally = tallies.getIfPresent(key(source, user));
        Instant now = clock.instant();
        if (tally != null && tally.wrong >= MOST && tally.end.isAfter(now)) {
            throw new Refusal(
                    429,
                    "TooManyRequestsException",
                    "There were too many wrong secrets for this user. The next may be tried in "
                            + (Duration.between(now, tally.end).toSeconds() + 1) + " seconds");
        }
    }

    void noteWrong(String source, String user) {
        Instant now = clock.instant();
        tallies.asMap()
                .merge(
                        key(source, user),
                        new Tally(now.plus(WINDOW), 1),
                        (old, first) -> old.end.isAfter(now) ? new Tally(old.end, old.wrong + 1) : first);
    }

    private static String key(String source, String user) {
        return source + " "
                + user.substring(0, Math.min(user.length(), LONGEST_NAME))
                        .toUpperCase(Locale.ROOT)
                        .toLowerCase(Locale.ROOT);
    }
}
