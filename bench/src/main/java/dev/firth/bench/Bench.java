package dev.firth.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The program behind {@code bench/run}. Exits with 1 if a run failed and 2 on bad usage; a missed bar is only reported. */
public final class Bench {
    private Bench() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        if (List.of(args).contains("--help")) {
            System.out.print(Options.USAGE);
            return;
        }
        Path repository = Path.of(System.getProperty("firth.root", "")).toAbsolutePath();
        Options options;
        try {
            options = Options.parse(List.of(args), repository.resolve("bench/target/work"));
        } catch (IllegalArgumentException e) {
            System.err.print(e.getMessage() + "\n" + Options.USAGE);
            System.exit(2);
            return;
        }
        if (options.compare()) {
            CompareReport report = new CompareBench(repository, options).measure();
            System.out.print(report.markdown());
            System.exit(report.hasFailures() ? 1 : 0);
        }
        Report report = measure(options, new Contestants(repository, options.work()));
        System.out.print(report.markdown());
        System.exit(report.hasFailures() ? 1 : 0);
    }

    private static Report measure(Options options, Contestants contestants) throws IOException, InterruptedException {
        for (Tool tool : options.tools()) {
            if (options.cases().stream().anyMatch(tool::takesPartIn)) {
                System.err.println("Preparing " + tool.title);
                contestants.prepare(tool);
            }
        }
        Report report = new Report();
        for (Case timed : options.cases()) {
            TimedTable table = TimedTable.in(options.work(), timed.files);
            for (int round = 0; round < options.runs(); round++) {
                for (Tool tool : options.tools()) {
                    if (tool.takesPartIn(timed) && !report.failed(timed, tool)) {
                        runOnce(contestants, tool, timed, table, report);
                    }
                }
            }
            table.reset();
        }
        return report;
    }

    private static void runOnce(Contestants contestants, Tool tool, Case timed, TimedTable table, Report report)
            throws InterruptedException {
        try {
            Run run = contestants.time(tool, timed, table);
            System.err.printf(Locale.ROOT, "%s; %s: %.2f s%n", timed.title, tool.title, run.seconds());
            report.add(timed, tool, run);
        } catch (IOException e) {
            System.err.println(timed.title + "; " + tool.title + " failed: " + e);
            report.fail(timed, tool, e.toString());
        }
    }
}
