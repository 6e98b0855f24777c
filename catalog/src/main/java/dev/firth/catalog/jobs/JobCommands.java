package dev.firth.catalog.jobs;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.jobs.JobEntries.Power;
import dev.firth.catalog.runner.Check;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.catalog.runner.Task;
import dev.firth.formats.JsonFields;
import dev.firth.query.Name;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one principal may do with definitions. Names are exact, and fields and replies are those of the API. */
public final class JobCommands {
    private final Jobs jobs;
    private final JobDoor door;
    private final Principal principal;
    private final Drafts drafts;

    JobCommands(Jobs jobs, Principal principal) {
        this.jobs = jobs;
        this.door = jobs.door();
        this.principal = principal;
        this.drafts = new Drafts(door, principal);
    }

    /**
     * Those that the principal sees, by name, from the first whose name follows {@code after}. If statuses are given, a
     * job's last run must have one of them.
     */
    public Page<Map<String, @Nullable Object>> list(
            JobKind kind, Predicate<String> named, Collection<DisplayStatus> statuses, String after, int limit) {
        return door.read(entries -> new JobListing(entries, principal).page(kind, named, statuses, after, limit));
    }

    public boolean exists(JobKind kind, String name) {
        return door.read(entries -> new JobListing(entries, principal).find(kind, name) != null);
    }

    public Map<String, @Nullable Object> describe(JobKind kind, String name) {
        return door.read(entries -> new JobListing(entries, principal).describe(kind, name));
    }

    public Map<String, @Nullable Object> create(JobKind kind, Map<String, ?> fields) {
        return save(kind, drafts.draft(kind, new JsonFields(fields), null), null);
    }

    /** A field that is left out gets its default, but for the name and the owner. History and grants stay. */
    public Map<String, @Nullable Object> replace(JobKind kind, String name, Map<String, ?> fields) {
        Job old = require(kind, name, Power.EDIT);
        return save(kind, drafts.draft(kind, new JsonFields(fields), old), old);
    }

    /** Sets only these fields. Null gives one its default. */
    public Map<String, @Nullable Object> change(JobKind kind, String name, Map<String, ?> changes) {
        Job old = require(kind, name, Power.EDIT);
        Map<String, @Nullable Object> fields = old.spec().shown();
        fields.putAll(changes);
        return save(kind, drafts.draft(kind, new JsonFields(fields), old), old);
    }

    /** With its history, and the runs that wait. */
    public void drop(JobKind kind, String name) {
        jobs.write(steps -> {
            JobEntries entries = steps.entries();
            Job job = new JobListing(entries, principal).require(kind, name, Power.EDIT);
            for (RunQueue.Item item : new RunQueue(entries.jdbc()).of(job.id())) {
                if (item.holder() != null && item.leaseUntil() >= steps.now()) {
                    throw new FirthException(
                            ErrorCode.IN_USE, job + " is running", "Wait for run " + item.run() + ", or cancel it");
                }
            }
            new RunRows(entries.jdbc()).deleteAll(job.id());
            new JobRows(entries.jdbc()).delete(job.id());
            entries.delete(job.saved());
            return true;
        });
    }

    /**
     * Checks a definition and opens its tables, and stores nothing. Where it has the name of a job that the principal
     * may edit, it is taken as a change of that job.
     */
    public List<Check> check(JobKind kind, Map<String, ?> fields) {
        if (kind == JobKind.PIPELINE) {
            principal.requireAdministrator("define pipelines");
        }
        try {
            Map<String, @Nullable Object> named = new JsonFields(fields).copy();
            named.putIfAbsent("name", "unnamed");
            Job old = editable(kind, new JsonFields(named).text("name"));
            Drafts.Draft draft = drafts.draft(kind, new JsonFields(named), old);
            return check(draft.name(), draft.spec().work(), drafts.owner(draft.newOwner(), old));
        } catch (FirthException e) {
            return failed(e);
        }
    }

    /** The same for a saved job. */
    public List<Check> check(JobKind kind, String name) {
        Job job = require(kind, name, Power.RUN);
        boolean readsAll = door.read(entries -> {
            Sides sides = Sides.of(entries, job.spec().work());
            return Viewer.of(entries, principal, List.of(sides)).reads(sides);
        });
        if (!readsAll) {
            principal.requireAdministrator("check a job that reads what is not granted");
        }
        try {
            return check(name, job.spec().work(), drafts.owner(null, job));
        } catch (FirthException e) {
            return failed(e);
        }
    }

    private List<Check> check(String name, Work work, Principal owner) {
        Task task = work instanceof Work.Pipeline pipeline
                ? pipeline.task(name, Parameters.NONE, door)
                : ((Work.Mapping) work).task(null);
        return jobs.runner().check(task, principal.administrator() ? owner : principal);
    }

    private static List<Check> failed(FirthException cause) {
        return List.of(new Check("definition", Check.Status.FAILED, cause.getMessage(), cause.hint()));
    }

    private Job require(JobKind kind, String name, Power power) {
        return door.read(entries -> new JobListing(entries, principal).require(kind, name, power));
    }

    private @Nullable Job editable(JobKind kind, String name) {
        return exists(kind, name) && Boolean.TRUE.equals(describe(kind, name).get("may_edit"))
                ? require(kind, name, Power.EDIT)
                : null;
    }

    private Map<String, @Nullable Object> save(JobKind kind, Drafts.Draft draft, @Nullable Job old) {
        return jobs.write(steps -> {
            JobEntries entries = steps.entries();
            JobEntries.Saved rival = entries.find(kind.type(), draft.name());
            if (rival != null && (old == null || !rival.id().equals(old.id()))) {
                throw new FirthException(
                        ErrorCode.ALREADY_EXISTS,
                        kind.type().noun() + " " + Name.of(draft.name()) + " already exists",
                        "Choose another name");
            }
            Principal newOwner = draft.newOwner();
            if (newOwner != null) {
                // It may have been dropped since the draft.
                Job.owner(entries, newOwner.id());
            }
            JobRows rows = new JobRows(entries.jdbc());
            JobSpec spec = draft.spec();
            String id;
            if (old == null) {
                id = entries.insert(kind.type(), draft.name(), Objects.requireNonNull(newOwner), spec.stored());
                rows.insert(id);
            } else {
                id = old.id();
                update(entries, draft, old);
            }
            if (old == null || !spec.hasScheduleOf(old.spec())) {
                rows.schedule(id, spec.slotAfter(steps.now()));
            }
            Map<String, String> marks = new TreeMap<>(rows.marks(id).tables());
            marks.keySet().retainAll(spec.onCommit());
            marks.putAll(draft.marks());
            rows.mark(id, new JobRows.Marks(marks, null));
            rows.watchAt(id, spec.watches() ? steps.now() : null);
            rows.sides(id, Sides.of(entries, spec.work()));
            return new JobListing(entries, principal).describe(kind, draft.name());
        });
    }

    private void update(JobEntries entries, Drafts.Draft draft, Job old) throws SQLException {
        Principal newOwner = draft.newOwner();
        String owner = newOwner == null ? old.saved().owner() : newOwner.id();
        if (!entries.replace(old.saved(), draft.name(), owner, draft.spec().stored())) {
            throw new FirthException(
                    ErrorCode.PUBLISH_CONTENDED, "Someone else changed " + old + " first", "Try again");
        } else if (newOwner != null && principal.administrator()) {
            entries.transfer(old.saved(), newOwner);
        }
    }
}
