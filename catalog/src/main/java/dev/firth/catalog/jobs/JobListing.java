package dev.firth.catalog.jobs;

import dev.firth.catalog.JobEntries;
import dev.firth.catalog.JobEntries.Power;
import dev.firth.catalog.Principal;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.formats.Json;
import dev.firth.query.Name;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and describes the jobs that one principal sees. */
record JobListing(JobEntries entries, Principal principal) {
    /** Null if there is none that the principal sees. */
    @Nullable
    Job find(JobKind kind, String name) throws SQLException {
        JobEntries.Saved saved = entries.find(kind.type(), name);
        JobRows.Row row = saved == null ? null : new JobRows(entries.jdbc()).find(saved.id());
        return saved != null
                        && row != null
                        && Viewer.of(entries, principal, List.of(row.sides())).sees(row.id(), row.sides())
                ? Job.of(saved)
                : null;
    }

    Job require(JobKind kind, String name, Power power) throws SQLException {
        Job job = find(kind, name);
        if (job == null) {
            throw missing(kind, name);
        }
        Viewer.of(entries, principal, List.of()).require(power, job);
        return job;
    }

    Map<String, @Nullable Object> describe(JobKind kind, String name) throws SQLException {
        JobEntries.Saved saved = entries.find(kind.type(), name);
        JobRows.Row row = saved == null ? null : new JobRows(entries.jdbc()).find(saved.id());
        List<Map<String, @Nullable Object>> found =
                saved == null || row == null ? List.of() : describe(List.of(saved), Map.of(row.id(), row), List.of());
        if (found.isEmpty()) {
            throw missing(kind, name);
        }
        return found.get(0);
    }

    List<Map<String, @Nullable Object>> all(JobKind kind, Predicate<String> named, Collection<DisplayStatus> statuses)
            throws SQLException {
        Map<String, JobRows.Row> rows = new HashMap<>();
        new JobRows(entries.jdbc()).all().forEach(row -> rows.put(row.id(), row));
        List<JobEntries.Saved> jobs = entries.all(kind.type()).stream()
                .filter(saved -> rows.containsKey(saved.id()) && named.test(saved.name()))
                .toList();
        return describe(jobs, rows, statuses);
    }

    private List<Map<String, @Nullable Object>> describe(
            List<JobEntries.Saved> jobs, Map<String, JobRows.Row> rows, Collection<DisplayStatus> statuses)
            throws SQLException {
        Set<Sides> sides = new HashSet<>();
        Set<Long> ids = new HashSet<>();
        Set<String> owners = new HashSet<>();
        for (JobEntries.Saved saved : jobs) {
            JobRows.Row row = Objects.requireNonNull(rows.get(saved.id()));
            sides.add(row.sides());
            owners.add(saved.owner());
            Stream.of(row.lastRun(), row.lastResult()).filter(Objects::nonNull).forEach(ids::add);
        }
        Map<@Nullable Long, RunRows.Row> runs = new HashMap<>();
        for (RunRows.Row run : new RunRows(entries.jdbc()).withIds(List.copyOf(ids))) {
            runs.put(run.key().id(), run);
            sides.add(run.key().sides());
        }
        Viewer viewer = Viewer.of(entries, principal, sides);
        Map<String, String> names = entries.names(owners);
        List<Map<String, @Nullable Object>> described = new ArrayList<>();
        for (JobEntries.Saved saved : jobs) {
            JobRows.Row row = Objects.requireNonNull(rows.get(saved.id()));
            Run last = viewer.show(runs.get(row.lastRun()));
            if (viewer.sees(saved.id(), row.sides())
                    && (statuses.isEmpty() || (last != null && statuses.contains(last.status())))) {
                Job job = Job.of(saved);
                Run result = viewer.show(runs.get(row.lastResult()));
                Map<String, @Nullable Object> fields =
                        Json.object("name", job.name(), "kind", job.kind(), "owner", names.get(saved.owner()));
                fields.putAll(viewer.definition(job, row.sides()));
                fields.put("next_run_at", row.nextAt());
                fields.put("last_run", last == null ? null : last.fields());
                fields.put("last_result", result == null ? null : result.fields());
                fields.put("may_run", viewer.may(Power.RUN, job.id()));
                fields.put("may_edit", viewer.may(Power.EDIT, job.id()));
                described.add(fields);
            }
        }
        return described;
    }

    private static FirthException missing(JobKind kind, String name) {
        return new FirthException(
                ErrorCode.NO_SUCH_OBJECT,
                kind.type().noun() + " " + Name.of(name) + " does not exist or is not granted",
                "Check the name and your grants");
    }
}
