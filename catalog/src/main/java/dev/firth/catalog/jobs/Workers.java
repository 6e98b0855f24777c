package dev.firth.catalog.jobs;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.catalog.runner.Execution;
import dev.firth.catalog.runner.Outcome;
import dev.firth.catalog.runner.Progress;
import dev.firth.catalog.runner.Runner;
import dev.firth.catalog.runner.Task;
import dev.firth.storage.FirthException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The runs that this server holds: it starts them, keeps their leases, and stores how they end. */
final class Workers {
    private static final Duration BEAT = Duration.ofSeconds(1);
    private static final Duration WATCH = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    private final Jobs jobs;
    private final Runner runner;
    private final Jobs.Settings settings;
    private final Runnable freed;
    private final Chores runs;
    private final Chores keepers;
    private final Set<Held> held = ConcurrentHashMap.newKeySet();
    private volatile boolean closing;

    /** One run, and how long this server may still believe that it is its own. */
    private static final class Held {
        final Transitions.Claim claim;
        volatile long sureUntilNanos;
        volatile @Nullable Progress progress;
        private @Nullable Execution execution;
        private boolean stopped;
        private boolean abandoned;

        Held(Transitions.Claim claim, long sureUntilNanos) {
            this.claim = claim;
            this.sureUntilNanos = sureUntilNanos;
        }

        synchronized void attach(Execution started) {
            execution = started;
            if (abandoned) {
                started.kill();
            } else if (stopped) {
                started.cancel();
            }
        }

        synchronized void stop() {
            if (!stopped && execution != null) {
                execution.cancel();
            }
            stopped = true;
        }

        synchronized void abandon() {
            if (!abandoned && execution != null) {
                execution.kill();
            }
            abandoned = true;
        }

        /** Once it is not, it never is again. */
        synchronized boolean isOurs() {
            if (System.nanoTime() - sureUntilNanos > 0) {
                abandon();
            }
            return !abandoned;
        }
    }

    /** {@code freed} is told when a slot is. */
    Workers(Jobs jobs, Runner runner, Jobs.Settings settings, Runnable freed) {
        this.jobs = jobs;
        this.runner = runner;
        this.settings = settings;
        this.freed = freed;
        this.runs = new Chores("firth-run", settings.bugs());
        this.keepers = new Chores("firth-lease", settings.bugs());
        keepers.repeat(Collections.min(List.of(BEAT, settings.lease().dividedBy(5))), this::renew);
        // Apart from the renewals, which may hang on the store.
        keepers.repeat(WATCH, () -> held.forEach(Held::isOurs));
    }

    boolean hasRoom() {
        return held.size() < settings.slots();
    }

    /** Starts the run whose turn it is, unless another server was faster. */
    void take() {
        long sureUntil = sureUntil();
        jobs.write(steps -> Optional.ofNullable(steps.claim(settings.server(), settings.lease())))
                .ifPresent(claim -> {
                    Held run = new Held(claim, sureUntil);
                    held.add(run);
                    runs.start(() -> {
                        try {
                            run(run);
                        } finally {
                            held.remove(run);
                            freed.run();
                        }
                    });
                });
    }

    void close() {
        closing = true;
        held.forEach(Held::stop);
        runs.stop(PATIENCE);
        held.forEach(Held::abandon);
        keepers.stop(Duration.ZERO);
    }

    private void run(Held run) {
        Outcome outcome;
        try {
            if (!run.isOurs()) {
                return;
            }
            Execution execution = start(run);
            run.attach(execution);
            outcome = execution.await();
        } catch (RuntimeException e) {
            finish(run, Ending.refused(FirthException.of(e)), null);
            throw e;
        }
        // A terminal's signal reaches the child too, which may then fail before it is asked to stop.
        boolean cutOff = closing && outcome.status() == DisplayStatus.ERROR && run.claim.repeatable();
        finish(run, cutOff ? Ending.cancelled("Cancelled") : Ending.of(outcome), outcome.state());
    }

    private Execution start(Held run) {
        Transitions.Claim claim = run.claim;
        Job job = claim.job();
        Principal owner =
                jobs.door().read(entries -> Job.owner(entries, job.saved().owner()));
        Task task;
        if (job.spec().work() instanceof Work.Pipeline pipeline) {
            owner.requireAdministrator("own a pipeline");
            task = pipeline.task(job.name(), claim.parameters(), jobs.door());
        } else {
            task = ((Work.Mapping) job.spec().work())
                    .task(jobs.door()
                            .read(entries ->
                                    Optional.ofNullable(new JobRows(entries.jdbc()).state(job.id(), claim.work())))
                            .orElse(null));
        }
        Long seconds = job.spec().timeoutSeconds();
        return runner.start(
                task,
                owner,
                seconds == null ? settings.timeout() : Duration.ofSeconds(seconds),
                progress -> run.progress = progress);
    }

    /** Tries for as long as the lease lasts. After that the run is lost, and whoever notices says so. */
    private void finish(Held run, Ending ending, byte @Nullable [] state) {
        Runnable write = () -> jobs.write(steps -> {
            Progress last = run.progress;
            return steps.finish(run.claim, ending, last == null ? null : last.fields(), state);
        });
        for (boolean wanted = run.isOurs(); wanted; ) {
            try {
                write.run();
                return;
            } catch (FirthException storeIsAway) {
                wanted = Chores.sleep(BEAT) && run.isOurs();
            }
        }
    }

    private void renew() {
        List<Held> ours = held.stream().filter(Held::isOurs).toList();
        if (ours.isEmpty()) {
            return;
        }
        long sureUntil = sureUntil();
        jobs.door().write(entries -> {
            long until = entries.now() + settings.lease().toMillis();
            RunQueue queue = new RunQueue(entries.jdbc());
            for (Held run : ours) {
                RunQueue.Item item = queue.held(run.claim.run(), run.claim.holder());
                Progress progress = run.progress;
                if (item == null) {
                    run.abandon();
                    continue;
                } else if (item.cancelled()) {
                    run.stop();
                }
                queue.renew(item.run(), until);
                if (progress != null) {
                    new RunRows(entries.jdbc()).progress(item.run(), progress.fields());
                }
            }
            return true;
        });
        ours.stream().filter(Held::isOurs).forEach(run -> run.sureUntilNanos = sureUntil);
    }

    /** Counted from before the write that takes the lease, and short of its end by time enough to kill a child. */
    private long sureUntil() {
        return System.nanoTime() + settings.lease().toNanos() / 10 * 9;
    }
}
