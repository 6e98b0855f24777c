package dev.firth.catalog.jobs;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.jobs.JobEntries.Power;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one principal may do with runs. Each that returns a map returns the run as the API describes it. */
public final class RunCommands {
    private final Jobs jobs;
    private final JobDoor door;
    private final Principal principal;

    RunCommands(Jobs jobs, Principal principal) {
        this.jobs = jobs;
        this.door = jobs.door();
        this.principal = principal;
    }

    /** Queues a run, also of a job that is not enabled. */
    public Map<String, @Nullable Object> start(JobKind kind, String name, Map<String, ?> parameters) {
        Parameters given = parameters.isEmpty() ? Parameters.NONE : checked(kind, name, parameters);
        return jobs.write(steps -> {
            Job job = new JobListing(steps.entries(), principal).require(kind, name, Power.RUN);
            long id = steps.request(job, new RunRows.Request(Trigger.MANUAL, null, 1, principal.name(), given));
            return describe(steps.entries(), Long.toString(id));
        });
    }

    /** Queues a run that has ended once more, with its parameters and the job's present definition. */
    public Map<String, @Nullable Object> retry(String id) {
        return jobs.write(steps -> {
            RunRows.Row row = operable(steps.entries(), id);
            Run run = row.run();
            if (run.endedAt() == null) {
                throw new FirthException(ErrorCode.IN_USE, "Run " + id + " has not ended", "Wait for it, or cancel it");
            }
            long again = steps.request(
                    Job.withId(steps.entries(), row.key().job()),
                    new RunRows.Request(
                            Trigger.RETRY, null, run.attempt() + 1, principal.name(), steps.parameters(run.id())));
            return describe(steps.entries(), Long.toString(again));
        });
    }

    /** A run that waits ends at once, and a running one when its server has stopped it. One that has ended stays so. */
    public Map<String, @Nullable Object> cancel(String id) {
        return jobs.write(steps -> {
            steps.cancel(operable(steps.entries(), id).run().id(), principal.name());
            return describe(steps.entries(), id);
        });
    }

    public Map<String, @Nullable Object> describe(String id) {
        return door.read(entries -> describe(entries, id));
    }

    /** The newest first, of the runs whose ids are below {@code before}. */
    public Page<Run> list(RunFilter filter, long before, int limit) {
        return door.read(entries -> new RunListing(entries, principal, filter).page(before, limit));
    }

    private Parameters checked(JobKind kind, String name, Map<String, ?> parameters) {
        Job job = door.read(entries -> new JobListing(entries, principal).require(kind, name, Power.RUN));
        if (!(job.spec().work() instanceof Work.Pipeline pipeline)) {
            throw new FirthException(ErrorCode.USAGE, "A mapping has no parameters", "Leave them out");
        }
        // A parameter may become a path, or SQL.
        principal.requireAdministrator("give a run parameters");
        return new Drafts(door, principal)
                .pipeline(name, pipeline.definition(), Parameters.given(parameters, pipeline.parameters(), door))
                .parameters();
    }

    private RunRows.Row operable(JobEntries entries, String id) throws SQLException {
        RunRows.Row row = row(entries, id);
        viewer(entries, row).require(Power.RUN, Job.withId(entries, row.key().job()));
        return row;
    }

    private Map<String, @Nullable Object> describe(JobEntries entries, String id) throws SQLException {
        // The row comes first, so that a run which has ended is never shown without its result.
        RunRows.Row row = row(entries, id);
        Viewer viewer = viewer(entries, row);
        RunRows.Key key = row.key();
        RunRows.Details details = new RunRows(entries.jdbc()).details(key.id());
        if (details == null) {
            throw missing(id);
        }
        boolean ended = row.run().endedAt() != null;
        Map<String, @Nullable Object> fields =
                Objects.requireNonNull(viewer.show(row)).fields();
        fields.put("requested_by", details.requestedBy());
        fields.put(
                "parameters", principal.administrator() ? details.parameters().shown() : null);
        fields.put("server", details.server());
        fields.put(
                "progress",
                details.progress() == null ? null : details.progress().copy());
        fields.put("result", ended ? viewer.result(details.result(), key.sides()) : null);
        fields.put("error", ended ? viewer.error(details.error(), key.sides()) : null);
        fields.put("webhook", new Notices(entries.jdbc()).describe(key.id()));
        fields.put("may_cancel", !ended && viewer.may(Power.RUN, key.job()));
        fields.put("may_retry", ended && viewer.may(Power.RUN, key.job()));
        return fields;
    }

    private static RunRows.Row row(JobEntries entries, String id) throws SQLException {
        RunRows.Row row = id.matches("[1-9]\\d{0,17}") ? new RunRows(entries.jdbc()).find(Long.parseLong(id)) : null;
        if (row == null) {
            throw missing(id);
        }
        return row;
    }

    /** Refuses one who does not see the run. */
    private Viewer viewer(JobEntries entries, RunRows.Row row) throws SQLException {
        Viewer viewer = Viewer.of(entries, principal, List.of(row.key().sides()));
        if (viewer.show(row) == null) {
            throw missing(Long.toString(row.key().id()));
        }
        return viewer;
    }

    private static FirthException missing(String id) {
        return new FirthException(
                ErrorCode.NO_SUCH_OBJECT,
                "Run " + id.substring(0, Math.min(id.length(), 40)) + " does not exist or is not granted",
                "Check the id and your grants. Old runs are forgotten");
    }
}
