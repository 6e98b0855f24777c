package dev.firth.bench;

import java.util.List;
import java.util.Locale;

/** The runs so far, and the Markdown that sums them up. */
final class Report extends Results<Report.Entry, Run> {
    record Entry(Case timed, Tool tool) {
        @Override
        public String toString() {
            return timed.title + "; " + tool.title;
        }
    }

    /** A ratio of two medians, and the limit that it must stay above or below. */
    private record Bar(String title, Entry over, Entry under, boolean atLeast, double limit) {}

    private static final List<Bar> BARS = List.of(
            new Bar(
                    "100,000 files: UniForm / Firth",
                    new Entry(Case.LARGE, Tool.UNIFORM),
                    new Entry(Case.LARGE, Tool.FIRTH),
                    true,
                    8),
            new Bar(
                    "3 files: UniForm / Firth",
                    new Entry(Case.SMALL, Tool.UNIFORM),
                    new Entry(Case.SMALL, Tool.FIRTH),
                    true,
                    20),
            new Bar(
                    "Firth: 10-file commit / 3 files",
                    new Entry(Case.COMMIT, Tool.FIRTH),
                    new Entry(Case.SMALL, Tool.FIRTH),
                    false,
                    1.5),
            new Bar(
                    "Firth: 1,000,000 files in 256 MB / 100,000",
                    new Entry(Case.MILLION_256M, Tool.FIRTH),
                    new Entry(Case.LARGE, Tool.FIRTH),
                    false,
                    10),
            new Bar(
                    "Firth: 1,000,000 files / 100,000, both in 256 MB",
                    new Entry(Case.MILLION_256M, Tool.FIRTH),
                    new Entry(Case.LARGE_256M, Tool.FIRTH),
                    false,
                    10));

    @Override
    String tables() {
        StringBuilder text = new StringBuilder(
                "| Case | Tool | Runs | Median (s) | Min (s) | Max (s) | Peak resident (MB) |\n|---|---|--:|--:|--:|--:|--:|\n");
        measured().forEach(entry -> {
            List<Run> done = samples(entry);
            double[] seconds = sortedSeconds(done);
            long peak = done.stream().mapToLong(Run::peakKilobytes).max().orElse(0);
            text.append(String.format(
                    Locale.ROOT,
                    "| %s | %s | %d | %.2f | %.2f | %.2f | %s |\n",
                    entry.timed().title,
                    entry.tool().title,
                    seconds.length,
                    median(done),
                    seconds[0],
                    seconds[seconds.length - 1],
                    peak == 0 ? "unknown" : Long.toString(peak / 1024)));
        });
        text.append("\n| Bar | Ratio of medians | Target | Result |\n|---|--:|---|---|\n");
        BARS.forEach(bar -> text.append(line(bar)));
        return text.toString();
    }

    private String line(Bar bar) {
        double ratio = median(samples(bar.over())) / median(samples(bar.under()));
        return Figures.bar(bar.title(), ratio, "x", bar.atLeast(), bar.limit());
    }

    private static double[] sortedSeconds(List<Run> done) {
        return done.stream().mapToDouble(Run::seconds).sorted().toArray();
    }

    private static double median(List<Run> done) {
        return Figures.median(sortedSeconds(done));
    }
}
