package dev.firth.catalog.runner;

import dev.firth.copy.Durations;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** When a job fires: by cron in a time zone, or at the multiples of an interval since the epoch, so that servers agree. */
public final class Schedule {
    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofDays(366);
    private static final Pattern INTERVAL = Pattern.compile("[\\d.]+ ?[a-zA-Z]+");

    private final @Nullable Cron cron;
    private final long seconds;

    private Schedule(@Nullable Cron cron, long seconds) {
        this.cron = cron;
        this.seconds = seconds;
    }

    /** Five fields of cron, a word such as {@code @daily}, or an interval such as {@code 15m}, which goes by UTC. */
    public static Schedule parse(String text, String zone) {
        ZoneId place;
        try {
            place = ZoneId.of(zone);
        } catch (DateTimeException e) {
            throw new FirthException(
                    ErrorCode.USAGE, "There is no time zone " + zone, "Give a region such as Europe/Berlin, or UTC");
        }
        if (!INTERVAL.matcher(text.strip()).matches()) {
            return new Schedule(Cron.parse(text, place), 0);
        }
        Duration interval = Durations.parse("The schedule", text);
        if (interval.compareTo(SHORTEST) < 0 || interval.compareTo(LONGEST) > 0 || interval.toMillis() % 1000 != 0) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "The interval " + text + " is not a whole number of seconds from 1s to 366d",
                    "Write it as 30s, 15m, 6h or 1d");
        }
        if (!place.normalized().equals(ZoneOffset.UTC)) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "The interval " + text + " is counted in UTC, and takes no time zone",
                    "Leave the zone out, or write the schedule as cron, such as 0 0 * * * or */15 * * * *");
        }
        return new Schedule(null, interval.toSeconds());
    }

    /** The first time that is later than this one. */
    public Instant next(Instant after) {
        return cron == null
                ? Instant.ofEpochSecond((Math.floorDiv(after.getEpochSecond(), seconds) + 1) * seconds)
                : cron.next(after);
    }
}
