package dev.firth.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The command line of {@code bench/run serve}.
 *
 * @param turnSeconds how long one server is loaded at a time
 * @param idleSeconds the interval of the idle case
 */
record ServeOptions(
        Set<ServeCase> cases,
        int tables,
        int commits,
        int connections,
        int turnSeconds,
        int idleTables,
        int idleSeconds,
        Path work) {
    static ServeOptions parse(List<String> args, Path defaultWork) {
        Map<String, String> given = Options.values(
                args,
                List.of(
                        "--cases",
                        "--tables",
                        "--commits",
                        "--connections",
                        "--seconds",
                        "--idle-tables",
                        "--idle-seconds",
                        "--work"));
        int tables = Options.count(given, "--tables", 1000);
        // The two intervals of the published case draw on the same spare commits.
        int most = (int) Math.min(Integer.MAX_VALUE, (long) tables * Lake.SPARE_COMMITS / 2);
        int commits = Options.count(given, "--commits", Math.min(500, most));
        if (commits > most) {
            throw new IllegalArgumentException("--commits must be at most " + most + " with " + tables + " tables");
        }
        return new ServeOptions(
                Options.choose(ServeCase.class, ServeCase::name, given.get("--cases")),
                tables,
                commits,
                Options.count(given, "--connections", 8),
                Options.count(given, "--seconds", 10),
                Options.count(given, "--idle-tables", 10_000),
                Options.count(given, "--idle-seconds", 30),
                Options.work(given, defaultWork));
    }
}
