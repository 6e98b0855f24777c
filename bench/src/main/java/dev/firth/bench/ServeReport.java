package dev.firth.bench;

import dev.firth.bench.Loads.Turn;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The server's figures so far, and the Markdown that sums them up. */
final class ServeReport extends Results<ServeCase, ServeReport.Lines> {
    /** Rows of a case's own table, and of the table of bars. */
    record Lines(String figures, String bars) {}

    void visible(int tables, int interval, double[] seconds) {
        String title = format("%,d tables: commit to visible, p99", tables);
        add(
                ServeCase.VISIBLE,
                new Lines(
                        delays("Visible in a load", tables, interval, seconds),
                        Figures.bar(title, Figures.percentile(seconds, 99), " s", false, 1)));
    }

    void published(int tables, int interval, double[] seconds) {
        String title = format("%,d tables polled every %d s: commit to published, slowest", tables, interval);
        add(
                ServeCase.PUBLISHED,
                new Lines(
                        delays("Published, with no load", tables, interval, seconds),
                        Figures.bar(title, Figures.percentile(seconds, 100), " s", false, interval + 1)));
    }

    void loads(int tables, int connections, List<Turn> firth, List<Turn> reference) {
        String title = format("%,d tables: loads a second, Firth / reference", tables);
        add(
                ServeCase.LOAD,
                new Lines(
                        rates("Firth", tables, connections, firth)
                                + rates("Iceberg's reference", tables, connections, reference),
                        Figures.bar(
                                title,
                                Figures.median(perSecond(firth)) / Figures.median(perSecond(reference)),
                                "x",
                                true,
                                2)));
    }

    void idle(
            int tables,
            int interval,
            double seconds,
            double shareOfCore,
            double liveMegabytes,
            double residentMegabytes) {
        String title = format("%,d idle tables polled every %d s: ", tables, interval);
        add(
                ServeCase.IDLE,
                new Lines(
                        format(
                                "| %,d | %d | %.0f | %.2f | %,.0f | %,.0f |\n",
                                tables, interval, seconds, 100 * shareOfCore, liveMegabytes, residentMegabytes),
                        Figures.bar(title + "share of a core", 100 * shareOfCore, "%", false, 5)
                                + Figures.bar(title + "live heap", liveMegabytes, " MB", false, 512)));
    }

    @Override
    String tables() {
        return table(
                        "| From a commit to | Tables | Interval (s) | Commits | Median (ms) | p99 (ms) | Slowest (ms) |\n|---|--:|--:|--:|--:|--:|--:|\n",
                        ServeCase.VISIBLE,
                        ServeCase.PUBLISHED)
                + table(
                        "| Server | Tables | Connections | Loads a second | Range | Median (ms) | p99 (ms) |\n|---|--:|--:|--:|--:|--:|--:|\n",
                        ServeCase.LOAD)
                + table(
                        "| Idle tables | Interval (s) | Measured (s) | CPU (% of a core) | Live heap (MB) | Resident (MB) |\n|--:|--:|--:|--:|--:|--:|\n",
                        ServeCase.IDLE)
                + "| Bar | Figure | Target | Result |\n|---|--:|---|---|\n"
                + join(Lines::bars, ServeCase.values());
    }

    private String table(String head, ServeCase... cases) {
        String rows = join(Lines::figures, cases);
        return rows.isEmpty() ? "" : head + rows + "\n";
    }

    private String join(Function<Lines, String> part, ServeCase... cases) {
        return Arrays.stream(cases)
                .flatMap(timed -> samples(timed).stream())
                .map(part)
                .collect(Collectors.joining());
    }

    private static String delays(String title, int tables, int interval, double[] seconds) {
        return format(
                "| %s | %,d | %d | %,d | %,.0f | %,.0f | %,.0f |\n",
                title,
                tables,
                interval,
                seconds.length,
                1000 * Figures.median(seconds),
                1000 * Figures.percentile(seconds, 99),
                1000 * Figures.percentile(seconds, 100));
    }

    private static String rates(String server, int tables, int connections, List<Turn> turns) {
        double[] rates = perSecond(turns);
        double[] seconds = turns.stream()
                .flatMapToDouble(turn -> Arrays.stream(turn.seconds()))
                .toArray();
        return format(
                "| %s | %,d | %d | %,.0f | %,.0f–%,.0f | %.2f | %.2f |\n",
                server,
                tables,
                connections,
                Figures.median(rates),
                rates[0],
                rates[rates.length - 1],
                1000 * Figures.median(seconds),
                1000 * Figures.percentile(seconds, 99));
    }

    private static double[] perSecond(List<Turn> turns) {
        return turns.stream().mapToDouble(Turn::perSecond).sorted().toArray();
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
