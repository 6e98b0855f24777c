package dev.firth.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.parity.Status;
import dev.firth.rows.address.Tables;
import dev.firth.rows.cluster.InProcessCluster;
import dev.firth.storage.FirthException;
import dev.firth.storage.Storage;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/** Runs each copy in one process and on an unruly cluster, into two sinks that must then be alike. */
final class TwoWays {
    static final String ON_DRIVER = "The copy ran on the driver alone, since ";

    final Path alone;
    final Path spread;
    /** Of the last copy on the cluster. */
    CopyReport report;

    int mishaps;

    private final String format;
    private long seed;

    TwoWays(Path folder, String format, long seed) {
        this.alone = folder.resolve("alone").resolve(format);
        this.spread = folder.resolve("spread").resolve(format);
        this.format = format;
        this.seed = seed * 1000;
    }

    /** For a copy that executors must do. In a flag, {@code SINK} stands for the sink's path. */
    void copy(Object source, String... flags) {
        assertThat(run(source, flags)).as("the failure").isNull();
        assertThat(report.warnings()).noneMatch(warning -> warning.startsWith(ON_DRIVER));
    }

    void copyOnDriver(String reason, Object source, String... flags) {
        assertThat(run(source, flags)).as("the failure").isNull();
        assertThat(report.warnings()).contains(ON_DRIVER + reason);
    }

    /** Returns the code and the message. */
    String refused(Object source, String... flags) {
        List<String> before = rows(spread);
        String failure = run(source, flags);
        assertThat(failure).isNotNull();
        assertThat(rows(spread)).isEqualTo(before);
        return failure;
    }

    /** As another reader than Firth's has them, or a file sink's lines after their folders. */
    List<String> rows(Path sink) {
        List<Path> metadata = files(sink, "v\\d+\\.metadata\\.json");
        Stream<String> rows = switch (format) {
            case "delta" ->
                files(sink, "\\d+\\.json").isEmpty()
                        ? Stream.of()
                        : shown(KernelReader.open(sink).rows());
            case "iceberg" ->
                metadata.isEmpty() ? Stream.of() : shown(iceberg(sink).rows());
            case "csv", "json" ->
                files(sink, "part-.*").stream()
                        .flatMap(file -> read(file)
                                .lines()
                                .skip(format.equals("csv") ? 1 : 0)
                                .map(line -> sink.relativize(file.getParent()) + " " + line));
            default -> Stream.of();
        };
        return rows.sorted().toList();
    }

    static List<Path> files(Path folder, String name) {
        if (!Files.exists(folder)) {
            return List.of();
        }
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(file -> file.getFileName().toString().matches(name))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static CopyOptions options(Path sink, String... flags) {
        Map<CopySetting, List<String>> given = new EnumMap<>(CopySetting.class);
        Arrays.stream(CopySetting.values()).forEach(setting -> given.put(setting, new ArrayList<>()));
        for (String flag : flags) {
            String[] parts = flag.replace("SINK", sink.toString()).split(" ", 2);
            given.get(CopySetting.valueOf(parts[0].toUpperCase(Locale.ROOT).replace('-', '_')))
                    .add(parts.length == 1 ? "true" : parts[1]);
        }
        return CopySettings.parse(given, null);
    }

    static IcebergReader iceberg(Path sink) {
        int version = files(sink, "v\\d+\\.metadata\\.json").size();
        return IcebergReader.open(
                sink.resolve("metadata/v" + version + ".metadata.json").toString());
    }

    private String run(Object source, String... flags) {
        String expected;
        try (Tables tables = new Tables(Storage.local())) {
            expected = outcome(tables, source, alone, flags);
        }
        String actual;
        try (InProcessCluster cluster = new InProcessCluster(1 + (int) (seed % 2), seed++).unruly();
                Tables tables = cluster.tables()) {
            actual = outcome(tables, source, spread, flags);
            mishaps += cluster.mishaps();
        }
        assertThat(actual).as("%s, seed %d", List.of(flags), seed).isEqualTo(expected);
        assertThat(rows(spread)).as("%s, seed %d", List.of(flags), seed).isEqualTo(rows(alone));
        assertNoStrays();
        return report == null ? actual : null;
    }

    /** All of a report but its times, the sink's pin and the count of files. */
    private String outcome(Tables tables, Object source, Path sink, String... flags) {
        String text;
        try {
            report = Copy.run(tables, source.toString(), format + ":" + sink, options(sink, flags));
            assertThat(
                            report.proof() == null
                                    ? Status.PASS_CLEAN
                                    : report.proof().status())
                    .as("%s", report.proof())
                    .isEqualTo(Status.PASS_CLEAN);
            text = Arrays.asList(
                            report.outcome(),
                            report.route(),
                            report.sourcePin(),
                            report.rowsRead(),
                            report.rowsRejected(),
                            report.loaded().inserted(),
                            report.loaded().updated(),
                            report.loaded().deleted(),
                            report.plan(),
                            report.proof() == null ? null : report.proof().counts(),
                            report.proof() == null
                                    ? null
                                    : report.proof().right().proof(),
                            report.warnings().stream()
                                    .filter(warning -> !warning.startsWith(ON_DRIVER))
                                    .sorted()
                                    .toList())
                    .toString();
        } catch (FirthException e) {
            report = null;
            text = e.code() + " " + e.getMessage();
        }
        return text.replace(sink.toString(), "SINK");
    }

    private void assertNoStrays() {
        assertThat(files(spread.getParent().getParent(), "\\.firth-.*|.*\\.staged|.*\\.tmp"))
                .isEmpty();
        StringBuilder listed = new StringBuilder();
        if (format.equals("delta")) {
            files(spread, "\\d+\\.json").forEach(commit -> listed.append(read(commit)));
        } else if (!format.equals("iceberg")) {
            return;
        } else if (!files(spread, "v1\\.metadata\\.json").isEmpty()) {
            Table table = iceberg(spread).table();
            Set<String> paths = new HashSet<>();
            for (Snapshot snapshot : table.snapshots()) {
                snapshot.addedDataFiles(table.io()).forEach(file -> paths.add(file.location()));
                snapshot.addedDeleteFiles(table.io()).forEach(file -> paths.add(file.location()));
            }
            listed.append(paths);
        }
        assertThat(files(spread, "(part-)?[-0-9a-f]{36}\\.parquet"))
                .allMatch(file -> listed.indexOf(file.getFileName().toString()) >= 0);
    }

    private static Stream<String> shown(List<Row> rows) {
        return rows.stream().map(Row::toString);
    }
}
