package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Condition;
import dev.firth.rows.Condition.Operator;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes a condition in an engine's SQL. Each method gives null where the engine would mean something else. */
abstract class ConditionSql {
    abstract @Nullable String compare(String value, SqlType type, Operator operator, Object constant);

    abstract @Nullable String like(String value, SqlType type, String pattern);

    String isNull(String value, SqlType type) {
        return value + " IS NULL";
    }

    final @Nullable String write(Condition condition, SqlSource source) {
        String sql;
        if (condition instanceof Condition.And and) {
            sql = join(and.parts(), " AND ", "TRUE", source);
        } else if (condition instanceof Condition.Or or) {
            sql = join(or.parts(), " OR ", "FALSE", source);
        } else if (condition instanceof Condition.Not not) {
            String part = write(not.part(), source);
            sql = part == null ? null : "NOT " + part;
        } else if (condition instanceof Condition.IsNull test) {
            sql = isNull(source.reference(test.column()), source.typeOf(test.column()));
        } else if (condition instanceof Condition.Compare test) {
            sql = compare(source.reference(test.column()), source.typeOf(test.column()), test.operator(), test.value());
        } else {
            Condition.Like test = (Condition.Like) condition;
            SqlType type = source.typeOf(test.column());
            sql = type.kind() == Kind.STRING ? like(source.reference(test.column()), type, test.pattern()) : null;
        }
        return sql == null ? null : "(" + sql + ")";
    }

    private @Nullable String join(List<Condition> parts, String word, String ofNone, SqlSource source) {
        StringJoiner sql = new StringJoiner(word).setEmptyValue(ofNone);
        for (Condition part : parts) {
            String written = write(part, source);
            if (written == null) {
                return null;
            }
            sql.add(written);
        }
        return sql.toString();
    }

    /** The comparison of two expressions, or null if the second is. */
    static @Nullable String infix(String left, Operator operator, @Nullable String right) {
        return right == null ? null : left + " " + operator.symbol() + " " + right;
    }

    /**
     * A date, a time or a timestamp in the standard's spelling, in UTC and with no zone. Null if it has more digits of
     * a second than given, or a year that engines spell differently.
     */
    static @Nullable String timeText(Object time, int digits) {
        if (time instanceof LocalTime ofDay) {
            boolean fits = BigDecimal.valueOf(ofDay.toNanoOfDay(), 9)
                            .stripTrailingZeros()
                            .scale()
                    <= digits;
            return fits ? DateTimeFormatter.ISO_LOCAL_TIME.format(ofDay) : null;
        }
        Instant instant = Values.onTimeLine(time);
        if (Fits.commonEra(instant) != null) {
            return null;
        }
        LocalDateTime utc = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        String clock = timeText(utc.toLocalTime(), digits);
        return time instanceof LocalDate ? time.toString() : clock == null ? null : utc.toLocalDate() + " " + clock;
    }
}
