package dev.firth.copy.pipeline;

import dev.firth.copy.Copy;
import dev.firth.copy.CopyOptions;
import dev.firth.copy.CopyReport;
import dev.firth.parity.CompareReport;
import dev.firth.rows.address.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One or more copies, in order. Another attempt goes on with the one that failed. */
public final class CopyWork implements Work {
    private final Function<Tables, List<Job>> finder;
    private final Function<List<CopyReport>, Map<String, @Nullable Object>> output;
    private final List<CopyReport> reports = new ArrayList<>();
    private final boolean repeatable;
    private @Nullable List<Job> jobs;

    /** The options are made anew for each attempt, and may depend on what the tables hold. */
    public record Job(String source, String sink, Function<Tables, CopyOptions> options) {}

    public CopyWork(
            Function<Tables, List<Job>> finder, Function<List<CopyReport>, Map<String, @Nullable Object>> output) {
        this(finder, output, false);
    }

    CopyWork(
            Function<Tables, List<Job>> finder,
            Function<List<CopyReport>, Map<String, @Nullable Object>> output,
            boolean repeatable) {
        this.repeatable = repeatable;
        this.finder = finder;
        this.output = output;
    }

    public static Done.Rows rows(List<CopyReport> reports) {
        return reports.stream()
                .map(report -> new Done.Rows(report.rowsRead(), report.rowsWritten(), report.rowsRejected()))
                .reduce(Done.Rows.NONE, Done.Rows::plus);
    }

    @Override
    public Done run(Scope scope) {
        Failure failure = null;
        AtomicBoolean committed = new AtomicBoolean();
        try (Tables tables = scope.tables()) {
            List<Job> all = jobs == null ? finder.apply(tables) : jobs;
            jobs = all;
            while (failure == null && reports.size() < all.size()) {
                Job job = all.get(reports.size());
                committed.set(false);
                CopyOptions options = job.options()
                        .apply(tables)
                        .reportingTo(scope.progress())
                        .onCommit(() -> committed.set(true));
                CopyReport report = Copy.run(tables, job.source(), job.sink(), options);
                reports.add(report);
                CompareReport proof = report.proof();
                failure = proof == null ? null : Failure.of(proof);
                committed.set(true);
            }
        } catch (RuntimeException e) {
            failure = Failure.of(e);
        }
        List<String> warnings = reports.stream()
                .flatMap(report -> report.warnings().stream())
                .distinct()
                .toList();
        return new Done(output.apply(reports), rows(reports), warnings, failure, committed.get());
    }

    @Override
    public List<String> plan(Scope scope) {
        List<String> plan = new ArrayList<>();
        try (Tables tables = scope.tables()) {
            for (Job job : finder.apply(tables)) {
                plan.add("Copy " + job.source() + " to " + job.sink());
                plan.addAll(Copy.run(
                                tables,
                                job.source(),
                                job.sink(),
                                job.options().apply(tables).dryRun(true))
                        .plan());
            }
        }
        return plan;
    }

    @Override
    public boolean isRepeatable() {
        return repeatable;
    }

    @Override
    public boolean isHeavy() {
        return true;
    }
}
