package dev.firth.bench;

import java.util.Arrays;
import java.util.Locale;

/** The milliseconds of each kind of call, in the order in which they were made. */
final class ApiReport extends Results<ApiReport.Entry, Double> {
    private static final double LIMIT_MILLIS = 200;

    private final int tables;
    private final int runs;

    /** {@code isTableList} is whether the bar is about it. */
    record Entry(String call, String caller, boolean isTableList) {
        @Override
        public String toString() {
            return call + ", " + caller;
        }
    }

    ApiReport(int tables, int runs) {
        this.tables = tables;
        this.runs = runs;
    }

    @Override
    String tables() {
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                "| %,d tables, %,d runs | Caller | First | Median | Worst |\n|---|---|--:|--:|--:|\n",
                tables,
                runs));
        double worstList = Double.NaN;
        for (Entry entry : measured()) {
            double[] millis =
                    samples(entry).stream().mapToDouble(Double::doubleValue).toArray();
            double worst = Arrays.stream(millis).max().orElseThrow();
            text.append(String.format(
                    Locale.ROOT,
                    "| %s | %s | %.0f ms | %.0f ms | %.0f ms |\n",
                    entry.call,
                    entry.caller,
                    millis[0],
                    Figures.median(millis),
                    worst));
            if (entry.isTableList && !(worstList >= worst)) {
                worstList = worst;
            }
        }
        return text + "\n| Bar | Figure | Target | |\n|---|--:|--:|---|\n"
                + Figures.bar(
                        "The slowest table list", hasFailures() ? Double.NaN : worstList, " ms", false, LIMIT_MILLIS);
    }
}
