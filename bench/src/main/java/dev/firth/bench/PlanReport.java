package dev.firth.bench;

import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The figures of planning by filter, and the Markdown that sums them up. */
final class PlanReport extends Results<String, PlanReport.Sample> {
    private static final int BAR = 20;

    record Sample(int files, double icebergSeconds, double firthSeconds) {}

    /** The plans that took manifests in, and what that left on disk. */
    record Absorbed(long files, double firstSeconds, double appendSeconds, long overlayBytes, long manifestBytes) {}

    private String absorbed = "";

    void absorbed(Absorbed figures) {
        absorbed = String.format(
                Locale.ROOT,
                """
                | Files | First plan (s) | First plan after an append (ms) | Overlay (MB) | Manifests (MB) |
                |--:|--:|--:|--:|--:|
                | %,d | %.1f | %,.0f | %,.0f | %,.0f |
                """,
                figures.files,
                figures.firstSeconds,
                1000 * figures.appendSeconds,
                figures.overlayBytes / 1e6,
                figures.manifestBytes / 1e6);
    }

    @Override
    String tables() {
        StringBuilder text = new StringBuilder(
                "| Filter | Files chosen | Iceberg's client (ms) | Firth over HTTP (ms) | Ratio | At least " + BAR
                        + "x |\n|---|--:|--:|--:|--:|---|\n");
        for (String filter : measured()) {
            double iceberg = median(filter, Sample::icebergSeconds);
            double firth = median(filter, Sample::firthSeconds);
            text.append(String.format(
                    Locale.ROOT,
                    "| %s | %,d | %,.0f | %,.1f | %.1fx | %s |\n",
                    filter,
                    samples(filter).get(0).files,
                    1000 * iceberg,
                    1000 * firth,
                    iceberg / firth,
                    iceberg / firth >= BAR ? "met" : "not met"));
        }
        return text + "\n" + absorbed;
    }

    private double median(String filter, ToDoubleFunction<Sample> figure) {
        return Figures.median(samples(filter).stream().mapToDouble(figure).toArray());
    }
}
