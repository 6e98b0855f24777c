package dev.firth.rows.text;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The spellings of dates and times that need no format. A year of two digits is not among them. */
final class TimeText {
    private static final String NAME = "([a-z]{3,9})\\.?";
    private static final String DAY = "(\\d\\d?)(?:st|nd|rd|th|\\.)?";
    private static final Pattern WEEKDAY = pattern("((?:mon|tue|wed|thu|fri|sat|sun)[a-z]*),? ");
    private static final Pattern YEAR_FIRST =
            pattern("([+-]\\d{4,9}|\\d{4,6}(?=-)|\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)");
    private static final Pattern EAST_ASIAN =
            pattern("(\\d{4})([\u5e74\ub144]) ?(\\d\\d?)[\u6708\uc6d4] ?(\\d\\d?)[\u65e5\uc77c]");
    private static final Pattern YEAR_LAST = pattern("(\\d\\d?)([-/.]) ?(\\d\\d?)\\2 ?(\\d{4})");
    private static final Pattern DAY_THEN_NAME = pattern(DAY + "[- /]?" + NAME + ",?[- /]?(\\d{4})");
    private static final Pattern NAME_THEN_DAY = pattern(NAME + "[- /]" + DAY + ",?[- /](\\d{4})");
    private static final Pattern GAP = pattern("T|,? +");
    private static final Pattern CLOCK = pattern(
            "(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9})0*)?)?(?:\\h?([ap])\\.?m\\.?)?"
                    + "(?: ?(?:(Z|UTC|GMT)|(?:UTC|GMT)?([+-]\\d\\d?(?::?\\d\\d){0,2}))(?:\\[[\\w/+-]+])?| ([a-z]+/[\\w/+-]+))?");
    private static final int LONGEST = 80;
    private static final int DATE_LENGTH = 10;
    private static final int SECONDS_END = 19;

    private TimeText() {}

