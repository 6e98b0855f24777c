package dev.firth.rows.text;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.text.Conventions.Choice;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one column's dates and times by its order of day and month, and its zone. */
final class TimeReader {
    private static final int COMPACT_DATE = 8;

    private final CellContext context;
    private final Spelling spelling;
    private final Choice dayFirst;
    private final boolean named;
    private final @Nullable ZoneId zone;

    TimeReader(CellContext context, Spelling spelling, Choice surveyed) {
        String order = context.option(Option.DATE_ORDER);
        String zoneName = context.option(Option.ZONE);
        this.context = context;
        this.spelling = spelling;
        this.named = order != null;
        this.dayFirst = order == null ? surveyed : order.equals("dmy") ? Choice.YES : Choice.NO;
        this.zone = zoneName == null ? null : ZoneId.of(zoneName);
    }

    /** Null if the text is no value of the kind, or holds more than the kind can. */
    @Nullable
    Object read(String text, Kind kind) {
        Moment moment = spelling.moment(text, true);
        if (moment == null && text.length() == COMPACT_DATE && text.matches("[12][0-9]*")) {
            moment = TimeText.parse(text.substring(0, 4) + "-" + text.substring(4, 6) + "-" + text.substring(6));
        }
        if (moment == null) {
            return infinity(text, kind);
        } else if (kind == Kind.TIME) {
            return moment.hasDate() || moment.zone() != null ? null : moment.time();
        }
        LocalDate date = date(moment, text);
        LocalTime time = moment.time() == null ? LocalTime.MIDNIGHT : moment.time();
        if (date == null || kind == Kind.DATE) {
            return time.equals(LocalTime.MIDNIGHT) ? date : null;
        }
        try {
            return timestamp(date.atTime(time), moment.zone(), kind, text);
        } catch (DateTimeException e) {
            return null;
        }
    }

    private Object timestamp(LocalDateTime local, @Nullable ZoneId written, Kind kind, String text) {
        ZoneId home = zone == null ? ZoneOffset.UTC : zone;
        if (kind == Kind.INSTANT) {
            if (written == null && zone == null) {
                context.note(
                        "zone",
                        text,
                        () -> "names no zone, and is read as UTC. For another, give "
                                + context.options().hint(Option.ZONE, "Europe/Paris"));
            }
            return instant(local, written == null ? home : written, text);
        } else if (written == null) {
            return local;
        } else if (zone == null && !written.equals(ZoneOffset.UTC)) {
            context.note(
                    "zone",
                    text,
                    () -> "faces a timestamp with no zone, and is turned into UTC. For another zone, give "
                            + context.options().hint(Option.ZONE, "Europe/Paris"));
        }
        return LocalDateTime.ofInstant(instant(local, written, text), home);
    }

    private Instant instant(LocalDateTime local, ZoneId in, String text) {
        if (in instanceof ZoneOffset offset) {
            return local.toInstant(offset);
        }
        List<ZoneOffset> offsets = in.getRules().getValidOffsets(local);
        if (offsets.isEmpty()) {
            throw context.malformed(
                    text, "never came in " + in + ", whose clocks skipped it", "Check the zone, or write the offset");
        } else if (offsets.size() > 1) {
            throw context.ambiguous(
                    text,
                    "came twice in " + in + ", whose clocks went back",
                    Option.ZONE,
                    offsets.get(0).getId(),
                    offsets.get(1).getId());
        }
        return local.toInstant(offsets.get(0));
    }

    private @Nullable LocalDate date(Moment moment, String text) {
        if (!named && !moment.isOpen()) {
            return moment.date() != null ? moment.date() : moment.dayFirst();
        } else if (dayFirst == Choice.OPEN) {
            throw context.ambiguous(
                    text,
                    "may be " + moment.dayFirst() + " or " + moment.date()
                            + ", and the file does not show whether the day or the month comes first",
                    Option.DATE_ORDER,
                    "dmy",
                    "mdy");
        }
        LocalDate date = dayFirst.isYes() ? moment.dayFirst() : moment.date();
        if (dayFirst.isAssumed()) {
            context.note(
                    "order",
                    text,
                    () -> "is read as " + date + ", going by the file's other dates. If that is wrong, give "
                            + context.hint(Option.DATE_ORDER, dayFirst.isYes() ? "mdy" : "dmy"));
        }
        return date;
    }

    private static @Nullable Object infinity(String text, Kind kind) {
        Double special = NumberText.special(text);
        if (special == null || special.isNaN() || kind == Kind.TIME) {
            return null;
        } else if (kind == Kind.INSTANT) {
            return special > 0 ? Instant.MAX : Instant.MIN;
        }
        LocalDateTime end = special > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
        return kind == Kind.DATE ? end.toLocalDate() : end;
    }
}
