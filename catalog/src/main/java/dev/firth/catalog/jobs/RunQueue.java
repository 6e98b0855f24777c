package dev.firth.catalog.jobs;

import dev.firth.catalog.store.Jdbc;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The runs that have not ended, and the leases on them. A unique index lets only one run of a job have a holder. */
record RunQueue(Jdbc jdbc) {
    /**
     * A run that waits, or has a holder.
     *
     * @param plain whether it has no parameters of its own, and so can stand in for an automatic run
     * @param retries how many retries came before it, and {@code losses} how many lost runs
     * @param repeatable of the work that its holder took
     */
    record Item(
            long run,
            String job,
            long dueAt,
            boolean plain,
            int retries,
            int losses,
            boolean cancelled,
            @Nullable String holder,
            long leaseUntil,
            boolean repeatable) {}

    /** When a run may start, and what came before it. */
    record Turn(long dueAt, int retries, int losses) {
        static Turn first(long now) {
            return new Turn(now, 0, 0);
        }
    }

    void add(long run, String job, boolean plain, Turn turn) throws SQLException {
        jdbc.change(
                "INSERT INTO firth_queue (run, job, due_at, plain, retries, losses, cancelled, harmless)"
                        + " VALUES (?, ?, ?, ?, ?, ?, 0, 0)",
                run,
                job,
                turn.dueAt,
                plain ? 1 : 0,
                turn.retries,
                turn.losses);
    }

    @Nullable
    Item find(long run) throws SQLException {
        return first(select("run = ?", run));
    }

    /** Null unless this holder still has it. */
    @Nullable
    Item held(long run, String holder) throws SQLException {
        return first(select("run = ? AND holder = ?", run, holder));
    }

    List<Item> of(String job) throws SQLException {
        return select("job = ?", job);
    }

    /** The longest due of those whose job is not running. */
    @Nullable
    Item next(long now) throws SQLException {
        return first(select(
                "due_at <= ? AND job NOT IN (SELECT job FROM firth_queue WHERE holder IS NOT NULL)"
                        + " ORDER BY due_at, run LIMIT 1",
                now));
    }

    List<Item> expired(long now) throws SQLException {
        return select("holder IS NOT NULL AND lease_until < ?", now);
    }

    long count(boolean running) throws SQLException {
        return jdbc.select(
                        row -> row.getLong(1),
                        "SELECT count(*) FROM firth_queue WHERE holder IS " + (running ? "NOT NULL" : "NULL"))
                .get(0);
    }

    void hold(long run, String holder, long until, boolean repeatable) throws SQLException {
        jdbc.change(
                "UPDATE firth_queue SET holder = ?, lease_until = ?, harmless = ? WHERE run = ?",
                holder,
                until,
                repeatable ? 1 : 0,
                run);
    }

    void renew(long run, long until) throws SQLException {
        jdbc.change("UPDATE firth_queue SET lease_until = ? WHERE run = ?", until, run);
    }

    void release(long run) throws SQLException {
        jdbc.change("UPDATE firth_queue SET holder = NULL, lease_until = NULL WHERE run = ?", run);
    }

    void askToCancel(long run) throws SQLException {
        jdbc.change("UPDATE firth_queue SET cancelled = 1 WHERE run = ?", run);
    }

    void remove(long run) throws SQLException {
        jdbc.change("DELETE FROM firth_queue WHERE run = ?", run);
    }

    private List<Item> select(String condition, Object... values) throws SQLException {
        return jdbc.select(
                row -> new Item(
                        row.getLong(1),
                        row.getString(2),
                        row.getLong(3),
                        row.getInt(4) != 0,
                        row.getInt(5),
                        row.getInt(6),
                        row.getInt(7) != 0,
                        row.getString(8),
                        row.getLong(9),
                        row.getInt(10) != 0),
                "SELECT run, job, due_at, plain, retries, losses, cancelled, holder, lease_until, harmless"
                        + " FROM firth_queue WHERE " + condition,
                values);
    }

    private static @Nullable Item first(List<Item> items) {
        return items.isEmpty() ? null : items.get(0);
    }
}
