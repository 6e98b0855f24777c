package dev.firth.bench;

import static dev.firth.bench.CompareCase.DUCKDB;
import static dev.firth.bench.CompareCase.FIRST_CHECK;
import static dev.firth.bench.CompareCase.LOCATE;
import static dev.firth.bench.CompareCase.PROOF;
import static dev.firth.bench.CompareCase.RECHECK;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firth.bench.Options.Size;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The timed comparisons so far, and the Markdown that sums them up. */
final class CompareReport extends Results<CompareReport.Entry, CompareReport.Sample> {
    private static final double MEGABYTE = 1 << 20;

    record Entry(Size size, CompareCase timed) {
        @Override
        public String toString() {
            return size.title + "; " + timed.title;
        }
    }

    /** A figure that the process did not give is NaN. */
    record Sample(double wall, double query, double cpu, double resident, double bytes, double rows) {}

    void add(Size size, CompareCase timed, Run run, JsonNode answer) {
        add(
                new Entry(size, timed),
                new Sample(
                        run.seconds(),
                        answer.path("query_seconds").asDouble(Double.NaN),
                        run.cpuSeconds() == 0 ? Double.NaN : run.cpuSeconds(),
                        run.peakKilobytes() == 0 ? Double.NaN : run.peakKilobytes() * 1024 / MEGABYTE,
                        answer.path("bytes_read").asDouble(Double.NaN) / MEGABYTE,
                        answer.path("rows_read").asDouble(Double.NaN)));
    }

    @Override
    String tables() {
        StringBuilder text = new StringBuilder(
                "| Rows | Case | Runs | Wall (s) | Range (s) | Queries alone (s) |"
                        + " CPU (s) | Peak resident (MB) | Read (MB) | Rows read |\n|---|---|--:|--:|--:|--:|--:|--:|--:|--:|\n");
        measured().forEach(entry -> text.append(line(entry, samples(entry).size())));
        text.append("\n| Bar | Figure | Target | Result |\n|---|--:|---|---|\n");
        attempted().stream().map(Entry::size).distinct().forEach(size -> text.append(bars(size)));
        return text + "\nMedians, except that resident memory is the highest of any run.\n";
    }

    private String line(Entry entry, int runs) {
        Size size = entry.size();
        CompareCase timed = entry.timed();
        double[] walls = sorted(size, timed, Sample::wall);
        List<String> cells = List.of(
                size.title,
                timed.title,
                Integer.toString(runs),
                cell("%.2f", Figures.median(walls)),
                cell("%.2f", walls[0]) + "-" + cell("%.2f", walls[runs - 1]),
                cell("%.2f", median(size, timed, Sample::query)),
                cell("%.2f", median(size, timed, Sample::cpu)),
                cell("%,.0f", peak(size, timed)),
                cell("%,.1f", median(size, timed, Sample::bytes)),
                cell("%,.0f", median(size, timed, Sample::rows)));
        return "| " + String.join(" | ", cells) + " |\n";
    }

    private String bars(Size size) {
        String rows = size.title + ": ";
        double proof = median(size, PROOF, Sample::wall);
        double resident = Stream.of(PROOF, LOCATE, FIRST_CHECK, RECHECK)
                .mapToDouble(timed -> peak(size, timed))
                .max()
                .orElseThrow();
        return Figures.bar(
                        rows + "DuckDB's queries alone / proof",
                        median(size, DUCKDB, Sample::query) / proof,
                        "x",
                        true,
                        3)
                + Figures.bar(
                        rows + "DuckDB's process / proof", median(size, DUCKDB, Sample::wall) / proof, "x", true, 3)
                + Figures.bar(rows + "locating / proof", median(size, LOCATE, Sample::wall) / proof, "x", false, 3)
                + Figures.bar(rows + "Firth's peak resident memory", resident / 1024, " GB", false, 1)
                + recheck(size, "wall time", Sample::wall)
                + recheck(size, "CPU time", Sample::cpu)
                + recheck(size, "bytes read", Sample::bytes);
    }

    private String recheck(Size size, String cost, ToDoubleFunction<Sample> figure) {
        double ratio = median(size, FIRST_CHECK, figure) / median(size, RECHECK, figure);
        return Figures.bar(size.title + ": first check / recheck, " + cost, ratio, "x", true, 10);
    }

    private double median(Size size, CompareCase timed, ToDoubleFunction<Sample> figure) {
        return Figures.median(sorted(size, timed, figure));
    }

    private double peak(Size size, CompareCase timed) {
        return Arrays.stream(sorted(size, timed, Sample::resident)).max().orElse(Double.NaN);
    }

    private double[] sorted(Size size, CompareCase timed, ToDoubleFunction<Sample> figure) {
        return samples(new Entry(size, timed)).stream()
                .mapToDouble(figure)
                .sorted()
                .toArray();
    }

    private static String cell(String format, double figure) {
        return Double.isNaN(figure) ? "" : String.format(Locale.ROOT, format, figure);
    }
}