    /** Null if the text, which has no surrounding space, is no date or time. */
    static @Nullable Moment parse(String text) {
        if (text.length() < 4 || text.length() > LONGEST) {
            return null;
        }
        try {
            Moment usual = iso(text);
            return usual != null || !mayBeMoment(text) ? usual : spelled(text);
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** By hand, because nearly all values are so and patterns are ten times slower. */
    private static @Nullable Moment iso(String text) {
        int length = text.length();
        if (!fits(text, 0, "0000-00-00")) {
            return null;
        }
        LocalDate date = LocalDate.of(number(text, 0, 4), number(text, 5, 7), number(text, 8, 10));
        if (length == DATE_LENGTH) {
            return Moment.of(date, null, null);
        } else if (!fits(text, DATE_LENGTH, " 00:00:00") && !fits(text, DATE_LENGTH, "T00:00:00")) {
            return null;
        }
        int end = SECONDS_END;
        int nanos = 0;
        if (fits(text, end, ".0")) {
            end++;
            for (int unit = 100_000_000; unit > 0 && fits(text, end, "0"); unit /= 10) {
                nanos += unit * (text.charAt(end++) - '0');
            }
        }
        LocalTime time = LocalTime.of(number(text, 11, 13), number(text, 14, 16), number(text, 17, 19), nanos);
        if (end == length) {
            return Moment.of(date, time, null);
        }
        boolean offset = text.charAt(end) == 'Z'
                ? length == end + 1
                : length == end + 6 && (fits(text, end, "+00:00") || fits(text, end, "-00:00"));
        return offset ? Moment.of(date, time, ZoneOffset.of(text.substring(end))) : null;
    }

    private static @Nullable Moment spelled(String text) {
        Matcher matcher = WEEKDAY.matcher(text);
        String weekday = matcher.lookingAt() ? matcher.group(1).toUpperCase(Locale.ROOT) : null;
        matcher.region(weekday == null ? 0 : matcher.end(), text.length());
        Moment day = day(matcher);
        if (day == null) {
            return weekday == null ? withClock(Moment.of(null, null, null), matcher) : null;
        } else if (weekday != null) {
            day = new Moment(on(weekday, day.date()), on(weekday, day.dayFirst()), null, null);
        }
        if (!day.hasDate()) {
            return null;
        } else if (matcher.end() == text.length()) {
            return day;
        }
        return matcher.region(matcher.end(), text.length()).usePattern(GAP).lookingAt()
                ? withClock(day, matcher.region(matcher.end(), text.length()))
                : null;
    }

    private static @Nullable Moment day(Matcher matcher) {
        if (matcher.usePattern(YEAR_LAST).lookingAt()) {
            int year = group(matcher, 4);
            return new Moment(
                    date(year, group(matcher, 1), group(matcher, 3)),
                    date(year, group(matcher, 3), group(matcher, 1)),
                    null,
                    null);
        } else if (matcher.usePattern(YEAR_FIRST).lookingAt()
                || matcher.usePattern(EAST_ASIAN).lookingAt()) {
            return Moment.of(date(group(matcher, 1), group(matcher, 3), group(matcher, 4)), null, null);
        } else if (matcher.usePattern(DAY_THEN_NAME).lookingAt()) {
            return Moment.of(date(group(matcher, 3), month(matcher.group(2)), group(matcher, 1)), null, null);
        } else if (matcher.usePattern(NAME_THEN_DAY).lookingAt()) {
            return Moment.of(date(group(matcher, 3), month(matcher.group(1)), group(matcher, 2)), null, null);
        }
        return null;
    }

    private static @Nullable Moment withClock(Moment day, Matcher matcher) {
        if (!matcher.usePattern(CLOCK).matches()) {
            return null;
        }
        int hour = group(matcher, 1);
        if (matcher.group(5) != null) {
            if (hour < 1 || hour > 12) {
                return null;
            }
            hour = hour % 12 + (matcher.group(5).equalsIgnoreCase("p") ? 12 : 0);
        }
        int nanos = matcher.group(4) == null ? 0 : number(matcher.group(4) + "00000000", 0, 9);
        LocalTime time = LocalTime.of(hour, group(matcher, 2), group(matcher, 3), nanos);
        ZoneId zone = matcher.group(6) == null ? null : ZoneOffset.UTC;
        if (matcher.group(7) != null) {
            zone = ZoneOffset.of(matcher.group(7).replaceFirst("^([+-])(\\d:)", "$10$2"));
        } else if (matcher.group(8) != null) {
            zone = ZoneId.of(matcher.group(8));
        }
        return zone != null && !day.hasDate() ? null : new Moment(day.date(), day.dayFirst(), time, zone);
    }

    private static @Nullable LocalDate date(int year, int month, int day) {
        return month >= 1 && month <= 12 && YearMonth.of(year, month).isValidDay(day)
                ? LocalDate.of(year, month, day)
                : null;
    }

    private static @Nullable LocalDate on(String weekday, @Nullable LocalDate date) {
        return date != null && DayOfWeek.from(date).name().startsWith(weekday) ? date : null;
    }

    /** From 1, by an English name or its start. 0 for any other word. */
    private static int month(String name) {
        String start = name.toUpperCase(Locale.ROOT);
        for (Month month : Month.values()) {
            if (month.name().startsWith(start)) {
                return month.getValue();
            }
        }
        return 0;
    }

    /** Every spelling has a clock or a year, and so a colon between digits, or four digits in a row. */
    private static boolean mayBeMoment(String text) {
        int run = 0;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (run > 0 && next == ':') {
                return true;
            }
            run = NumberText.isDigit(next) ? run + 1 : 0;
            if (run == 4) {
                return true;
            }
        }
        return false;
    }

    /** In the template, a zero stands for any digit. */
    private static boolean fits(String text, int start, String template) {
        if (text.length() < start + template.length()) {
            return false;
        }
        for (int i = 0; i < template.length(); i++) {
            char next = text.charAt(start + i);
            if (template.charAt(i) == '0' ? !NumberText.isDigit(next) : next != template.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private static int number(String text, int start, int end) {
        int number = 0;
        for (int i = start; i < end; i++) {
            number = number * 10 + text.charAt(i) - '0';
        }
        return number;
    }

    private static int group(Matcher matcher, int group) {
        return matcher.group(group) == null ? 0 : Integer.parseInt(matcher.group(group));
    }

    private static Pattern pattern(String expression) {
        return Pattern.compile(expression, Pattern.CASE_INSENSITIVE);
    }
}
