package dev.firth.cli;

import dev.firth.copy.CopyReport;
import dev.firth.parity.CompareReport;
import dev.firth.parity.Status;
import dev.firth.rows.Pin;
import dev.firth.rows.sink.Loaded;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** A copy's report for people. */
final class CopyOutput {
    private CopyOutput() {}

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
