package dev.firth.bench;

import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The times on a cluster beside those of one process, and what each row, file and table adds to them. */
final class SparkReport extends Results<SparkReport.Entry, SparkReport.Sample> {
    /** @param size in the case's unit */
    record Entry(SparkCase timed, long size) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%s; %,d %s", timed.title, size, timed.unit);
        }
    }

    record Sample(Run alone, SparkTimes spark) {}

    @Override
    String tables() {
        StringBuilder text = new StringBuilder("| Case | One process s | Spark s | Serial s | Tasks | Task s"
                + " | Driver processor s | Driver heap MB | Driver peak MB |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|\n");
        for (Entry entry : measured()) {
            text.append(String.format(
                    Locale.ROOT,
                    "| %s | %.1f | %.1f | %.1f | %.0f | %.1f | %.1f | %.0f | %.0f |\n",
                    entry,
                    median(entry, sample -> sample.alone.seconds()),
                    median(entry, sample -> sample.spark.driver().seconds()),
                    median(entry, sample -> sample.spark.serial()),
                    median(entry, sample -> sample.spark.tasks()),
                    median(entry, sample -> sample.spark.inTasks()),
                    median(entry, sample -> sample.spark.driver().cpuSeconds()),
                    median(entry, sample -> sample.spark.heapMegabytes()),
                    median(entry, sample -> sample.spark.driver().peakKilobytes() / 1024.0)));
        }
        measured().stream()
                .filter(entry -> entry.timed == SparkCase.START)
                .findFirst()
                .ifPresent(start -> addGrowth(start, text));
        return text.toString();
    }

    /** Against the smaller size of the same case where there is one, since that has paid for compilation too. */
    private void addGrowth(Entry start, StringBuilder text) {
        text.append("""

                | Case | Beyond | For each million | Task s | Serial s | Driver processor s | Driver heap MB |
                |---|---|---|--:|--:|--:|--:|
                """);
        Entry last = start;
        for (Entry entry : measured()) {
            Entry base = last.timed == entry.timed ? last : start;
            last = entry;
            if (entry.timed == SparkCase.START) {
                continue;
            }
            double millions = (entry.size - (base.equals(start) ? 0 : base.size)) / 1e6;
            ToDoubleFunction<ToDoubleFunction<Sample>> growth =
                    figure -> (median(entry, figure) - median(base, figure)) / millions;
            text.append(String.format(
                    Locale.ROOT,
                    "| %s | %s | %s | %,.2f | %,.2f | %,.2f | %,.1f |\n",
                    entry,
                    base.equals(start) ? "the start" : String.format(Locale.ROOT, "%,d", base.size),
                    entry.timed.unit,
                    growth.applyAsDouble(sample -> sample.spark.inTasks()),
                    growth.applyAsDouble(sample -> sample.spark.serial()),
                    growth.applyAsDouble(sample -> sample.spark.driver().cpuSeconds()),
                    growth.applyAsDouble(sample -> sample.spark.heapMegabytes())));
        }
    }

    private double median(Entry entry, ToDoubleFunction<Sample> figure) {
        return Figures.median(samples(entry).stream().mapToDouble(figure).toArray());
    }
}
