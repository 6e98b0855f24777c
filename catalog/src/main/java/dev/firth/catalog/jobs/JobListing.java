package dev.firth.catalog.jobs;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.jobs.JobEntries.Power;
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
    /** A job's entry, with what changes as it runs. */
    private record Listed(JobEntries.Saved saved, JobRows.Row row) {}

    /** Null if there is none that the principal sees. */
    @Nullable
    Job find(JobKind kind, String name) throws SQLException {
        List<Listed> found = named(kind, name);
        return found.isEmpty() ? null : Job.of(found.get(0).saved);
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
        List<Listed> found = named(kind, name);
        if (found.isEmpty()) {
            throw missing(kind, name);
        }
        return describe(found).get(0);
    }

    Page<Map<String, @Nullable Object>> page(
            JobKind kind, Predicate<String> named, Collection<DisplayStatus> statuses, String after, int limit)
            throws SQLException {
        Map<String, JobRows.Row> rows = new HashMap<>();
        new JobRows(entries.jdbc()).all().forEach(row -> rows.put(row.id(), row));
        List<Listed> jobs = new ArrayList<>();
        for (JobEntries.Saved saved : entries.all(kind.type())) {
            JobRows.Row row = rows.get(saved.id());
            if (row != null && named.test(saved.name())) {
                jobs.add(new Listed(saved, row));
            }
        }
        List<Listed> kept = visible(jobs);
        if (!statuses.isEmpty()) {
            Map<@Nullable Long, Run> last = runs(kept.stream().map(job -> job.row.lastRun()));
            last.values().removeIf(run -> !statuses.contains(run.status()));
            kept = kept.stream()
                    .filter(job -> last.containsKey(job.row.lastRun()))
                    .toList();
        }
        List<Listed> rest = kept.stream()
                .filter(job -> job.saved.name().compareTo(after) > 0)
                .toList();
        return new Page<>(describe(rest.subList(0, Math.min(limit, rest.size()))), rest.size() > limit, kept.size());
    }

    /** One, or none. */
    private List<Listed> named(JobKind kind, String name) throws SQLException {
        JobEntries.Saved saved = entries.find(kind.type(), name);
        JobRows.Row row = saved == null ? null : new JobRows(entries.jdbc()).find(saved.id());
        return saved == null || row == null ? List.of() : visible(List.of(new Listed(saved, row)));
    }

    private List<Listed> visible(List<Listed> jobs) throws SQLException {
        Viewer viewer = viewer(jobs);
        return jobs.stream()
                .filter(job -> viewer.sees(job.saved.id(), job.row.sides()))
                .toList();
    }

    private Viewer viewer(List<Listed> jobs) throws SQLException {
        return Viewer.of(
                entries, principal, jobs.stream().map(job -> job.row.sides()).toList());
    }

    /** Those of these runs that the principal sees, by their ids. */
    private Map<@Nullable Long, Run> runs(Stream<@Nullable Long> ids) throws SQLException {
        Set<Long> wanted = new HashSet<>();
        ids.filter(Objects::nonNull).forEach(wanted::add);
        List<RunRows.Row> rows = new RunRows(entries.jdbc()).withIds(List.copyOf(wanted));
        Viewer viewer = Viewer.of(
                entries, principal, rows.stream().map(row -> row.key().sides()).toList());
        Map<@Nullable Long, Run> runs = new HashMap<>();
        rows.forEach(row -> runs.computeIfAbsent(row.key().id(), id -> viewer.show(row)));
        return runs;
    }

    private List<Map<String, @Nullable Object>> describe(List<Listed> jobs) throws SQLException {
        Viewer viewer = viewer(jobs);
        Map<@Nullable Long, Run> runs =
                runs(jobs.stream().flatMap(job -> Stream.of(job.row.lastRun(), job.row.lastResult())));
        Map<String, String> owners = entries.names(
                jobs.stream().map(job -> job.saved.owner()).distinct().toList());
        List<Map<String, @Nullable Object>> described = new ArrayList<>();
        for (Listed listed : jobs) {
            Job job = Job.of(listed.saved);
            Run last = runs.get(listed.row.lastRun());
            Run result = runs.get(listed.row.lastResult());
            Map<String, @Nullable Object> fields =
                    Json.object("name", job.name(), "kind", job.kind(), "owner", owners.get(listed.saved.owner()));
            fields.putAll(viewer.definition(job, listed.row.sides()));
            fields.put("next_run_at", listed.row.nextAt());
            fields.put("last_run", last == null ? null : last.fields());
            fields.put("last_result", result == null ? null : result.fields());
            fields.put("may_run", viewer.may(Power.RUN, job.id()));
            fields.put("may_edit", viewer.may(Power.EDIT, job.id()));
            described.add(fields);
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
