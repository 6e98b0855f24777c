package dev.firth.catalog.jobs;

import dev.firth.catalog.runner.Runner;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** One server's loop over what is due in the store. No server leads. An idle one only reads. */
final class Scheduler {
    /** How soon a server sees what another process has queued. */
    private static final Duration TICK = Duration.ofMillis(500);

    private final Jobs jobs;
    private final Runner runner;
    private final Chores loop;
    private final Workers workers;
    private final CommitWatch commits;
    private final Notifier notifier;
    private final Semaphore wakes = new Semaphore(0);
    private volatile boolean closed;

    private record Due(boolean slots, boolean losses, boolean runs, boolean looks, boolean notices) {}

    Scheduler(Jobs jobs, Jobs.Settings settings) {
        this.jobs = jobs;
        this.runner = new Runner(jobs.door().catalog(), settings.runner());
        this.loop = new Chores("firth-scheduler", settings.bugs());
        this.workers = new Workers(jobs, runner, settings, this::wake);
        this.commits = new CommitWatch(jobs, settings, this::wake);
        this.notifier = new Notifier(jobs.door(), settings.bugs(), this::wake);
    }

    Runner runner() {
        return runner;
    }

    void start() {
        loop.start(() -> {
            while (!closed) {
                loop.attempt(this::tick);
                try {
                    if (wakes.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
                        wakes.drainPermits();
                    }
                } catch (InterruptedException e) {
                    return;
                }
            }
        });
    }

    void wake() {
        wakes.release();
    }

    void close() {
        closed = true;
        wake();
        loop.stop(Duration.ofSeconds(20));
        workers.close();
        commits.close();
        notifier.close();
        runner.close();
    }

    private void tick() {
        Due due = jobs.door().read(entries -> {
            long now = entries.now();
            JobRows rows = new JobRows(entries.jdbc());
            RunQueue queue = new RunQueue(entries.jdbc());
            return new Due(
                    !rows.due(now).isEmpty(),
                    !queue.expired(now).isEmpty(),
                    workers.hasRoom() && queue.next(now) != null,
                    commits.hasRoom() && !rows.toWatch(now, 1).isEmpty(),
                    notifier.hasRoom()
                            && !new Notices(entries.jdbc()).due(now, 1).isEmpty());
        });
        when(due.losses, () -> jobs.write(Transitions::reap));
        when(due.slots, () -> jobs.write(Transitions::fireSchedules));
        when(due.runs, workers::take);
        when(due.looks, commits::take);
        when(due.notices, notifier::take);
    }

    private void when(boolean due, Runnable step) {
        if (due && !closed) {
            loop.attempt(step);
        }
    }
}
