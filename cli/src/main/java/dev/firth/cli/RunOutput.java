package dev.firth.cli;

import dev.firth.copy.pipeline.Done;
import dev.firth.copy.pipeline.Failure;
import dev.firth.copy.pipeline.RunJson;
import dev.firth.copy.pipeline.RunOptions;
import dev.firth.copy.pipeline.RunReport;
import dev.firth.copy.pipeline.StepReport;
import dev.firth.formats.Json;
import java.time.Duration;

/** What {@code firth run} prints: a line for each step as it ends, or one JSON object at the end. */
record RunOutput(Session session) implements RunOptions.Listener {
    @Override
    public void progress(String step, long rows) {
        session.console().progress(rows, "row");
    }

    @Override
    public void retrying(String step, Failure failure, Duration pause) {
        session.console().warning(step + " is tried again in " + pause.toSeconds() + " s: " + failure.message());
    }

    @Override
    public synchronized void ended(StepReport step) {
        if (session.json()) {
            return;
        }
        Console console = session.console();
        Failure failure = step.failure();
        String rows = step.rows().equals(Done.Rows.NONE) ? "" : ", " + rows(step.rows());
        console.line(step.name() + ": " + step.status()
                + (step.attempts() > 1 ? " after " + step.attempts() + " attempts" : "") + rows);
        step.plan().forEach(line -> console.line("  " + line));
        if (failure != null) {
            failure.message().lines().forEach(line -> console.line("  " + line));
        }
        step.warnings().forEach(warning -> console.warning(step.name() + ": " + warning));
    }

    void checked(String pipeline) {
        if (session.json()) {
            session.console().json(Json.object("pipeline", pipeline, "status", "checked"));
        } else {
            session.console().line("Nothing stands in the way of " + pipeline);
        }
    }

    void finish(RunReport report) {
        Failure failure = report.failure();
        if (session.json()) {
            session.console().json(RunJson.of(report));
            return;
        }
        boolean planned = report.status() == StepReport.Status.PLANNED;
        session.console()
                .line("Pipeline " + report.pipeline() + " " + report.status() + ": "
                        + (planned ? "nothing was written" : rows(report.rows())));
        if (failure != null) {
            session.console().error(failure.code(), failure.message(), failure.hint());
        }
    }

    private static String rows(Done.Rows rows) {
        return Console.count(rows.read(), "row") + " read, " + Console.grouped(rows.written()) + " written"
                + (rows.rejected() == 0 ? "" : ", " + Console.grouped(rows.rejected()) + " rejected");
    }
}
