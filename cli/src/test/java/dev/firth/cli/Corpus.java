package dev.firth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Delta tables with their expected rows: a few from the test kit, and those under {@code spark} in the folder that
 * {@code -Dcorpus} names.
 */
final class Corpus {
    private final Map<String, Path> tables = new TreeMap<>();
    private final Map<String, List<String>> flags = new TreeMap<>();
    private final Path folder;
    private final DeltaTable source;

    Corpus(Path folder) throws IOException {
        this.folder = folder;
        Files.createDirectories(expected());
        source = DeltaTable.builder(folder.resolve("source"), "id long").create(Row.of("id", 1L), Row.of("id", 2L));
        add(source, "id long");
        Files.copy(expected().resolve("source.parquet"), expected().resolve("clone.parquet"));

        DeltaTable vectors = DeltaTable.create(folder.resolve("source2"), "id long, part string", "part");
        vectors.append(LongStream.range(0, 20)
                .mapToObj(id -> Row.of("id", id, "part", "p" + id % 2))
                .toList());
        vectors.deleteByVector(row -> row.getLong("id") % 3 == 0);
        add(vectors, "id long, part string");

        DeltaTable mended =
                DeltaTable.builder(folder.resolve("mended"), "n integer").create(Row.of("n", 1));
        mended.widen("n", "double");
        mended.append(Row.of("n", 2.5));
        add(mended, "n double");

        String corpus = System.getProperty("corpus");
        if (corpus != null) {
            try (Stream<Path> cases = Files.list(Path.of(corpus, "spark"))) {
                for (Path each : cases.filter(path -> Files.isDirectory(path.resolve("expected")))
                        .toList()) {
                    add(each);
                }
            }
        }
    }

    /** Holds NAME.parquet for each table. */
    Path expected() {
        return folder.resolve("expected");
    }

    Set<String> names() {
        Set<String> names = new TreeSet<>(tables.keySet());
        names.add("clone");
        return names;
    }

    /** The flags of {@code firth sync} for the tables that need some of their own. */
    Map<String, List<String>> flags() {
        return flags;
    }

    /** Copies each table to a lake, and makes {@code clone} there, a shallow clone of {@code source}. */
    void copyTo(ObjectStore store, Location lake) throws IOException {
        for (Map.Entry<String, Path> table : tables.entrySet()) {
            for (Path file : files(table.getValue())) {
                store.upload(
                        lake.resolve(table.getKey() + '/' + table.getValue().relativize(file)), file);
            }
        }
        Path commit = source.commitFile(0);
        store.put(
                lake.resolve("clone/_delta_log/" + commit.getFileName()),
                Files.readString(commit)
                        .replace("\"path\":\"", "\"path\":\"" + lake + "/source/")
                        .getBytes(UTF_8));
    }

    private void add(DeltaTable table, String columns) throws IOException {
        String name = table.root().getFileName().toString();
        tables.put(name, table.root());
        DeltaTable plain = DeltaTable.builder(folder.resolve(name + "-rows"), columns)
                .create(table.latest().rows().toArray(Row[]::new));
        Path rows = files(plain.root()).stream()
                .filter(file -> file.toString().endsWith(".parquet"))
                .findFirst()
                .orElseThrow();
        Files.copy(rows, expected().resolve(name + ".parquet"));
    }

    private void add(Path written) throws IOException {
        String name = written.getFileName().toString();
        tables.put(name, written.resolve("table"));
        Path newest = Collections.max(
                files(written.resolve("expected")),
                Comparator.comparing(
                        file -> Long.valueOf(file.getFileName().toString().replaceAll("\\D", ""))));
        Files.copy(newest, expected().resolve(name + ".parquet"));
        if (Files.exists(written.resolve("sync-flags"))) {
            flags.put(
                    name,
                    List.of(Files.readString(written.resolve("sync-flags"))
                            .strip()
                            .split("\\s+")));
        }
    }

    private static List<Path> files(Path root) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }
}
