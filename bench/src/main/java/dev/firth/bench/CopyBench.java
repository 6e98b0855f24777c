package dev.firth.bench;

import dev.firth.bench.Options.Size;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.tools.ToolProvider;

/** Times copies of lineitem as whole processes. A time counts only if DuckDB or psql then finds the rows. */
final class CopyBench {
    private final Path repository;
    private final Set<Size> sizes;
    private final Set<CopyCase> cases;
    private final int runs;
    private final int peerRuns;
    private final Path work;
    private final Path scratch;
    private final Path out;
    private int port;
    private boolean loaded;

    CopyBench(Path repository, List<String> args, Path defaultWork) {
        Map<String, String> given = Options.values(args, List.of("--rows", "--cases", "--runs", "--peer", "--work"));
        this.repository = repository;
        this.sizes = Options.choose(Size.class, size -> size.title, given.get("--rows"));
        this.cases = Options.choose(CopyCase.class, CopyCase::name, given.get("--cases"));
        this.runs = Options.count(given, "--runs", 3);
        this.peerRuns = Options.count(given, "--peer", Integer.MAX_VALUE);
        this.work = Options.work(given, defaultWork);
        this.scratch = work.resolve("firth-bench-output/copy");
        this.out = scratch.resolve("out");
    }

    CopyResults measure() throws IOException, InterruptedException {
        run(List.of(repository.resolve("firth"), "--version"));
        if (cases.contains(CopyCase.SPARK_DELTA) || cases.contains(CopyCase.SPARK_ICEBERG)) {
            prepareSpark();
        }
        CopyResults results = new CopyResults();
        try (EmbeddedPostgres postgres = cases.stream().anyMatch(CopyCase::needsPostgres) ? startPostgres() : null) {
            port = postgres == null ? 0 : postgres.getPort();
            Files.writeString(
                    scratch.resolve("connections.yaml"),
                    "db: {type: postgresql, host: 127.0.0.1, port: " + port
                            + ", database: postgres, user: postgres}\n");
            for (Size size : sizes) {
                LineItemFile file = LineItemFile.in(work.resolve(size.title), size.scale);
                loaded = false;
                for (int round = 0; round < runs; round++) {
                    for (CopyCase timed : cases) {
                        CopyResults.Entry entry = new CopyResults.Entry(size, timed);
                        if (round < peerRuns || !timed.title.startsWith("Spark")) {
                            results.attempt(entry, () -> results.add(entry, time(entry, file)));
                        }
                    }
                }
            }
        } finally {
            Folders.delete(out);
            Folders.delete(scratch.resolve("postgres"));
        }
        return results;
    }

    private Run time(CopyResults.Entry entry, LineItemFile file) throws IOException, InterruptedException {
        CopyCase timed = entry.timed();
        boolean loads = timed == CopyCase.LOAD || timed == CopyCase.PSQL_IN;
        boolean unloads = timed.needsPostgres() && !loads;
        Folders.delete(out);
        Files.createDirectories(out);
        if (loads || (unloads && !loaded)) {
            loaded = false;
            run(psql("DROP TABLE IF EXISTS lineitem; CREATE TABLE lineitem (" + LineItemFile.COLUMNS + ")"));
        }
        if (unloads && !loaded) {
            run(command(CopyCase.PSQL_IN, file.csv()));
            check(CopyCase.PSQL_IN, file);
        } else if (!unloads) {
            // Each contestant finds the file in the page cache.
            Files.copy(file.csv(), OutputStream.nullOutputStream());
        }
        run(List.of("sync"));
        Run run = run(command(timed, file.csv()));
        System.err.printf(Locale.ROOT, "%s: %.2f s, %d MB%n", entry, run.seconds(), run.peakKilobytes() / 1024);
        check(timed, file);
        return run;
    }

