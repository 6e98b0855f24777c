package dev.firth.catalog.runner;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Five fields, read as Vixie cron reads them.
 *
 * <p>Where both the day of the month and that of the week are restricted, either is enough. A schedule for every hour
 * follows the clock, through an hour that is skipped or repeated. Any other fires once for each time that it names: the
 * first time round, or as the clock jumps past it.
 */
final class Cron {
    private static final Map<String, String> WORDS = Map.of(
            "@hourly", "0 * * * *",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@weekly", "0 0 * * 0",
            "@monthly", "0 0 1 * *",
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *");
    private static final Pattern ITEM = Pattern.compile("(?:\\*|(\\w{1,9})(?:-(\\w{1,9}))?)(?:/(\\d{1,3}))?");
    private static final int LONGEST = 500;

    /** The 29th of February falls on a given weekday at least once in so many. */
    private static final int YEARS = 41;

    private static final Field MINUTE = new Field("minute", 0, 59, List.of());
    private static final Field HOUR = new Field("hour", 0, 23, List.of());
    private static final Field DAY = new Field("day of the month", 1, 31, List.of());
    private static final Field MONTH =
            new Field("month", 1, 12, Stream.of(Month.values()).map(Enum::name).toList());
    private static final Field WEEKDAY = new Field(
            "day of the week",
            0,
            7,
            IntStream.range(0, 7)
                    .mapToObj(day -> DayOfWeek.SUNDAY.plus(day).name())
                    .toList());

    private final ZoneId zone;
    private final BitSet minutes;
    private final BitSet hours;
    private final BitSet days;
    private final BitSet months;
    private final BitSet weekdays;
    private final boolean eitherDay;

    /** The names are those of its values from the least on. */
    private record Field(String name, int least, int most, List<String> names) {
        BitSet parse(String text) {
            BitSet values = new BitSet();
            for (String item : text.split(",", -1)) {
                Matcher parts = ITEM.matcher(item);
                if (!parts.matches()) {
                    throw unfit(item);
                }
                int from = parts.group(1) == null ? least : value(parts.group(1));
                int to = parts.group(1) == null || parts.group(3) != null ? most : from;
                if (parts.group(2) != null) {
                    to = value(parts.group(2));
                }
                // Sunday is both 0 and 7, and so may end a range.
                to = names.size() == most && least == 0 && to == 0 && from > 0 ? most : to;
                int step = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
                if (to < from || step < 1 || step > most) {
                    throw unfit(item);
                }
                for (int value = from; value <= to; value += step) {
                    values.set(value);
                }
            }
            return values;
        }

        private int value(String word) {
            for (int i = 0; i < names.size(); i++) {
                if (word.equalsIgnoreCase(names.get(i))
                        || word.equalsIgnoreCase(names.get(i).substring(0, 3))) {
                    return least + i;
                }
            }
            int value = word.matches("\\d+") ? Integer.parseInt(word) : -1;
            if (value < least || value > most) {
                throw unfit(word);
            }
            return value;
        }

        private FirthException unfit(String item) {
            return new FirthException(
                    ErrorCode.USAGE,
                    "The schedule's " + name + " cannot be '" + item + "'",
                    "Use *, values from " + least + " to " + most + (names.isEmpty() ? "" : " or their names")
                            + ", rising ranges with -, steps with /, and lists with commas");
        }
    }

    private Cron(String[] fields, ZoneId zone) {
        this.zone = zone;
        minutes = MINUTE.parse(fields[0]);
        hours = HOUR.parse(fields[1]);
        days = DAY.parse(fields[2]);
        months = MONTH.parse(fields[3]);
        weekdays = WEEKDAY.parse(fields[4]);
        weekdays.set(7, weekdays.get(0) || weekdays.get(7));
        eitherDay = !fields[2].startsWith("*") && !fields[4].startsWith("*");
    }

    static Cron parse(String text, ZoneId zone) {
        String[] fields = WORDS.getOrDefault(text.strip().toLowerCase(Locale.ROOT), text.strip())
                .split("\\s+", -1);
        if (fields.length != 5 || text.length() > LONGEST) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "The schedule '" + Bounds.cut(text, 80) + "' is neither five fields of cron nor an interval",
                    "Write MINUTE HOUR DAY MONTH WEEKDAY, as in 30 2 * * mon-fri, or @daily, or an interval such as 15m");
        }
        Cron cron = new Cron(fields, zone);
        cron.next(Instant.now());
        return cron;
    }

    Instant next(Instant after) {
        // From a day early, since a jump of the clock may cross midnight.
        return Stream.iterate(LocalDate.ofInstant(after, zone).minusDays(1), day -> day.plusDays(1))
                .limit(YEARS * 366L)
                .filter(this::firesOn)
                .flatMap(day -> times(day).sorted())
                .filter(time -> time.isAfter(after))
                .findFirst()
                .orElseThrow(Cron::never);
    }

    private boolean firesOn(LocalDate day) {
        boolean inMonth = days.get(day.getDayOfMonth());
        boolean inWeek = weekdays.get(day.getDayOfWeek().getValue());
        return months.get(day.getMonthValue()) && (eitherDay ? inMonth || inWeek : inMonth && inWeek);
    }

    private Stream<Instant> times(LocalDate day) {
        return hours.stream()
                .boxed()
                .flatMap(hour -> minutes.stream().mapToObj(minute -> day.atTime(hour, minute)))
                .flatMap(this::instants);
    }

    private Stream<Instant> instants(LocalDateTime time) {
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
        if (hours.cardinality() == 24) {
            return offsets.stream().map(time::toInstant);
        }
        return Stream.of(
                offsets.isEmpty() ? zone.getRules().getTransition(time).getInstant() : time.toInstant(offsets.get(0)));
    }

    private static FirthException never() {
        return new FirthException(ErrorCode.USAGE, "The schedule never fires", "Give a day that its months have");
    }
}
