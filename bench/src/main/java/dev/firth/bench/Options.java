package dev.firth.bench;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * The command line.
 *
 * @param compare whether comparisons are timed, with {@code sizes}, or syncs, with {@code cases} and {@code tools}
 */
record Options(boolean compare, Set<Case> cases, Set<Tool> tools, Set<Size> sizes, int runs, int peerRuns, Path work) {
    static final String USAGE = """
            Usage: bench/run [sync] [--cases A,B] [--tools A,B] [--runs N] [--work DIR]
                   bench/run compare [--rows A,B] [--runs N] [--peer N] [--work DIR]
              --cases  small, large, commit, large-256m, million-256m (default: all)
              --tools  firth, uniform, kernel (default: all)
              --rows   6m, 60m: TPC-H lineitem at scale 1 and 10 (default: both)
              --runs   timed runs of each case and tool (default: 5 for sync, 3 for compare)
              --peer   in how many of those runs DuckDB takes part (default: all)
              --work   where tables are generated and kept for reuse (default: bench/target/work)
            The report goes to standard output, and progress to standard error.
            """;

    /** A size of lineitem. */
    enum Size {
        SMALL("6m", 1),
        LARGE("60m", 10);

        final String title;
        final int scale;

        Size(String title, int scale) {
            this.title = title;
            this.scale = scale;
        }
    }

    static Options parse(List<String> args, Path defaultWork) {
        boolean compare = args.indexOf("compare") == 0;
        Set<Case> cases = EnumSet.allOf(Case.class);
        Set<Tool> tools = EnumSet.allOf(Tool.class);
        Set<Size> sizes = EnumSet.allOf(Size.class);
        int runs = compare ? 3 : 5;
        int peerRuns = Integer.MAX_VALUE;
        Path work = defaultWork;
        for (int i = compare || args.indexOf("sync") == 0 ? 1 : 0; i < args.size(); i += 2) {
            String option = args.get(i);
            if (!(compare
                            ? List.of("--rows", "--runs", "--peer", "--work")
                            : List.of("--cases", "--tools", "--runs", "--work"))
                    .contains(option)) {
                throw new IllegalArgumentException("Unknown option " + option);
            } else if (i + 1 == args.size()) {
                throw new IllegalArgumentException(option + " needs a value");
            }
            String value = args.get(i + 1);
            switch (option) {
                case "--cases" -> cases = choose(Case.class, Case::name, value);
                case "--tools" -> tools = choose(Tool.class, Tool::name, value);
                case "--rows" -> sizes = choose(Size.class, size -> size.title, value);
                case "--runs" -> runs = Integer.parseInt(value);
                case "--peer" -> peerRuns = Integer.parseInt(value);
                default -> work = Path.of(value);
            }
        }
        if (runs < 1 || peerRuns < 1) {
            throw new IllegalArgumentException("--runs and --peer must be at least 1");
        }
        return new Options(
                compare,
                cases,
                tools,
                sizes,
                runs,
                peerRuns,
                work.toAbsolutePath().normalize());
    }

    private static <E extends Enum<E>> Set<E> choose(Class<E> type, Function<E, String> nameOf, String names) {
        Set<E> chosen = EnumSet.noneOf(type);
        for (String name : names.split(",", -1)) {
            chosen.add(EnumSet.allOf(type).stream()
                    .filter(choice -> nameOf.apply(choice).replace('_', '-').equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("Unknown choice " + name)));
        }
        return chosen;
    }
}