    private List<Object> command(CopyCase timed, Path csv) throws IOException {
        Path firth = repository.resolve("firth");
        return switch (timed) {
            case DELTA -> List.of(firth, "copy", csv, out.resolve("table"), "--sink-format", "delta");
            case ICEBERG -> List.of(firth, "copy", csv, out.resolve("table"), "--sink-format", "iceberg");
            case LOAD -> List.of(firth, "copy", csv, "conn:db/public.lineitem", "--home", scratch);
            case UNLOAD ->
                List.of(firth, "copy", "conn:db/public.lineitem", out.resolve("rows.csv"), "--home", scratch);
            case PSQL_IN -> psql("\\copy lineitem FROM " + DuckDbQuery.literal(csv) + " (FORMAT csv, HEADER)");
            case PSQL_OUT ->
                psql("\\copy lineitem TO " + DuckDbQuery.literal(out.resolve("rows.csv")) + " (FORMAT csv, HEADER)");
            case DUCKDB ->
                List.of(
                        Run.JAVA,
                        "-cp",
                        System.getProperty("java.class.path"),
                        DuckDbQuery.class.getName(),
                        "COPY (FROM " + readCsv(csv) + ") TO " + DuckDbQuery.literal(out.resolve("rows.parquet")));
            case SPARK_DELTA -> spark("delta", csv);
            case SPARK_ICEBERG -> spark("iceberg", csv);
        };
    }

    /** For a table in PostgreSQL this also sets its hint bits, so that no reader pays for them. */
    private void check(CopyCase timed, LineItemFile file) throws IOException, InterruptedException {
        String found;
        if (timed == CopyCase.LOAD || timed == CopyCase.PSQL_IN) {
            found = run(psql(LineItemFile.SUMMARY + "lineitem")).output().strip();
            run(psql("CHECKPOINT"));
            loaded = true;
        } else {
            found = DuckDbQuery.value(LineItemFile.SUMMARY
                    + (timed.needsPostgres()
                            ? readCsv(out.resolve("rows.csv"))
                            : "read_parquet(" + DuckDbQuery.literal(out + "/**/*.parquet") + ")"));
        }
        if (!found.equals(file.summary())) {
            throw new IOException("the rows, cents and characters are " + found + ", not " + file.summary());
        }
    }

    private static String readCsv(Path csv) {
        return "read_csv(" + DuckDbQuery.literal(csv)
                + ", header = true, auto_detect = false, quote = '\"', columns = {"
                + LineItemFile.COLUMNS.replaceAll("(l_\\w+) ([a-z]+(?:\\(15,2\\))?)", "'$1': '$2'") + "})";
    }

    private List<Object> psql(String command) {
        return List.of(
                "psql",
                "-XAtq",
                "-h",
                "127.0.0.1",
                "-p",
                port,
                "-U",
                "postgres",
                "-v",
                "ON_ERROR_STOP=1",
                "-c",
                command);
    }

    private List<Object> spark(String format, Path csv) throws IOException {
        List<Object> command = new ArrayList<>(Contestants.sparkJava());
        command.addAll(List.of(
                "-cp",
                scratch + File.pathSeparator + sparkClassPath(),
                "dev.firth.bench.peers.SparkCopy",
                format,
                csv,
                LineItemFile.COLUMNS.replace(" text", " string"),
                out.resolve("table")));
        return command;
    }

    private void prepareSpark() throws IOException, InterruptedException {
        run(List.of(repository.resolve(".ci/install-spark")));
        String source = repository.resolve("bench/peers/SparkCopy.java").toString();
        if (ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", sparkClassPath(), "-d", scratch.toString(), source)
                != 0) {
            throw new IOException(source + " does not compile");
        }
    }

    private String sparkClassPath() throws IOException {
        Path home = repository.resolve(".tools/spark");
        return Files.readString(home.resolve("classpath")).strip()
                + File.pathSeparator
                + Folders.list(home.resolve("iceberg")).stream()
                        .filter(jar -> jar.toString().contains("spark-runtime"))
                        .findFirst()
                        .orElseThrow();
    }

    private EmbeddedPostgres startPostgres() throws IOException {
        Folders.delete(scratch.resolve("postgres"));
        return EmbeddedPostgres.builder()
                .setDataDirectory(scratch.resolve("postgres"))
                .setServerConfig("listen_addresses", "127.0.0.1")
                .setServerConfig("autovacuum", "off")
                .setLocaleConfig("locale", "C")
                .setPGStartupWait(Duration.ofMinutes(2))
                .start();
    }

    private Run run(List<Object> command) throws IOException, InterruptedException {
        return Run.of(command.stream().map(Object::toString).toList(), Map.of("SPARK_LOCAL_IP", "127.0.0.1"), scratch);
    }
}
