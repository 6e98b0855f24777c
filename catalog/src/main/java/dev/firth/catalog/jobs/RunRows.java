package dev.firth.catalog.jobs;

import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.catalog.store.Jdbc;
import dev.firth.formats.Json;
import dev.firth.formats.JsonFields;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The store's history of runs. What is large is in a table apart, so that lists read little. */
record RunRows(Jdbc jdbc) {
    static final int KEPT = 1000;
    static final Duration KEPT_FOR = Duration.ofDays(90);

    private static final int LONGEST_SUMMARY = 500;
    private static final String SELECT = "SELECT r.id, e.name, r.kind, r.cause, r.attempt, r.status, r.queued_at,"
            + " r.started_at, r.ended_at, r.summary, r.job, r.left_id, r.right_id FROM ";
    private static final String NAMED = " JOIN firth_entries e ON e.id = r.job";

    /** What decides who sees a run: its job's id, and what the job read then. */
    record Key(long id, String job, Sides sides) {}

    record Row(Run run, Key key) {}

    /** How many runs of a job had these sides. */
    record Group(String job, Sides sides, long runs) {}

    record Details(
            @Nullable String requestedBy,
            Parameters parameters,
            @Nullable String server,
            @Nullable JsonFields progress,
            @Nullable JsonFields result,
            @Nullable JsonFields error) {}

    /** Why a run is queued. {@code slot} is the time that a schedule named. */
    record Request(
            Trigger trigger,
            @Nullable Long slot,
            int attempt,
            @Nullable String by,
            Parameters parameters) {
        static Request automatic(Trigger trigger, @Nullable Long slot) {
            return new Request(trigger, slot, 1, null, Parameters.NONE);
        }
    }

    /** Returns its id, or null if the slot has a run already. */
    @Nullable
    Long insert(Job job, Sides sides, Request request, long now) throws SQLException {
        jdbc.change("UPDATE firth_run_ids SET newest = newest + 1");
        long id = jdbc.select(row -> row.getLong(1), "SELECT newest FROM firth_run_ids")
                .get(0);
        boolean inserted = jdbc.change(
                "INSERT INTO firth_runs (id, job, kind, cause, slot, attempt, status, queued_at, left_id, right_id)"
                        + " VALUES (?, ?, ?, ?, ?, ?, 'queued', ?, ?, ?) ON CONFLICT (job, slot) DO NOTHING",
                id,
                job.id(),
                job.kind().toString(),
                request.trigger.toString(),
                request.slot,
                request.attempt,
                now,
                sides.left(),
                sides.right());
        if (!inserted) {
            return null;
        }
        jdbc.change(
                "INSERT INTO firth_run_details (run, requested_by, parameters) VALUES (?, ?, ?)",
                id,
                request.by,
                Json.write(request.parameters.stored()));
        return id;
    }

    void start(long id, Sides sides, String server, long now) throws SQLException {
        jdbc.change(
                "UPDATE firth_runs SET status = 'running', started_at = ?, left_id = ?, right_id = ? WHERE id = ?",
                now,
                sides.left(),
                sides.right(),
                id);
        jdbc.change("UPDATE firth_run_details SET server = ? WHERE run = ?", server, id);
    }

    void unstart(long id) throws SQLException {
        jdbc.change("UPDATE firth_runs SET status = 'queued', started_at = NULL WHERE id = ?", id);
        jdbc.change("UPDATE firth_run_details SET server = NULL, progress = NULL WHERE run = ?", id);
    }

    void progress(long id, Map<String, ?> progress) throws SQLException {
        jdbc.change("UPDATE firth_run_details SET progress = ? WHERE run = ?", Json.write(progress), id);
    }

    void end(long id, Ending ending, long now) throws SQLException {
        String line = ending.summary();
        jdbc.change(
                "UPDATE firth_runs SET status = ?, ended_at = ?, summary = ? WHERE id = ?",
                ending.status().toString(),
                now,
                line.substring(0, Math.min(line.length(), LONGEST_SUMMARY)).replaceAll("[\\p{Cntrl}\\p{Cs}]", " "),
                id);
        jdbc.change(
                "UPDATE firth_run_details SET result = ?, error = ? WHERE run = ?",
                ending.result() == null ? null : Json.write(ending.result()),
                ending.error() == null ? null : Json.write(ending.error()),
                id);
    }

    @Nullable
    Row find(long id) throws SQLException {
        List<Row> rows = withIds(List.of(id));
        return rows.isEmpty() ? null : rows.get(0);
    }

    /** Of a run that the same write has met. */
    Row get(long id) throws SQLException {
        return withIds(List.of(id)).get(0);
    }

    /** The newest first, if the ids are. */
    List<Row> withIds(List<Long> ids) throws SQLException {
        List<Row> rows = new ArrayList<>();
        for (int from = 0; from < ids.size(); from += KEPT) {
            List<Long> some = ids.subList(from, Math.min(ids.size(), from + KEPT));
            rows.addAll(jdbc.select(
                    RunRows::row,
                    SELECT + "firth_runs r" + NAMED + " WHERE r.id IN " + Jdbc.marks(some) + " ORDER BY r.id DESC",
                    some.toArray()));
        }
        return rows;
    }

