package dev.firth.catalog.jobs;

import dev.firth.catalog.access.Vault;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The steps of a run's life, within one write of the store. Writes take turns, so what a step reads stands still. */
final class Transitions {
    private static final int MOST_QUEUED = 100;

    /** So that a job which brings down its server does not bring down each in turn, for ever. */
    private static final int MOST_LOSSES = 3;

    private static final Set<DisplayStatus> RETRIED =
            Set.of(DisplayStatus.ERROR, DisplayStatus.TIMED_OUT, DisplayStatus.NOT_READY);
    private static final Set<DisplayStatus> UNPROVEN = Set.of(DisplayStatus.REDUCED_FIDELITY, DisplayStatus.NOT_READY);
    private static final String LOOK_FIRST = "It may have written rows, so it is not run again. Check its sinks first";

    private final JobEntries entries;
    private final long now;
    private final JobRows jobs;
    private final RunRows runs;
    private final RunQueue queue;
    private final List<Run> ended = new ArrayList<>();

    /**
     * A run that a server has taken, with the job as it was then.
     *
     * @param work a digest of all that its incremental state is good for
     * @param repeatable whether it is sure to write nothing twice, if it is cut off and starts again
     */
    record Claim(long run, String holder, Job job, Parameters parameters, String work, boolean repeatable) {}

    Transitions(JobEntries entries, long now) {
        this.entries = entries;
        this.now = now;
        this.jobs = new JobRows(entries.jdbc());
        this.runs = new RunRows(entries.jdbc());
        this.queue = new RunQueue(entries.jdbc());
    }

    JobEntries entries() {
        return entries;
    }

    long now() {
        return now;
    }

    /** The runs that these steps have ended. */
    List<Run> ended() {
        return ended;
    }

    /** Queues a run that someone asked for, and returns its id. */
    long request(Job job, RunRows.Request request) throws SQLException {
        if (queue.of(job.id()).size() >= MOST_QUEUED) {
            throw new FirthException(
                    ErrorCode.LIMIT_EXCEEDED,
                    job + " has " + MOST_QUEUED + " runs that have not ended",
                    "Wait for them, or cancel some");
        }
        return Objects.requireNonNull(enqueue(job, request, RunQueue.Turn.first(now)));
    }

    /** Queues one run for each job whose slot has come, however many of its slots have passed. Returns how many jobs. */
    int fireSchedules() throws SQLException {
        List<JobRows.Row> due = jobs.due(now);
        for (JobRows.Row row : due) {
            Job job = Job.withId(entries, row.id());
            long slot = Objects.requireNonNull(row.nextAt()).toEpochMilli();
            trigger(job, RunRows.Request.automatic(Trigger.SCHEDULE, slot));
            jobs.schedule(job.id(), nextSlot(job));
        }
        return due.size();
    }

    /** Queues an automatic run, unless one that is due and has not started will do the same work. */
    void trigger(Job job, RunRows.Request request) throws SQLException {
        if (!isCovered(job, now)) {
            enqueue(job, request, RunQueue.Turn.first(now));
        }
    }

    /** Records, as a run, that a trigger of a job cannot work. */
    void blind(Job job, Trigger trigger, FirthException cause) throws SQLException {
        RunRows.Request request = RunRows.Request.automatic(trigger, null);
        // The message names a table that need be neither side.
        long id = Objects.requireNonNull(runs.insert(job, new Sides("", ""), request, now));
        jobs.queued(job.id(), id);
        end(job, id, Ending.refused(cause));
    }

    /** Takes the run whose turn it is, or returns null. */
    @Nullable
    Claim claim(String server, Duration lease) throws SQLException {
        RunQueue.Item item = queue.next(now);
        if (item == null) {
            return null;
        }
        Job job = Job.withId(entries, item.job());
        Work work = job.spec().work();
        Sides sides = Sides.of(entries, work);
        String holder = UUID.randomUUID().toString();
        // A run's own parameters may choose another mode than the saved ones.
        boolean repeatable = work.repeatable() && item.plain();
        queue.hold(item.run(), holder, now + lease.toMillis(), repeatable);
        runs.start(item.run(), sides, server, now);
        jobs.sides(job.id(), sides);
        String digest = Vault.digest(Json.write(List.of(work.stored(), sides.left(), sides.right())));
        return new Claim(item.run(), holder, job, parameters(item.run()), digest, repeatable);
    }

