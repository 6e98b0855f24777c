package dev.firth.catalog;

import dev.firth.catalog.jobs.JobKind;
import dev.firth.catalog.jobs.Run;
import dev.firth.catalog.jobs.RunCommands;
import dev.firth.catalog.jobs.RunFilter;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.sql.Statement;
import dev.firth.query.Rows;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The statements that start, list and end runs. A server does the running, so none of them waits for it. */
record RunStatements(Catalog catalog, Resolver names) {
    private static final List<String> COLUMNS = List.of(
            "id",
            "job",
            "kind",
            "trigger",
            "attempt",
            "status",
            "display_status",
            "passed",
            "queued_at",
            "started_at",
            "ended_at",
            "summary");

    Rows execute(Statement.Execute execute) {
        Options options = execute.options().only("PARAMETERS");
        String job = new JobStatements(catalog, names).require(execute.job());
        Map<String, ?> parameters = options.has("PARAMETERS") ? JobStatements.parameters(options) : Map.of();
        return row(commands().start(JobKind.of(execute.job().type()), job, parameters));
    }

    Rows control(Statement.ControlRun control) {
        String id = control.id().text();
        return row(control.cancels() ? commands().cancel(id) : commands().retry(id));
    }

    Rows describe(Statement.DescribeRun run) {
        return Results.properties(
                JobStatements.flat(commands().describe(run.id().text())));
    }

    Rows show(Statement.ShowRuns show, int limit) {
        Statement.Target job = show.job();
        RunFilter filter = new RunFilter()
                .statuses(Stream.of(DisplayStatus.values())
                        .filter(status -> show.filter().keeps(status.toString()))
                        .toList());
        if (job != null) {
            filter.kinds(List.of(JobKind.of(job.type()))).jobs(List.of(new JobStatements(catalog, names).require(job)));
        }
        return Results.of(
                COLUMNS,
                commands().list(filter, Long.MAX_VALUE, limit).items().stream()
                        .map(Run::fields)
                        .toList());
    }

    private RunCommands commands() {
        return catalog.jobs().runs(names.principal());
    }

    private static Rows row(Map<String, ?> run) {
        return Results.of(COLUMNS, List.of(run));
    }
}
