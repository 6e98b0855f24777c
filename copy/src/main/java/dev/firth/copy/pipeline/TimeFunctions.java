package dev.firth.copy.pipeline;

import dev.firth.copy.pipeline.Functions.Arguments;
import dev.firth.copy.pipeline.Operands.Unfit;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** The functions on timestamps. The last argument of most is a format, by default .NET's {@code o}. */
final class TimeFunctions {
    private static final LocalDateTime FIRST_TICK = LocalDateTime.of(1, 1, 1, 0, 0);
    private static final Map<String, String> WINDOWS_ZONES =
            zones("GMT=Europe/London,Greenwich=Atlantic/Reykjavik,W. Europe=Europe/Berlin,Romance=Europe/Paris,"
                    + "Central Europe=Europe/Budapest,Central European=Europe/Warsaw,FLE=Europe/Helsinki,"
                    + "GTB=Europe/Bucharest,E. Europe=Europe/Chisinau,Turkey=Europe/Istanbul,Russian=Europe/Moscow,"
                    + "Israel=Asia/Jerusalem,Egypt=Africa/Cairo,South Africa=Africa/Johannesburg,"
                    + "E. Africa=Africa/Nairobi,W. Central Africa=Africa/Lagos,Arab=Asia/Riyadh,Arabian=Asia/Dubai,"
                    + "Pakistan=Asia/Karachi,India=Asia/Kolkata,SE Asia=Asia/Bangkok,China=Asia/Shanghai,"
                    + "Singapore=Asia/Singapore,Taipei=Asia/Taipei,Tokyo=Asia/Tokyo,Korea=Asia/Seoul,"
                    + "W. Australia=Australia/Perth,Cen. Australia=Australia/Adelaide,E. Australia=Australia/Brisbane,"
                    + "AUS Eastern=Australia/Sydney,New Zealand=Pacific/Auckland,Hawaiian=Pacific/Honolulu,"
                    + "Alaskan=America/Anchorage,Pacific=America/Los_Angeles,Mountain=America/Denver,"
                    + "US Mountain=America/Phoenix,Central=America/Chicago,Eastern=America/New_York,"
                    + "Atlantic=America/Halifax,SA Pacific=America/Bogota,Pacific SA=America/Santiago,"
                    + "E. South America=America/Sao_Paulo,Argentina=America/Argentina/Buenos_Aires");

    private TimeFunctions() {}

    static void addTo(Functions all) {
        all.add("utcNow", 0, 1, a -> format(Moment.now(), a, 0));
        all.add(
                "formatDateTime",
                1,
                3,
                a -> DotNetFormats.format(
                        moment(a), a.text(1, "o"), a.all().size() > 2 ? Locale.forLanguageTag(a.text(2)) : Locale.US));
        for (String unit : List.of("day", "hour", "minute", "second")) {
            all.add("add" + unit + "s", 2, 3, a -> format(plus(moment(a), a.whole(1), unit), a, 2));
        }
        all.add("addToTime", 3, 4, a -> format(plus(moment(a), a.whole(1), a.text(2)), a, 3));
        all.add("subtractFromTime", 3, 4, a -> format(plus(moment(a), -a.whole(1), a.text(2)), a, 3));
        all.add("getFutureTime", 2, 3, a -> format(plus(Moment.now(), a.whole(0), a.text(1)), a, 2));
        all.add("getPastTime", 2, 3, a -> format(plus(Moment.now(), -a.whole(0), a.text(1)), a, 2));
        all.add("startOfHour", 1, 2, a -> changed(a, time -> time.truncatedTo(ChronoUnit.HOURS)));
        all.add("startOfDay", 1, 2, a -> changed(a, time -> time.truncatedTo(ChronoUnit.DAYS)));
        all.add(
                "startOfMonth",
                1,
                2,
                a -> changed(a, time -> time.truncatedTo(ChronoUnit.DAYS).withDayOfMonth(1)));
        all.add("dayOfWeek", 1, 1, a -> moment(a).time().getDayOfWeek().getValue() % 7L);
        all.add("dayOfMonth", 1, 1, a -> (long) moment(a).time().getDayOfMonth());
        all.add("dayOfYear", 1, 1, a -> (long) moment(a).time().getDayOfYear());
        all.add("ticks", 1, 1, a -> {
            Duration since = Duration.between(FIRST_TICK, moment(a).time());
            return since.getSeconds() * 10_000_000 + since.getNano() / 100;
        });
        all.add("convertFromUtc", 2, 3, a -> format(convert(moment(a), "UTC", a.text(1)), a, 2));
        all.add("convertToUtc", 2, 3, a -> format(convert(moment(a), a.text(1), "UTC"), a, 2));
        all.add("convertTimeZone", 3, 4, a -> format(convert(moment(a), a.text(1), a.text(2)), a, 3));
    }

    private static Moment moment(Arguments a) {
        return Moment.parse(a.get(0));
    }

    private static String format(Moment moment, Arguments a, int position) {
        return DotNetFormats.format(moment, a.text(position, "o"), Locale.US);
    }

    private static String changed(Arguments a, UnaryOperator<LocalDateTime> change) {
        Moment moment = moment(a);
        return format(moment.at(change.apply(moment.time())), a, 1);
    }

    private static Moment plus(Moment moment, long count, String unit) {
        if (!unit.matches("(?i)second|minute|hour|day|week|month|year")) {
            throw new Unfit("takes the unit Second, Minute, Hour, Day, Week, Month or Year");
        }
        return moment.at(moment.time().plus(count, ChronoUnit.valueOf(unit.toUpperCase(Locale.ROOT) + "S")));
    }

    private static Moment convert(Moment moment, String from, String to) {
        ZoneId source = zone(from);
        LocalDateTime time = moment.time()
                .atZone(moment.utc() ? ZoneOffset.UTC : source)
                .withLaterOffsetAtOverlap()
                .withZoneSameInstant(zone(to))
                .toLocalDateTime();
        return new Moment(time, to.equalsIgnoreCase("UTC"));
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(WINDOWS_ZONES.getOrDefault(name, name));
        } catch (DateTimeException e) {
            throw new Unfit("does not know the zone " + name + "; give it as Europe/Paris is");
        }
    }

    private static Map<String, String> zones(String list) {
        Map<String, String> zones = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        zones.put("UTC", "UTC");
        for (String pair : list.split(",", -1)) {
            String[] names = pair.split("=", 2);
            zones.put(names[0] + " Standard Time", names[1]);
        }
        return zones;
    }
}
