package dev.firth.bench;

import dev.firth.testkit.IcebergReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.RESTCatalog;

/** Times the same {@code planFiles} call of Iceberg's library twice: planning itself, and asking {@code firth serve}. */
final class PlanBench {
    private static final TableIdentifier ORDERS = TableIdentifier.of("bench", "orders");
    /** For each filter and each side, before anything is timed. */
    private static final long WARM_UP_NANOS = 3_000_000_000L;

    private final Path launcher;
    private final int days;
    private final int runs;
    private final Path work;
    private final PlanReport report = new PlanReport();

    PlanBench(Path repository, List<String> args, Path defaultWork) {
        Map<String, String> given = Options.values(args, List.of("--days", "--runs", "--work"));
        this.launcher = repository.resolve("firth");
        this.days = Options.count(given, "--days", 1000);
        this.runs = Options.count(given, "--runs", 5);
        this.work = Options.work(given, defaultWork);
    }

    private record Planned(List<String> files, double seconds) {}

    PlanReport measure() throws IOException, InterruptedException {
        PlanTable generated = PlanTable.in(work, days);
        Path metadata = generated.metadataFolder();
        List<Path> original = Folders.list(metadata);
        Path folder = work.resolve("firth-bench-output/plan");
        String token = UUID.randomUUID().toString();
        try (ServerProcess firth = ServerProcess.firth(launcher, work, token, folder);
                RESTCatalog catalog = new RESTCatalog()) {
            catalog.setConf(new Configuration());
            catalog.initialize(
                    "firth",
                    Map.of(
                            "uri", firth.url() + "/iceberg",
                            "token", token,
                            "io-impl", "org.apache.iceberg.hadoop.HadoopFileIO",
                            "rest-metrics-reporting-enabled", "false",
                            "scan-planning-mode", "server"));
            catalog.createNamespace(Namespace.of("bench"));
            catalog.registerTable(ORDERS, generated.metadata().toString());
            compare(generated, catalog.loadTable(ORDERS), folder.resolve("home/overlay"));
        } finally {
            Folders.keepOnly(metadata, name -> original.contains(metadata.resolve(name)));
        }
        return report;
    }

    private void compare(PlanTable generated, Table served, Path overlay) throws IOException, InterruptedException {
        Table direct = IcebergReader.open(generated.metadata().toString()).table();
        Map<String, Expression> filters = generated.filters();
        Expression everyManifest = filters.values().iterator().next();
        double first = plan(served, everyManifest).seconds;
        long overlayBytes = size(overlay);
        long manifestBytes = size(generated.metadataFolder());
        System.err.printf(Locale.ROOT, "First plan: %.1f s%n", first);
        for (Expression filter : filters.values()) {
            for (Table table : List.of(direct, served)) {
                for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
                    plan(table, filter);
                }
            }
        }
        for (int round = 0; round < runs; round++) {
            for (Map.Entry<String, Expression> filter : filters.entrySet()) {
                report.attempt(filter.getKey(), () -> {
                    Planned theirs = plan(direct, filter.getValue());
                    Planned ours = plan(served, filter.getValue());
                    if (!ours.files.equals(theirs.files)) {
                        throw new IOException(
                                "Firth chose other files: " + ours.files.size() + " against " + theirs.files.size());
                    }
                    System.err.printf(
                            Locale.ROOT,
                            "%s: Iceberg %.3f s, Firth %.3f s%n",
                            filter.getKey(),
                            theirs.seconds,
                            ours.seconds);
                    report.add(filter.getKey(), new PlanReport.Sample(ours.files.size(), theirs.seconds, ours.seconds));
                });
            }
        }
        served.newFastAppend().appendManifest(generated.nextDay()).commit();
        report.absorbed(new PlanReport.Absorbed(
                (long) days * PlanTable.FILES_A_DAY,
                first,
                plan(served, everyManifest).seconds,
                overlayBytes,
                manifestBytes));
    }

    private static Planned plan(Table table, Expression filter) throws IOException {
        List<String> files = new ArrayList<>();
        long start = System.nanoTime();
        try (CloseableIterable<FileScanTask> tasks =
                table.newScan().filter(filter).planFiles()) {
            tasks.forEach(task -> files.add(task.file().location()));
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        files.sort(null);
        return new Planned(files, seconds);
    }

    private static long size(Path folder) throws IOException {
        return Folders.list(folder).stream()
                .mapToLong(file -> file.toFile().length())
                .sum();
    }
}
