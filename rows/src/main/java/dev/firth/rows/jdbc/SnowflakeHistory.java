package dev.firth.rows.jdbc;

import dev.firth.rows.Pin;
import dev.firth.storage.FirthException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Snowflake table at one time on Snowflake's clock.
 *
 * @param before the table's identity and last commit from before the clock was read. Stored as the mark, it is never
 *     newer than the rows that were compared. Null where it says nothing of the pin
 * @param after the same from after the clock was read, so that it shows every commit which the pin holds
 */
record SnowflakeHistory(
        Instant time, @Nullable String before, @Nullable String after, List<String> warnings) implements History {
    private static final Pattern ZONED = Pattern.compile("(\\S+)[T ]([\\d:.]+) ?(Z|[+-]\\d\\d(?::?\\d\\d)?)");

    /**
     * Takes the pin.
     *
     * @param identity what tells this table from another of its name; null if its last commit cannot be trusted
     */
    static SnowflakeHistory take(
            Session session, String table, @Nullable String identity, @Nullable String at, List<String> warnings)
            throws SQLException {
        if (at != null) {
            Instant asked = parse(at);
            Instant now = clock(session);
            if (asked.isAfter(now)) {
                throw DatabaseErrors.badPin(at, "Snowflake's clock is at " + now, "Give a time that has passed");
            }
            return new SnowflakeHistory(asked, null, null, warnings);
        }
        BigDecimal before = identity == null ? null : lastCommit(session, table);
        Instant now = clock(session);
        BigDecimal after = before == null ? null : lastCommit(session, table);
        // Commits are stamped by other machines. One that seems to lie ahead of the clock may be missing at the pin.
        if (before == null || after == null || before.compareTo(BigDecimal.valueOf(now.toEpochMilli(), -6)) > 0) {
            return new SnowflakeHistory(now, null, null, warnings);
        }
        return new SnowflakeHistory(now, identity + " " + before, identity + " " + after, warnings);
    }

    private static Instant clock(Session session) throws SQLException {
        return Instant.ofEpochMilli(
                Long.parseLong(session.text("SELECT DATE_PART('epoch_millisecond', CURRENT_TIMESTAMP())")));
    }

    /** Null if Snowflake does not tell, which costs only the watermark. */
    private static @Nullable BigDecimal lastCommit(Session session, String table) {
        try {
            String token = session.text(
                    "SELECT SYSTEM$LAST_CHANGE_COMMIT_TIME(" + SnowflakeDialect.SYNTAX.literal(table) + ")");
            return token.matches("[1-9]\\d*") ? new BigDecimal(token) : null;
        } catch (SQLException refused) {
            return null;
        }
    }

    private static Instant parse(String at) {
        Matcher parts = ZONED.matcher(at.strip());
        try {
            if (parts.matches()) {
                Instant time = LocalDateTime.parse(parts.group(1) + "T" + parts.group(2))
                        .toInstant(ZoneOffset.of(parts.group(3)));
                if (ConditionSql.timeText(time, 3) != null) {
                    return time;
                }
            }
        } catch (DateTimeException e) {
            throw badTime(at);
        }
        throw badTime(at);
    }

    private static FirthException badTime(String at) {
        return DatabaseErrors.badPin(
                at,
                "Snowflake is pinned by a time with a zone, to the millisecond at most",
                "Write it as 2026-01-31T12:00:00.000Z");
    }

    /** What follows {@code AT} or {@code END}. */
    static String point(Instant time) {
        return "(TIMESTAMP => '" + ConditionSql.timeText(time, 3) + " +00:00'::TIMESTAMP_TZ)";
    }

    @Override
    public Pin pin() {
        return new Pin("timestamp", time.toString());
    }

    @Override
    public @Nullable String mark() {
        return before;
    }

    @Override
    public boolean isUnchangedSince(String mark) {
        return mark.equals(after);
    }
}
