package dev.firth.catalog.runner;

import dev.firth.copy.pipeline.Failure;
import dev.firth.copy.pipeline.Pipeline;
import dev.firth.copy.pipeline.RunOptions;
import dev.firth.copy.pipeline.StepReport;
import dev.firth.parity.CompareOptions;
import dev.firth.parity.Phase;
import dev.firth.rows.address.Tables;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps a child's progress. Safe for many threads. */
final class Tracker implements RunOptions.Listener {
    private final Map<String, Progress.Step> steps = new LinkedHashMap<>();
    private String phase = "opening";
    private long rows;
    private long rowsBefore;
    private @Nullable Long totalRows;
    private @Nullable Tables tables;

    synchronized Progress now() {
        long inSteps = steps.values().stream().mapToLong(Progress.Step::rows).sum();
        return new Progress(
                phase,
                rows - rowsBefore + inSteps,
                totalRows,
                tables == null ? null : tables.bytesRead(),
                List.copyOf(steps.values()));
    }

    synchronized void follow(CompareOptions options, Tables read) {
        tables = read;
        options.reportingTo(this::read).announcingTo(this::begin);
    }

    synchronized void follow(Pipeline pipeline) {
        phase = "running";
        pipeline.steps().forEach(step -> note(step.name(), "waiting", 0));
    }

    @Override
    public void started(String step) {
        note(step, "running", 0);
    }

    @Override
    public void progress(String step, long count) {
        note(step, "running", count);
    }

    @Override
    public void retrying(String step, Failure failure, Duration pause) {
        note(step, "retrying", 0);
    }

    @Override
    public synchronized void ended(StepReport step) {
        Progress.Step before = steps.get(step.name());
        note(step.name(), step.status().toString(), Math.max(step.rows().read(), before == null ? 0 : before.rows()));
    }

    private synchronized void begin(Phase next) {
        phase = next.name();
        rows = next.rowsBefore();
        rowsBefore = rows;
        totalRows = next.rows() < 0 ? null : next.rows();
    }

    private synchronized void read(long count) {
        rows = Math.max(rows, count);
    }

    private synchronized void note(String step, String status, long count) {
        steps.put(step, new Progress.Step(step, status, count));
    }
}
