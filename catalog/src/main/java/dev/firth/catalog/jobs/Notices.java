package dev.firth.catalog.jobs;

import dev.firth.catalog.store.Jdbc;
import dev.firth.formats.Json;
import dev.firth.formats.JsonFields;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The webhooks that runs owe. One is pending for as long as it has a time at which it is due. */
record Notices(Jdbc jdbc) {
    record Pending(
            long run,
            int attempts,
            Map<String, Long> counts,
            @Nullable String errorCode) {}

    void add(long run, Ending ending, long now) throws SQLException {
        Map<String, ?> error = ending.error();
        jdbc.change(
                "INSERT INTO firth_notices (run, body, status, attempts, due_at) VALUES (?, ?, 'pending', 0, ?)",
                run,
                Json.write(Json.object("counts", ending.counts(), "code", error == null ? null : error.get("code"))),
                now);
    }

    List<Pending> due(long now, int limit) throws SQLException {
        return jdbc.select(
                row -> {
                    JsonFields body = JsonFields.parse(row.getString(3));
                    Map<String, Long> counts = new TreeMap<>();
                    body.textsByName("counts").forEach((name, count) -> counts.put(name, Long.parseLong(count)));
                    return new Pending(row.getLong(1), row.getInt(2), counts, body.optionalText("code"));
                },
                "SELECT run, attempts, body FROM firth_notices WHERE due_at <= ? ORDER BY due_at LIMIT " + limit,
                now);
    }

    /** Counts an attempt, and keeps others from making one until a time. */
    void attempt(long run, long until) throws SQLException {
        jdbc.change("UPDATE firth_notices SET attempts = attempts + 1, due_at = ? WHERE run = ?", until, run);
    }

    /** {@code again} is when the next attempt is due, if there is to be one. A delivery is never taken back. */
    boolean note(long run, boolean delivered, @Nullable Long again, String detail) throws SQLException {
        return jdbc.change(
                "UPDATE firth_notices SET status = ?, due_at = ?, detail = ? WHERE run = ? AND status <> 'delivered'",
                delivered ? "delivered" : again == null ? "failed" : "pending",
                again,
                detail,
                run);
    }

    /** As the API shows it, or null if the run owes none. */
    @Nullable
    Map<String, @Nullable Object> describe(long run) throws SQLException {
        List<Map<String, @Nullable Object>> found = jdbc.select(
                row -> Json.object("status", row.getString(1), "attempts", row.getLong(2), "detail", row.getString(3)),
                "SELECT status, attempts, detail FROM firth_notices WHERE run = ?",
                run);
        return found.isEmpty() ? null : found.get(0);
    }
}
