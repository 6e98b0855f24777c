package dev.firth.rows.jdbc;

import static java.util.Objects.requireNonNull;

import dev.firth.formats.Fingerprint;
import dev.firth.formats.Json;
import dev.firth.rows.Changing;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The net changes of a table, by Snowflake's {@code CHANGES}. An interval leaves out the commits at its start and has
 * those at its end, as a pin has. So when each run starts at the last one's pin, none is missed or repeated.
 *
 * @param facts what {@code SHOW TABLES} says, or null for a view or a query
 * @param history null where there is no pin
 */
record SnowflakeChanges(
        String table,
        @Nullable Map<String, String> facts,
        @Nullable SnowflakeHistory history) {
    private static final long VERSION = 1;

    String position() {
        return Json.write(Json.object(
                "version", VERSION, "table", identity(), "time", pinned().time().toString()));
    }

    /** The clause for each kind of change since a position, with those that take a row away first. */
    Map<Changing.Kind, String> since(String position) {
        SnowflakeHistory end = pinned();
        Instant start = start(position);
        if (start.isAfter(end.time())) {
            throw SnowflakeErrors.noChanges(
                    table, "the last run read it at " + start + ", after this pin", "Pin a later time, or none");
        }
        Map<Changing.Kind, String> kinds = new LinkedHashMap<>();
        if (start.isBefore(end.time())) {
            String all = "(SELECT * FROM " + table + " CHANGES(INFORMATION => DEFAULT) AT"
                    + SnowflakeHistory.point(start) + " END" + SnowflakeHistory.point(end.time())
                    + " WHERE METADATA$ACTION = ";
            kinds.put(Changing.Kind.DELETE, all + "'DELETE' AND NOT METADATA$ISUPDATE)");
            kinds.put(Changing.Kind.UPDATE_PREIMAGE, all + "'DELETE' AND METADATA$ISUPDATE)");
            kinds.put(Changing.Kind.UPDATE_POSTIMAGE, all + "'INSERT' AND METADATA$ISUPDATE)");
            kinds.put(Changing.Kind.INSERT, all + "'INSERT' AND NOT METADATA$ISUPDATE)");
        }
        return kinds;
    }

    /** A failed read of changes, by its cause. */
    FirthException explain(FirthException failure) {
        if (Objects.toString(failure.getMessage(), "").contains("Change tracking is not enabled")) {
            return SnowflakeErrors.changesLost(table, "its change tracking was off for a time since the last run");
        }
        return failure.code() == ErrorCode.PIN_UNAVAILABLE
                ? SnowflakeErrors.changesLost(
                        table, "the last run is older than its DATA_RETENTION_TIME_IN_DAYS, or it was replaced")
                : failure;
    }

    private Instant start(String position) {
        try {
            Map<?, ?> stored = Json.parseObject(position);
            if (stored.get("version") instanceof Long version && version > VERSION) {
                throw SnowflakeErrors.newer("The cursor", version);
            } else if (identity().equals(stored.get("table"))) {
                return Instant.parse(String.valueOf(stored.get("time")));
            }
        } catch (IOException | DateTimeException e) {
            throw SnowflakeErrors.changesLost(table, "the cursor is not one of Snowflake");
        }
        throw SnowflakeErrors.changesLost(
                table, "it was replaced since the last run, or the cursor is of another table");
    }

    private String identity() {
        pinned();
        return Fingerprint.of(table + " " + requireNonNull(facts).get("created_on"));
    }

    /** A first run is refused too, since the changes that follow it would be lost. */
    private SnowflakeHistory pinned() {
        if (facts == null || history == null) {
            throw SnowflakeErrors.noChanges(
                    table,
                    "it is no table with time travel",
                    "Give --watermark COLUMN, or copy a table whose DATA_RETENTION_TIME_IN_DAYS is at least 1");
        } else if ("OFF".equals(facts.get("change_tracking"))) {
            throw SnowflakeErrors.noChanges(
                    table,
                    "its change tracking is off",
                    "Run ALTER TABLE " + table + " SET CHANGE_TRACKING = TRUE, or give --watermark COLUMN");
        }
        return history;
    }
}
