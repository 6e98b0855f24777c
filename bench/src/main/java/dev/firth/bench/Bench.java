package dev.firth.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The program behind {@code bench/run}. Exits with 1 if a run failed and 2 on bad usage; a missed bar is only reported. */
public final class Bench {
    private interface Benchmark {
        Results<?, ?> measure() throws IOException, InterruptedException;
    }

    private Bench() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        if (List.of(args).contains("--help")) {
            System.out.print(Options.USAGE);
            return;
        }
        Path repository = Path.of(System.getProperty("firth.root", "")).toAbsolutePath();
        Benchmark benchmark;
        try {
            benchmark = choose(List.of(args), repository);
        } catch (IllegalArgumentException e) {
            System.err.print(e.getMessage() + "\n" + Options.USAGE);
            System.exit(2);
            return;
        }
        Results<?, ?> report = benchmark.measure();
        System.out.print(report.markdown());
        System.exit(report.hasFailures() ? 1 : 0);
    }

    private static Benchmark choose(List<String> args, Path repository) {
        Path work = repository.resolve("bench/target/work");
        if (args.indexOf("link") == 0) {
            return new LinkBench(repository, args.subList(1, args.size()), work)::measure;
        } else if (args.indexOf("api") == 0) {
            return new ApiBench(repository, args.subList(1, args.size()), work)::measure;
        } else if (args.indexOf("serve") == 0) {
            return new ServeBench(repository, ServeOptions.parse(args.subList(1, args.size()), work))::measure;
        } else if (args.indexOf("copy") == 0) {
            return new CopyBench(repository, args.subList(1, args.size()), work)::measure;
        } else if (args.indexOf("plan") == 0) {
            return new PlanBench(repository, args.subList(1, args.size()), work)::measure;
        } else if (args.indexOf("spark") == 0) {
            return new SparkBench(repository, args.subList(1, args.size()), work)::measure;
        } else if (args.indexOf("tree") == 0) {
            return new TreeBench(args.subList(1, args.size()), work)::measure;
        }
        Options options = Options.parse(args, work);
        return options.compare()
                ? new CompareBench(repository, options)::measure
                : () -> measure(options, new Contestants(repository, options.work()));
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
                    if (tool.takesPartIn(timed)) {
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
        Report.Entry entry = new Report.Entry(timed, tool);
        report.attempt(entry, () -> {
            Run run = contestants.time(tool, timed, table);
            System.err.printf(Locale.ROOT, "%s: %.2f s%n", entry, run.seconds());
            report.add(entry, run);
        });
    }
}
