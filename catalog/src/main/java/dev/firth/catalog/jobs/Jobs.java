package dev.firth.catalog.jobs;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.access.Audit;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.access.Vault;
import dev.firth.catalog.runner.Runner;
import dev.firth.catalog.store.Store;
import dev.firth.query.Name;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The jobs of one catalog. Any process may define and queue them, and one that serves also runs them. */
public final class Jobs implements AutoCloseable {
    private final JobDoor door;
    private final List<Consumer<Run>> listeners = new CopyOnWriteArrayList<>();
    private volatile @Nullable Scheduler scheduler;

    /**
     * What a server brings to its runs.
     *
     * @param server its name in the history
     * @param slots how many runs it takes at a time. With none it still queues them, and sends webhooks
     * @param timeout of a job that names none
     * @param lease how long it may be silent before its runs count as lost
     * @param interval how often it looks for the commits that start jobs
     * @param bugs is told of each failure that is Firth's own fault
     */
    public record Settings(
            Runner.Settings runner,
            String server,
            int slots,
            Duration timeout,
            Duration lease,
            Duration interval,
            Consumer<Throwable> bugs) {}

    /** The numbers of runs on all servers, and the jobs that have a result. */
    public record Statistics(long queued, long running, List<Standing> jobs) {}

    /** A job's newest run that has ended and was not cancelled, and when it last passed. */
    public record Standing(Run lastResult, @Nullable Instant passedAt) {}

    /** Work that may move runs on. */
    interface Steps<T> {
        T run(Transitions steps) throws SQLException;
    }

    public Jobs(Catalog catalog, Store store, Vault vault) {
        this.door = new JobDoor(catalog, store, vault);
    }

    /** Starts to schedule and to run, until this is closed. */
    public void serve(Settings settings) {
        Scheduler started = new Scheduler(this, settings);
        scheduler = started;
        started.start();
    }

    public JobCommands definitions(Principal principal) {
        return new JobCommands(this, principal);
    }

    public RunCommands runs(Principal principal) {
        return new RunCommands(this, principal);
    }

    /**
     * By table id, the last result of the mappings that read the table, of those that the principal sees. Where several
     * do, a problem comes before a pass, and else the newest.
     */
    public Map<String, Run> lastRunsByTable(Principal principal) {
        Set<String> readable = door.allReadable(principal);
        return door.read(entries -> {
            List<RunRows.Row> rows = new RunRows(entries.jdbc()).lastResults();
            Viewer viewer = Viewer.reading(entries, principal, readable);
            Map<String, Run> runs = new HashMap<>();
            for (RunRows.Row row : rows) {
                Run run = viewer.show(row);
                for (String table :
                        List.of(row.key().sides().left(), row.key().sides().right())) {
                    if (run != null && !table.isEmpty() && viewer.reads(table)) {
                        runs.merge(table, run, Jobs::moreTelling);
                    }
                }
            }
            return runs;
        });
    }

    public Statistics statistics() {
        return door.read(entries -> {
            Map<String, @Nullable Instant> passed = new HashMap<>();
            new JobRows(entries.jdbc()).all().forEach(job -> passed.put(job.id(), job.passedAt()));
            RunQueue queue = new RunQueue(entries.jdbc());
            return new Statistics(
                    queue.count(false),
                    queue.count(true),
                    new RunRows(entries.jdbc())
                            .lastResults().stream()
                                    .map(row -> new Standing(
                                            row.run(), passed.get(row.key().job())))
                                    .toList());
        });
    }

    /** The listener is told of each run that this process ends, once that is stored. */
    public void onEnded(Consumer<Run> listener) {
        listeners.add(listener);
    }

    /** Stops this server's runs, and puts those back in the queue that can write nothing twice. */
    @Override
    public void close() {
        Scheduler running = scheduler;
        scheduler = null;
        if (running != null) {
            running.close();
        }
    }

    JobDoor door() {
        return door;
    }

    Runner runner() {
        Scheduler running = scheduler;
        if (running == null) {
            throw new FirthException(ErrorCode.BUSY, "This process runs no jobs now", "Ask a server that is up");
        }
        return running.runner();
    }

    /** One write of the store, after which all who wait for it are told. */
    <T> T write(Steps<T> work) {
        List<Run> ended = new ArrayList<>();
        T result = door.write(entries -> {
            Transitions steps = new Transitions(entries, entries.now());
            T done = work.run(steps);
            ended.addAll(steps.ended());
            return done;
        });
        for (Run run : ended) {
            String action = "run " + run.id() + " of " + run.kind() + " " + Name.of(run.job()) + " ended";
            door.catalog()
                    .audit()
                    .change(new Audit.Event("", action, run.status().toString(), "local"));
            listeners.forEach(listener -> listener.accept(run));
        }
        Scheduler running = scheduler;
        if (running != null) {
            running.wake();
        }
        return result;
    }

    private static Run moreTelling(Run one, Run other) {
        return (one.isProblem() == other.isProblem() ? one.id() > other.id() : one.isProblem()) ? one : other;
    }
}
