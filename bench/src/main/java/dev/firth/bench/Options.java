package dev.firth.bench;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The command line.
 *
 * @param compare whether comparisons are timed, with {@code sizes}, or syncs, with {@code cases} and {@code tools}
 */
record Options(boolean compare, Set<Case> cases, Set<Tool> tools, Set<Size> sizes, int runs, int peerRuns, Path work) {
    static final String USAGE = """
            Usage: bench/run [sync] [--cases A,B] [--tools A,B] [--runs N] [--work DIR]
                   bench/run link [--tables N] [--delay MS] [--sample N] [--work DIR]
                   bench/run compare [--rows A,B] [--runs N] [--peer N] [--work DIR]
                   bench/run copy [--rows A,B] [--cases A,B] [--runs N] [--peer N] [--work DIR]
                   bench/run serve [--cases A,B] [--tables N] [...] [--work DIR]
                   bench/run api [--tables N] [--stored-runs N] [--calls N] [--work DIR]
                   bench/run plan [--days N] [--runs N] [--work DIR]
                   bench/run tree [--files A,B] [--runs N] [--work DIR]
                   bench/run spark [prepare] [--cases A,B] [--rows A,B] [--files N] [--tables N] [--runs N] [--work DIR]
              --cases  small, large, commit, large-256m, million-256m (default: all)
              --tools  firth, uniform, kernel (default: all)
              --rows   6m, 60m: TPC-H lineitem at scale 1 and 10 (default: both)
              --runs   timed runs of each case and tool (default: 3 for compare, copy and tree, 1 for spark, otherwise 5)
              --files  the sizes of the tree's tables (default: 1000,100000,1000000)
              --days   the size of the planned table, at 1,000 files a day (default: 1000)
              --peer   in how many of those runs DuckDB, or for copy Spark, takes part (default: all)
              --work   where tables are generated and kept for reuse (default: bench/target/work)
            For copy, which needs psql:
              --cases  delta, iceberg, duckdb, spark-delta, spark-iceberg, psql-in, load, psql-out, unload
            For spark, which needs micromamba:
              prepare   only build, and generate the tables
              --cases   start, compare, copy, csv, compare-files, copy-files, sync (default: all)
              --files   in the table of tiny files (default: 100000)
              --tables  in the lake (default: 2000)
            For serve:
              --cases         visible, published, load, idle (default: all)
              --tables        tables in the first three cases (default: 1000)
              --commits       timed commits, at most 5 for each table (default: 500)
              --connections   connections that load tables (default: 8)
              --seconds       the length of one server's turn at loads (default: 10)
              --idle-tables   tables in the idle case (default: 10000)
              --idle-seconds  its interval (default: 30)
            For api:
              --tables       tables, in steps of 200 (default: 10000)
              --stored-runs  runs in the store, a multiple of that (default: 100000)
              --calls        timed calls of each kind (default: 40)
            For link:
              --tables  remote tables, 100 to a namespace (default: 10000)
              --delay   milliseconds added to each remote call (default: 20)
              --sample  tables loaded to check Firth, and to time Iceberg's client (default: 200)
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
        Map<String, String> given = values(
                args.subList(compare || args.indexOf("sync") == 0 ? 1 : 0, args.size()),
                compare
                        ? List.of("--rows", "--runs", "--peer", "--work")
                        : List.of("--cases", "--tools", "--runs", "--work"));
        return new Options(
                compare,
                choose(Case.class, Case::name, given.get("--cases")),
                choose(Tool.class, Tool::name, given.get("--tools")),
                choose(Size.class, size -> size.title, given.get("--rows")),
                count(given, "--runs", compare ? 3 : 5),
                count(given, "--peer", Integer.MAX_VALUE),
                work(given, defaultWork));
    }

    /** Pairs each option with its value. */
    static Map<String, String> values(List<String> args, List<String> known) {
        Map<String, String> given = new HashMap<>();
        for (int i = 0; i < args.size(); i += 2) {
            String option = args.get(i);
            if (!known.contains(option)) {
                throw new IllegalArgumentException("Unknown option " + option);
            } else if (i + 1 == args.size()) {
                throw new IllegalArgumentException(option + " needs a value");
            }
            given.put(option, args.get(i + 1));
        }
        return given;
    }

    static int count(Map<String, String> given, String option, int otherwise) {
        String value = given.get(option);
        int count = value == null ? otherwise : Integer.parseInt(value);
        if (count < 1) {
            throw new IllegalArgumentException(option + " must be at least 1");
        }
        return count;
    }

    static Path work(Map<String, String> given, Path otherwise) {
        return Path.of(given.getOrDefault("--work", otherwise.toString()))
                .toAbsolutePath()
                .normalize();
    }

    /** Without names, all are chosen. */
    static <E extends Enum<E>> Set<E> choose(Class<E> type, Function<E, String> nameOf, @Nullable String names) {
        if (names == null) {
            return EnumSet.allOf(type);
        }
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
