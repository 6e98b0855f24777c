package dev.firth.bench;

import dev.firth.bench.Options.Size;
import java.util.Locale;

/** The times of copies, and their bars. */
final class CopyResults extends Results<CopyResults.Entry, Run> {
    record Entry(Size size, CopyCase timed) {
        @Override
        public String toString() {
            return size.title + "; " + timed.title;
        }
    }

    @Override
    String tables() {
        StringBuilder text = new StringBuilder(
                "| Rows | Case | Runs | Median s | Processor s | Peak MB |\n|---|---|--:|--:|--:|--:|\n");
        for (Entry entry : measured()) {
            text.append(String.format(
                    Locale.ROOT,
                    "| %s | %s | %d | %.1f | %.1f | %.0f |\n",
                    entry.size.title,
                    entry.timed.title,
                    samples(entry).size(),
                    seconds(entry.size, entry.timed),
                    Figures.median(
                            samples(entry).stream().mapToDouble(Run::cpuSeconds).toArray()),
                    megabytes(entry)));
        }
        text.append("\n| Bar | Measured | Target | |\n|---|--:|---|---|\n");
        for (Size size : attempted().stream().map(Entry::size).distinct().toList()) {
            text.append(ratio(size, CopyCase.SPARK_DELTA, CopyCase.DELTA, true, 3))
                    .append(ratio(size, CopyCase.SPARK_ICEBERG, CopyCase.ICEBERG, true, 3))
                    .append(ratio(size, CopyCase.DELTA, CopyCase.DUCKDB, false, 1.5))
                    .append(ratio(size, CopyCase.ICEBERG, CopyCase.DUCKDB, false, 1.5))
                    .append(ratio(size, CopyCase.LOAD, CopyCase.PSQL_IN, false, 1.5))
                    .append(ratio(size, CopyCase.UNLOAD, CopyCase.PSQL_OUT, false, 1.5));
            double peak = measured().stream()
                    .filter(entry -> entry.size == size && entry.timed.isFirth())
                    .mapToDouble(this::megabytes)
                    .max()
                    .orElse(Double.NaN);
            text.append(Figures.bar(size.title + ": Firth's peak memory", peak, " MB", false, 1000));
        }
        return text.toString();
    }

    private String ratio(Size size, CopyCase one, CopyCase other, boolean atLeast, double limit) {
        return Figures.bar(
                size.title + ": " + one.title + " over " + other.title,
                seconds(size, one) / seconds(size, other),
                "x",
                atLeast,
                limit);
    }

    private double seconds(Size size, CopyCase timed) {
        return Figures.median(samples(new Entry(size, timed)).stream()
                .mapToDouble(Run::seconds)
                .toArray());
    }

    private double megabytes(Entry entry) {
        return samples(entry).stream().mapToLong(Run::peakKilobytes).max().orElse(0) / 1024.0;
    }
}