    /** Each job's newest run that has ended and was not cancelled. SQLite keeps the order of a {@code CROSS JOIN}. */
    List<Row> lastResults() throws SQLException {
        return jdbc.select(
                RunRows::row,
                SELECT + "firth_jobs j CROSS JOIN firth_runs r CROSS JOIN firth_entries e"
                        + " WHERE r.id = j.last_result AND e.id = j.id");
    }

    @Nullable
    Details details(long id) throws SQLException {
        List<Details> found = jdbc.select(
                row -> new Details(
                        row.getString(1),
                        Parameters.stored(JsonFields.parse(row.getString(2))),
                        row.getString(3),
                        json(row.getString(4)),
                        json(row.getString(5)),
                        json(row.getString(6))),
                "SELECT requested_by, parameters, server, progress, result, error FROM firth_run_details WHERE run = ?",
                id);
        return found.isEmpty() ? null : found.get(0);
    }

    long count(RunFilter filter) throws SQLException {
        return jdbc.select(
                        row -> row.getLong(1),
                        "SELECT count(*) FROM firth_runs r WHERE " + filter.sql(),
                        filter.values().toArray())
                .get(0);
    }

    List<Group> groups(RunFilter filter) throws SQLException {
        return jdbc.select(
                row -> new Group(row.getString(1), new Sides(row.getString(2), row.getString(3)), row.getLong(4)),
                "SELECT r.job, r.left_id, r.right_id, count(*) FROM firth_runs r WHERE " + filter.sql()
                        + " GROUP BY r.job, r.left_id, r.right_id",
                filter.values().toArray());
    }

    /** The newest first. */
    List<Key> keys(RunFilter filter, long before, int limit) throws SQLException {
        List<Object> values = new ArrayList<>(filter.values());
        values.add(before);
        return jdbc.select(
                row -> new Key(row.getLong(1), row.getString(2), new Sides(row.getString(3), row.getString(4))),
                "SELECT r.id, r.job, r.left_id, r.right_id FROM firth_runs r WHERE " + filter.sql()
                        + " AND r.id < ? ORDER BY r.id DESC LIMIT " + limit,
                values.toArray());
    }

    /** Forgets a job's old runs, but not its last, its last result, or one whose webhook is still to be sent. */
    void prune(String job, long now) throws SQLException {
        List<Long> beyond = jdbc.select(
                row -> row.getLong(1),
                "SELECT id FROM firth_runs WHERE job = ? ORDER BY id DESC LIMIT 1 OFFSET " + KEPT,
                job);
        delete(
                "job = ? AND (id <= ? OR ended_at < ?) AND ended_at IS NOT NULL"
                        + " AND NOT EXISTS (SELECT 1 FROM firth_jobs j WHERE j.id = firth_runs.job"
                        + " AND firth_runs.id IN (j.last_run, j.last_result))"
                        + " AND NOT EXISTS (SELECT 1 FROM firth_notices n WHERE n.run = firth_runs.id"
                        + " AND n.due_at IS NOT NULL)",
                job,
                beyond.isEmpty() ? 0L : beyond.get(0),
                now - KEPT_FOR.toMillis());
    }

    void deleteAll(String job) throws SQLException {
        delete("job = ?", job);
    }

    static @Nullable Long optional(ResultSet row, int column) throws SQLException {
        long value = row.getLong(column);
        return row.wasNull() ? null : value;
    }

    static @Nullable Instant time(ResultSet row, int column) throws SQLException {
        Long millis = optional(row, column);
        return millis == null ? null : Instant.ofEpochMilli(millis);
    }

    private void delete(String condition, Object... values) throws SQLException {
        for (long id : jdbc.select(row -> row.getLong(1), "SELECT id FROM firth_runs WHERE " + condition, values)) {
            for (String table : List.of("firth_run_details", "firth_notices", "firth_queue")) {
                jdbc.change("DELETE FROM " + table + " WHERE run = ?", id);
            }
            jdbc.change("DELETE FROM firth_runs WHERE id = ?", id);
        }
    }

    private static @Nullable JsonFields json(@Nullable String stored) {
        return stored == null ? null : JsonFields.parse(stored);
    }

    private static Row row(ResultSet row) throws SQLException {
        Run run = new Run(
                row.getLong(1),
                row.getString(2),
                JobKind.parse(row.getString(3)),
                Trigger.parse(row.getString(4)),
                row.getInt(5),
                DisplayStatus.parse(row.getString(6)),
                Instant.ofEpochMilli(row.getLong(7)),
                time(row, 8),
                time(row, 9),
                row.getString(10));
        return new Row(run, new Key(run.id(), row.getString(11), new Sides(row.getString(12), row.getString(13))));
    }
}