    /**
     * Records how a run ended, unless its lease was lost. A run that was stopped though nobody cancelled it goes back
     * in the queue if that is safe.
     *
     * @param state an incremental mapping's new one
     */
    boolean finish(Claim claim, Ending ending, @Nullable Map<String, ?> progress, byte @Nullable [] state)
            throws SQLException {
        RunQueue.Item item = queue.held(claim.run, claim.holder);
        if (item == null) {
            return false;
        }
        Job job = Job.withId(entries, item.job());
        boolean stopped = ending.status() == DisplayStatus.CANCELLED && !item.cancelled();
        if (stopped && (item.repeatable() || ending.retryable())) {
            queue.release(item.run());
            runs.unstart(item.run());
            return true;
        } else if (state != null && !UNPROVEN.contains(ending.status())) {
            jobs.keepState(job.id(), claim.work, state);
        }
        if (progress != null) {
            runs.progress(item.run(), progress);
        }
        end(job, item.run(), stopped ? Ending.lost("Its server stopped it", LOOK_FIRST, ending.result()) : ending);
        boolean mayRepeat = ending.retryable() && !item.cancelled();
        if (mayRepeat && ending.status() == DisplayStatus.LOST && item.losses() < MOST_LOSSES) {
            again(job, item, new RunQueue.Turn(now, item.retries(), item.losses() + 1));
        } else if (mayRepeat
                && RETRIED.contains(ending.status())
                && item.retries() < job.spec().retries()) {
            long due = now + job.spec().retryIntervalSeconds() * 1000;
            again(job, item, new RunQueue.Turn(due, item.retries() + 1, item.losses()));
        }
        return true;
    }

    /** Ends the runs whose leases have run out, and queues those again that can write nothing twice. */
    int reap() throws SQLException {
        List<RunQueue.Item> expired = queue.expired(now);
        for (RunQueue.Item item : expired) {
            Job job = Job.withId(entries, item.job());
            boolean repeats = item.repeatable() && !item.cancelled() && item.losses() < MOST_LOSSES;
            String hint = repeats
                    ? "It is run again"
                    : item.repeatable() ? "See what ended the server, then run the job again" : LOOK_FIRST;
            end(job, item.run(), Ending.lost("Its server stopped answering", hint, null));
            if (repeats) {
                again(job, item, new RunQueue.Turn(now, item.retries(), item.losses() + 1));
            }
        }
        return expired.size();
    }

    /** Ends a run that waits, or asks its holder to. */
    void cancel(long run, String by) throws SQLException {
        RunQueue.Item item = queue.find(run);
        if (item != null && item.holder() == null) {
            end(Job.withId(entries, item.job()), run, Ending.cancelled("Cancelled by " + by + " before it started"));
        } else if (item != null) {
            queue.askToCancel(run);
        }
    }

    Parameters parameters(long run) throws SQLException {
        return Objects.requireNonNull(runs.details(run)).parameters();
    }

    /** One job's schedule that this server cannot follow, as in a zone that its JDK lacks, must not stop the others. */
    private @Nullable Long nextSlot(Job job) throws SQLException {
        try {
            return job.spec().slotAfter(now);
        } catch (FirthException e) {
            blind(job, Trigger.SCHEDULE, e);
            return now + Duration.ofHours(1).toMillis();
        }
    }

    private void again(Job job, RunQueue.Item before, RunQueue.Turn turn) throws SQLException {
        if (!before.plain() || !isCovered(job, turn.dueAt())) {
            int attempt = runs.get(before.run()).run().attempt() + 1;
            enqueue(job, new RunRows.Request(Trigger.RETRY, null, attempt, null, parameters(before.run())), turn);
        }
    }

    private boolean isCovered(Job job, long by) throws SQLException {
        return queue.of(job.id()).stream()
                .anyMatch(item -> item.holder() == null && item.plain() && item.dueAt() <= by);
    }

    private @Nullable Long enqueue(Job job, RunRows.Request request, RunQueue.Turn turn) throws SQLException {
        Long id = runs.insert(job, Sides.of(entries, job.spec().work()), request, now);
        if (id != null) {
            queue.add(id, job.id(), request.parameters().isEmpty(), turn);
            jobs.queued(job.id(), id);
        }
        return id;
    }

    private void end(Job job, long run, Ending ending) throws SQLException {
        queue.remove(run);
        runs.end(run, ending, now);
        if (ending.status() != DisplayStatus.CANCELLED) {
            jobs.ended(job.id(), run, ending.status().passed(), now);
        }
        if (Run.isProblem(ending.status()) && job.spec().webhook() != null) {
            new Notices(entries.jdbc()).add(run, ending, now);
        }
        ended.add(runs.get(run).run());
        runs.prune(job.id(), now);
    }
}
