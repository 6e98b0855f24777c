package dev.firth.cli;

import dev.firth.copy.CopyReport;
import dev.firth.formats.Json;
import dev.firth.parity.CompareReport;
import dev.firth.parity.Status;
import dev.firth.rows.Pin;
import dev.firth.rows.sink.Loaded;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A copy's report, for scripts and for people. */
final class CopyOutput {
    private CopyOutput() {}

    static Map<String, @Nullable Object> json(CopyReport report) {
        Loaded loaded = report.loaded();
        CompareReport proof = report.proof();
        return Json.object(
                "status", report.outcome().toString(),
                "rows_read", report.rowsRead(),
                "rows_written", report.rowsWritten(),
                "rows_rejected", report.rowsRejected(),
                "rows_inserted", loaded.inserted(),
                "rows_updated", loaded.updated(),
                "rows_deleted", loaded.deleted(),
                "files_written", loaded.files(),
                "route", report.route(),
                "source", Json.object("format", report.sourceFormat(), "pin", CompareJson.pin(report.sourcePin())),
                "sink", Json.object("format", report.sinkFormat(), "pin", CompareJson.pin(loaded.pin())),
                "plan", report.plan(),
                "verify", proof == null ? null : CompareJson.of(proof),
                "milliseconds", report.took().toMillis(),
                "warnings", report.warnings());
    }

    static List<String> lines(CopyReport report) {
        List<String> lines = new ArrayList<>();
        String ends = "from " + report.sourceFormat() + " to " + report.sinkFormat();
        switch (report.outcome()) {
            case PLANNED -> {
                lines.add("A " + report.route() + " copy " + ends + ". Nothing was written.");
                report.plan().forEach(step -> step.lines().forEach(line -> lines.add("  " + line)));
            }
            case NO_NEW_DATA -> lines.add("Nothing is new.");
            case COPIED -> lines.add(summary(report, ends));
        }
        CompareReport proof = report.proof();
        if (proof != null && proof.status() == Status.PASS_CLEAN) {
            lines.add("Verified: the sink holds the "
                    + Console.count(Objects.requireNonNull(proof.counts()).right(), "row") + " that it should.");
        } else if (proof != null) {
            lines.add(
                    "The copy is committed, and NOT verified. Left is what the sink should hold, and right what it does.");
            lines.addAll(CompareText.lines(proof, null));
        }
        return lines;
    }

    private static String summary(CopyReport report, String ends) {
        Loaded loaded = report.loaded();
        List<String> counts = new ArrayList<>(List.of(Console.grouped(loaded.inserted()) + " added"));
        if (loaded.updated() > 0) {
            counts.add(Console.grouped(loaded.updated()) + " updated");
        }
        if (loaded.deleted() > 0) {
            counts.add(Console.grouped(loaded.deleted()) + " deleted");
        }
        if (report.rowsRejected() > 0) {
            counts.add(Console.grouped(report.rowsRejected()) + " rejected");
        }
        return String.format(
                Locale.ROOT,
                "Copied %s %s in %.1f s: %s%s.",
                Console.count(report.rowsRead(), "row"),
                ends,
                report.took().toMillis() / 1000.0,
                String.join(", ", counts),
                loaded.pin().equals(Pin.NONE) ? "" : ", as " + loaded.pin());
    }
}
