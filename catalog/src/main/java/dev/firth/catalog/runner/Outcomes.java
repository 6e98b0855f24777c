package dev.firth.catalog.runner;

import dev.firth.copy.pipeline.Failure;
import dev.firth.copy.pipeline.RunJson;
import dev.firth.copy.pipeline.RunReport;
import dev.firth.copy.pipeline.StepReport;
import dev.firth.parity.CompareJson;
import dev.firth.parity.CompareReport;
import dev.firth.parity.Status;
import dev.firth.storage.ErrorCode;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The outcomes that reports amount to. */
final class Outcomes {
    private Outcomes() {}

    static Outcome of(CompareReport report, byte @Nullable [] state) {
        DisplayStatus status = DisplayStatus.parse(report.status().toString());
        Map<String, @Nullable Object> json = CompareJson.of(report);
        return new Outcome(
                status,
                summary(report),
                status == DisplayStatus.NOT_READY,
                Bounds.result(json),
                null,
                state,
                counts(json, "left_rows", "right_rows", "only_left", "only_right", "changed"));
    }

    static Outcome of(RunReport report) {
        Map<String, @Nullable Object> json = RunJson.of(report);
        Map<String, Long> counts = counts(json, "rows_read", "rows_written", "rows_rejected");
        Failure failure = report.failure();
        if (failure == null) {
            long rejected = report.rows().rejected();
            String summary = rows(report.rows().read()) + " read, "
                    + grouped(report.rows().written()) + " written"
                    + (rejected == 0 ? "" : ", " + grouped(rejected) + " rejected");
            return new Outcome(DisplayStatus.SUCCEEDED, summary, false, Bounds.result(json), null, null, counts);
        }
        DisplayStatus status =
                report.status() == StepReport.Status.CANCELLED ? DisplayStatus.CANCELLED : status(failure);
        boolean mayPass = status == DisplayStatus.ERROR
                ? ErrorCode.valueOf(failure.code()).retryable()
                : Set.of(DisplayStatus.NOT_READY, DisplayStatus.TIMED_OUT, DisplayStatus.CANCELLED)
                        .contains(status);
        return new Outcome(
                status,
                failure.message(),
                mayPass && report.repeatable(),
                Bounds.result(json),
                Bounds.error(failure.code(), failure.message(), failure.hint()),
                null,
                counts);
    }

    /** A comparison's status, or that of a step's timeout, keeps its name. */
    private static DisplayStatus status(Failure failure) {
        return Arrays.stream(DisplayStatus.values())
                .filter(status -> status.name().equals(failure.code()))
                .findFirst()
                .orElse(DisplayStatus.ERROR);
    }

    private static String summary(CompareReport report) {
        CompareReport.Counts counts = report.counts();
        if (counts == null) {
            return report.status() == Status.NOT_READY
                    ? "Not compared, because the mirror is behind its table"
                    : "The columns differ: "
                            + report.schemaDifferences().stream()
                                    .map(CompareReport.SchemaDifference::column)
                                    .collect(Collectors.joining(", "));
        }
        return switch (report.status()) {
            case NO_NEW_DATA -> "Nothing is new since the last pass";
            case PASS_CLEAN ->
                "Equal: " + rows(counts.left())
                        + (counts.tolerated() == 0 ? "" : ", " + grouped(counts.tolerated()) + " within a tolerance");
            case REDUCED_FIDELITY ->
                "Not proven, because a reader rounds "
                        + String.join(", ", report.relaxed().rounded());
            case FAIL_COUNT, FAIL_FIELD, FAIL_SCHEMA, NOT_READY ->
                rows(counts.changed()) + " changed, " + grouped(counts.onlyLeft()) + " only on the left, "
                        + grouped(counts.onlyRight()) + " only on the right";
        };
    }

    private static Map<String, Long> counts(Map<String, @Nullable Object> json, String... names) {
        Map<String, Long> counts = new LinkedHashMap<>();
        for (String name : names) {
            if (json.get(name) instanceof Long count) {
                counts.put(name, count);
            }
        }
        return counts;
    }

    private static String rows(long count) {
        return grouped(count) + (count == 1 ? " row" : " rows");
    }

    private static String grouped(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }
}
