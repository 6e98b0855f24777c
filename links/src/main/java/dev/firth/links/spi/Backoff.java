package dev.firth.links.spi;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The attempts of one call. Their number and the sum of the waits between them are both bounded. */
public final class Backoff {
    private static final long FIRST_WAIT_MILLIS = 100;

    private int attemptsLeft;
    private long millisLeft;
    private long step = FIRST_WAIT_MILLIS;

    Backoff(int attempts, Duration waits) {
        attemptsLeft = attempts;
        millisLeft = waits.toMillis();
    }

    /**
     * Waits, and says whether to try again. An interrupt means no, and stays set.
     *
     * @param retryAfter the header of that name. A catalog that asks for more time than is left gets no early request
     */
    public boolean await(@Nullable String retryAfter) {
        long wait = Math.max(millis(retryAfter), ThreadLocalRandom.current().nextLong(step / 2, step + 1));
        if (--attemptsLeft <= 0 || wait > millisLeft) {
            return false;
        }
        millisLeft -= wait;
        step *= 2;
        try {
            Thread.sleep(wait);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static long millis(@Nullable String retryAfter) {
        if (retryAfter == null) {
            return 0;
        } else if (retryAfter.matches("[0-9]+")) {
            return retryAfter.length() > 9 ? Long.MAX_VALUE : Long.parseLong(retryAfter) * 1000;
        }
        try {
            return Duration.between(
                            Instant.now(), ZonedDateTime.parse(retryAfter, DateTimeFormatter.RFC_1123_DATE_TIME))
                    .toMillis();
        } catch (DateTimeParseException e) {
            return 0;
        }
    }
}
