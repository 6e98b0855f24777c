package dev.firth.bench;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The command line. */
record Options(Set<Case> cases, Set<Tool> tools, int runs, Path work) {
    static final String USAGE = """
            Usage: bench/run [--cases A,B] [--tools A,B] [--runs N] [--work DIR]
              --cases  small, large, commit, large-256m, million-256m (default: all)
              --tools  firth, uniform, kernel (default: all)
              --runs   timed runs of each case and tool (default: 5)
              --work   where tables are generated and kept for reuse (default: bench/target/work)
            The report goes to standard output, and progress to standard error.
            """;

    static Options parse(List<String> args, Path defaultWork) {
        Set<Case> cases = EnumSet.allOf(Case.class);
        Set<Tool> tools = EnumSet.allOf(Tool.class);
        int runs = 5;
        Path work = defaultWork;
        for (int i = 0; i < args.size(); i += 2) {
            if (i + 1 == args.size()) {
                throw new IllegalArgumentException(args.get(i) + " needs a value");
            }
            String value = args.get(i + 1);
            switch (args.get(i)) {
                case "--cases" -> cases = choose(Case.class, value);
                case "--tools" -> tools = choose(Tool.class, value);
                case "--runs" -> runs = Integer.parseInt(value);
                case "--work" -> work = Path.of(value);
                default -> throw new IllegalArgumentException("Unknown option " + args.get(i));
            }
        }
        if (runs < 1) {
            throw new IllegalArgumentException("--runs must be at least 1");
        }
        return new Options(cases, tools, runs, work.toAbsolutePath().normalize());
    }

    private static <E extends Enum<E>> Set<E> choose(Class<E> type, String names) {
        Set<E> chosen = EnumSet.noneOf(type);
        for (String name : names.split(",", -1)) {
            chosen.add(EnumSet.allOf(type).stream()
                    .filter(choice -> choice.name().replace('_', '-').equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("Unknown choice " + name)));
        }
        return chosen;
    }
}
