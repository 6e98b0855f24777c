package dev.firth.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firth.bench.Options.Size;
import io.trino.tpch.TextPool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Times comparisons of lineitem. A time counts only if the answer is the known one. */
final class CompareBench {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String firth;
    private final Options options;
    private final Path scratch;

    CompareBench(Path repository, Options options) {
        this.firth = repository.resolve("firth").toString();
        this.options = options;
        this.scratch = options.work().resolve("firth-bench-output");
    }

    CompareReport measure() throws IOException, InterruptedException {
        System.err.println("Preparing Firth");
        Run.of(List.of(firth, "--version"), Map.of(), scratch.resolve("build"));
        CompareReport report = new CompareReport();
        for (Size size : options.sizes()) {
            TpchTables tables = TpchTables.in(
                    options.work().resolve(size.title),
                    () -> new LineItems(size.scale, TextPool.getDefaultTextPool()),
                    TpchTables.FILE_BYTES);
            for (int round = 0; round < options.runs(); round++) {
                warm(tables);
                for (CompareCase timed : CompareCase.values()) {
                    if (timed != CompareCase.DUCKDB || round < options.peerRuns()) {
                        report.attempt(
                                new CompareReport.Entry(size, timed), () -> runOnce(size, timed, tables, report));
                    }
                }
            }
        }
        return report;
    }

    private void runOnce(Size size, CompareCase timed, TpchTables tables, CompareReport report)
            throws IOException, InterruptedException {
        Path folder = scratch.resolve(size.title + "-" + timed.name().toLowerCase(Locale.ROOT));
        if (timed == CompareCase.RECHECK && report.failed(new CompareReport.Entry(size, CompareCase.FIRST_CHECK))) {
            throw new IOException("the first check failed");
        }
        Run run = time(timed, tables, folder);
        JsonNode answer = JSON.readTree(run.output());
        check(timed, tables, answer);
        System.err.printf(Locale.ROOT, "%s; %s: %.2f s%n", size.title, timed.title, run.seconds());
        report.add(size, timed, run, answer);
    }

    private Run time(CompareCase timed, TpchTables tables, Path folder) throws IOException, InterruptedException {
        Path state = scratch.resolve("state.json");
        List<Object> command = new ArrayList<>(List.of(firth, "compare", "--json", tables.delta()));
        switch (timed) {
            case PROOF -> command.add(tables.iceberg());
            case LOCATE -> command.addAll(List.of(tables.planted(), "--key", LineItems.KEY));
            case FIRST_CHECK -> {
                Folders.delete(state);
                command.addAll(List.of(
                        tables.iceberg(), "--state", state, "--left-at", 0, "--right-at", tables.baseSnapshot()));
            }
            case RECHECK -> command.addAll(List.of(tables.iceberg(), "--state", state));
            case DUCKDB ->
                command = List.of(
                        Run.JAVA,
                        "-cp",
                        System.getProperty("java.class.path"),
                        DuckDbExcept.class.getName(),
                        tables.delta(),
                        tables.iceberg().resolve("data"),
                        folder.resolve("spill"));
        }
        return Run.of(
                command.stream().map(Object::toString).toList(), Map.of(), folder, timed == CompareCase.LOCATE ? 1 : 0);
    }

    /** Throws unless the answer is what the tables are known to hold. */
    static void check(CompareCase timed, TpchTables tables, JsonNode answer) throws IOException {
        long rows = timed == CompareCase.FIRST_CHECK ? tables.baseRows() : tables.rows();
        Map<String, Object> expected = switch (timed) {
            case PROOF, FIRST_CHECK, RECHECK -> Map.of("status", "pass_clean", "left_rows", rows, "right_rows", rows);
            case LOCATE ->
                Map.of("only_left", tables.onlyLeft(), "only_right", tables.onlyRight(), "changed", tables.changed());
            case DUCKDB -> Map.of("only_left", 0, "only_right", 0);
        };
        for (Map.Entry<String, Object> field : expected.entrySet()) {
            String found = answer.path(field.getKey()).asText("absent");
            if (!found.equals(field.getValue().toString())) {
                throw new IOException(field.getKey() + " is " + found + ", not " + field.getValue());
            }
        }
    }

    /** Brings the files into the page cache, from which the last round's DuckDB may have pushed them. */
    private static void warm(TpchTables tables) throws IOException {
        for (Path table : List.of(tables.delta(), tables.iceberg(), tables.planted())) {
            Folders.warm(table);
        }
    }
}
