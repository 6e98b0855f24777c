package dev.firth.catalog.jobs;

import dev.firth.catalog.store.Jdbc;
import dev.firth.formats.Json;
import dev.firth.formats.JsonFields;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the store has about each job that changes as it runs. Its entry changes only with its definition. */
record JobRows(Jdbc jdbc) {
    private static final int BATCH = 200;

    /** {@code sides} are as of its last change or run. */
    record Row(
            String id,
            Sides sides,
            @Nullable Instant nextAt,
            @Nullable Long lastRun,
            @Nullable Long lastResult,
            @Nullable Instant passedAt) {}

    /**
     * What was last seen of the tables whose commits start a job.
     *
     * @param failure the code of the refusal that the last look met, if it met one
     */
    record Marks(Map<String, String> tables, @Nullable String failure) {
        static final Marks NONE = new Marks(Map.of(), null);
    }

    void insert(String id) throws SQLException {
        jdbc.change("INSERT INTO firth_jobs (id, marks, left_id, right_id) VALUES (?, '{}', '', '')", id);
    }

    void delete(String id) throws SQLException {
        jdbc.change("DELETE FROM firth_jobs WHERE id = ?", id);
        jdbc.change("DELETE FROM firth_job_states WHERE job = ?", id);
    }

    List<Row> all() throws SQLException {
        return select("1 = 1");
    }

    @Nullable
    Row find(String id) throws SQLException {
        List<Row> rows = select("id = ?", id);
        return rows.isEmpty() ? null : rows.get(0);
    }

    /** Some of those whose slot has come. */
    List<Row> due(long now) throws SQLException {
        return select("next_at <= ? ORDER BY next_at LIMIT " + BATCH, now);
    }

    void schedule(String id, @Nullable Long slot) throws SQLException {
        jdbc.change("UPDATE firth_jobs SET next_at = ? WHERE id = ?", slot, id);
    }

    void sides(String id, Sides sides) throws SQLException {
        jdbc.change("UPDATE firth_jobs SET left_id = ?, right_id = ? WHERE id = ?", sides.left(), sides.right(), id);
    }

    /** The ids of some jobs whose tables are due for a look. */
    List<String> toWatch(long now, int limit) throws SQLException {
        return jdbc.select(
                row -> row.getString(1),
                "SELECT id FROM firth_jobs WHERE watch_at <= ? ORDER BY watch_at LIMIT " + limit,
                now);
    }

    void watchAt(String id, @Nullable Long time) throws SQLException {
        jdbc.change("UPDATE firth_jobs SET watch_at = ? WHERE id = ?", time, id);
    }

    Marks marks(String id) throws SQLException {
        List<JsonFields> found =
                jdbc.select(row -> JsonFields.parse(row.getString(1)), "SELECT marks FROM firth_jobs WHERE id = ?", id);
        return found.isEmpty()
                ? Marks.NONE
                : new Marks(found.get(0).textsByName("tables"), found.get(0).optionalText("failure"));
    }

    void mark(String id, Marks marks) throws SQLException {
        jdbc.change(
                "UPDATE firth_jobs SET marks = ? WHERE id = ?",
                Json.write(Json.object("tables", marks.tables, "failure", marks.failure)),
                id);
    }

    void queued(String id, long run) throws SQLException {
        jdbc.change("UPDATE firth_jobs SET last_run = ? WHERE id = ?", run, id);
    }

    void ended(String id, long run, boolean passed, long now) throws SQLException {
        jdbc.change("UPDATE firth_jobs SET last_result = ? WHERE id = ?", run, id);
        if (passed) {
            jdbc.change("UPDATE firth_jobs SET passed_at = ? WHERE id = ?", now, id);
        }
    }

    /** An incremental mapping's, unless it is that of other work. */
    byte @Nullable [] state(String id, String work) throws SQLException {
        List<String> found = jdbc.select(
                row -> row.getString(1), "SELECT state FROM firth_job_states WHERE job = ? AND work = ?", id, work);
        return found.isEmpty() ? null : Base64.getDecoder().decode(found.get(0));
    }

    void keepState(String id, String work, byte[] state) throws SQLException {
        jdbc.change("DELETE FROM firth_job_states WHERE job = ?", id);
        jdbc.change(
                "INSERT INTO firth_job_states VALUES (?, ?, ?)",
                id,
                work,
                Base64.getEncoder().encodeToString(state));
    }

    private List<Row> select(String condition, Object... values) throws SQLException {
        return jdbc.select(
                row -> new Row(
                        row.getString(1),
                        new Sides(row.getString(2), row.getString(3)),
                        RunRows.time(row, 4),
                        RunRows.optional(row, 5),
                        RunRows.optional(row, 6),
                        RunRows.time(row, 7)),
                "SELECT id, left_id, right_id, next_at, last_run, last_result, passed_at FROM firth_jobs WHERE "
                        + condition,
                values);
    }
}
