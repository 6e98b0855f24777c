package dev.firth.catalog.jobs;

import dev.firth.catalog.access.Principal;
import dev.firth.storage.FirthException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the tables whose commits start jobs. It loads each as the job would, so it needs no poll and no event, and
 * holds what it sees against the marks in the store. So commits coalesce, and none is missed while no server is up.
 */
final class CommitWatch {
    private static final int AT_ONCE = 16;

    private final Jobs jobs;
    private final Duration interval;
    private final Runnable freed;
    private final Chores looks;
    private final Set<String> looking = ConcurrentHashMap.newKeySet();

    private record Before(Job job, JobRows.Marks marks) {}

    CommitWatch(Jobs jobs, Jobs.Settings settings, Runnable freed) {
        this.jobs = jobs;
        this.interval = settings.interval();
        this.freed = freed;
        this.looks = new Chores("firth-commits", settings.bugs());
    }

    /** Half of them, so that one write takes many. */
    boolean hasRoom() {
        return looking.size() <= AT_ONCE / 2;
    }

    /** Takes some jobs that are due from the other servers, for one interval. */
    void take() {
        List<String> due = jobs.door().write(entries -> {
            long now = entries.now();
            JobRows rows = new JobRows(entries.jdbc());
            List<String> ids = rows.toWatch(now, AT_ONCE - looking.size());
            for (String id : ids) {
                rows.watchAt(id, now + interval.toMillis());
            }
            return ids;
        });
        for (String id : due) {
            if (looking.add(id)) {
                looks.start(() -> {
                    try {
                        look(id);
                    } finally {
                        looking.remove(id);
                        freed.run();
                    }
                });
            }
        }
    }

    void close() {
        looks.stop(Duration.ofSeconds(10));
    }

    void look(String id) {
        jobs.door()
                .read(entries -> {
                    JobRows.Marks marks = new JobRows(entries.jdbc()).marks(id);
                    return Optional.ofNullable(Job.find(entries, id)).map(job -> new Before(job, marks));
                })
                .ifPresent(this::look);
    }

    private void look(Before before) {
        Job job = before.job;
        Map<String, String> seen = new TreeMap<>(before.marks.tables());
        FirthException refusal = null;
        String failure = null;
        for (String table : job.spec().onCommit()) {
            try {
                Principal owner = jobs.door()
                        .read(entries -> Job.owner(entries, job.saved().owner()));
                seen.put(table, jobs.door().mark(owner, table));
            } catch (FirthException e) {
                // An outage passes, and the commits are still there then.
                refusal = e.code().retryable() ? refusal : e;
                failure = refusal == null
                        ? before.marks.failure()
                        : refusal.code().name();
            }
        }
        JobRows.Marks after = new JobRows.Marks(seen, failure);
        if (!after.equals(before.marks)) {
            note(before, after, refusal);
        }
    }

    /** Unless the job or its marks have changed meanwhile, since this look may then be the older one. */
    private void note(Before before, JobRows.Marks after, @Nullable FirthException refusal) {
        Job job = before.job;
        jobs.write(steps -> {
            JobRows rows = new JobRows(steps.entries().jdbc());
            if (!job.spec().watches()
                    || !job.saved().equals(steps.entries().withId(job.id()))
                    || !rows.marks(job.id()).equals(before.marks)) {
                return false;
            }
            rows.mark(job.id(), after);
            if (refusal != null && !refusal.code().name().equals(before.marks.failure())) {
                steps.blind(job, Trigger.COMMIT, refusal);
            }
            if (!after.tables().equals(before.marks.tables())) {
                steps.trigger(job, RunRows.Request.automatic(Trigger.COMMIT, null));
            }
            return true;
        });
    }
}
