package dev.firth.bench;

import dev.firth.bench.TreeReport.Entry;
import dev.firth.bench.TreeReport.Sample;
import dev.firth.bench.TreeReport.Side;
import dev.firth.formats.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times whole commits and plans on a tree table and on an Iceberg v3 table of the same files, in one JVM. */
final class TreeBench {
    private static final int LOADED_A_COMMIT = 100_000;
    private static final int DELETED = 100;
    private static final int APPENDED_A_COMMIT = 10;

    /** Enough to fill the root once, so that a flush is among them. */
    private static final int APPENDS = 30;

    /** For each filter and each side, before anything is timed. */
    private static final long WARM_UP_NANOS = 1_000_000_000L;

    private final List<Integer> sizes;
    private final int runs;
    private final Path work;
    private final TreeReport report = new TreeReport();

    TreeBench(List<String> args, Path defaultWork) {
        Map<String, String> given = Options.values(args, List.of("--files", "--runs", "--work"));
        this.sizes = Stream.of(
                        given.getOrDefault("--files", "1000,100000,1000000").split(",", -1))
                .map(Integer::valueOf)
                .sorted()
                .distinct()
                .toList();
        if (sizes.get(0) < DELETED) {
            throw new IllegalArgumentException("--files must be at least " + DELETED);
        }
        this.runs = Options.count(given, "--runs", 3);
        this.work = Options.work(given, defaultWork);
    }

    TreeReport measure() throws IOException, InterruptedException {
        for (int files : sizes) {
            generate(table(Side.TREE, files), files);
            generate(table(Side.V3, files), files);
        }
        // The first rounds warm up. The sizes take turns, so that none has a warmer JVM than another.
        for (int round = -2; round < runs; round++) {
            for (int files : sizes) {
                for (Side side : Side.values()) {
                    append(side, files, round);
                }
            }
        }
        for (int files : sizes) {
            for (int round = files == sizes.get(0) ? -10 : 0; round < runs; round++) {
                delete(Side.TREE, files, round);
                delete(Side.V3, files, round);
            }
            for (OrderFile.Query query : OrderFile.queries(files)) {
                report.attempt(Entry.of(query, files, Side.TREE), () -> plan(query, files));
            }
        }
        return report;
    }

    private ListedTable table(Side side, int files) {
        Path folder = work.resolve("tree-" + files);
        return side == Side.TREE
                ? new NativeTreeTable(folder.resolve("tree"))
                : new IcebergV3Table(folder.resolve("v3"), side == Side.V3_FAST);
    }

    /** Unless an earlier run did. A file beside the table lists what it then held. */
    private static void generate(ListedTable table, int files) throws IOException {
        if (!Files.exists(inventory(table))) {
            System.err.println("Generating " + table.root());
            Folders.delete(table.root());
            table.create();
            for (int first = 0; first < files; first += LOADED_A_COMMIT) {
                table.append(OrderFile.range(first, Math.min(files, first + LOADED_A_COMMIT)));
            }
            Map<String, String> held = new TreeMap<>();
            for (Path file : contents(table)) {
                held.put(file.getFileName().toString(), isHint(file) ? Files.readString(file) : "");
            }
            Files.writeString(inventory(table), Json.write(held));
        }
        reset(table);
    }

    private static Path inventory(ListedTable table) {
        return table.root().resolveSibling(table.root().getFileName() + ".json");
    }

    /** These alone are ever overwritten. */
    private static boolean isHint(Path file) {
        return file.endsWith("version-hint.text") || file.endsWith("_last_checkpoint");
    }

    private static List<Path> contents(ListedTable table) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path folder : table.folders()) {
            files.addAll(Folders.list(folder));
        }
        return files;
    }

    private static void reset(ListedTable table) throws IOException {
        Map<?, ?> held = Json.parseObject(Files.readString(inventory(table)));
        for (Path file : contents(table)) {
            Object content = held.get(file.getFileName().toString());
            if (content == null) {
                Folders.delete(file);
            } else if (isHint(file)) {
                Files.writeString(file, content.toString());
            }
        }
    }

    private void append(Side side, int files, int round) throws InterruptedException {
        ListedTable table = table(side, files);
        Entry entry = new Entry(TreeReport.APPEND, false, files, side);
        report.attempt(entry, () -> {
            for (int first = files; first < files + APPENDS * APPENDED_A_COMMIT; first += APPENDED_A_COMMIT) {
                List<OrderFile> added = OrderFile.range(first, first + APPENDED_A_COMMIT);
                Sample sample = commit(table, () -> table.append(added));
                if (round >= 0) {
                    report.add(entry, sample);
                }
            }
            int end = files + APPENDS * APPENDED_A_COMMIT;
            if (round == -2
                    && table.plan(OrderFile.holding(IntStream.of(files, end - 1)))
                                    .size()
                            != 2) {
                throw new IOException("Appended files are missing");
            }
            reset(table);
        });
    }

    private void delete(Side side, int files, int round) throws InterruptedException {
        ListedTable table = table(side, files);
        Entry entry = new Entry(TreeReport.DELETE, false, files, side);
        int[] numbers =
                new Random(round).ints(0, files).distinct().limit(DELETED).toArray();
        List<OrderFile> chosen =
                IntStream.of(numbers).mapToObj(OrderFile::numbered).toList();
        report.attempt(entry, () -> {
            Sample sample = commit(table, () -> table.delete(chosen));
            if (round == 0
                    && !table.plan(OrderFile.holding(IntStream.of(numbers))).isEmpty()) {
                throw new IOException("Deleted files are still listed");
            }
            reset(table);
            if (round >= 0) {
                note(entry, sample);
            }
        });
    }

    private static Sample commit(ListedTable table, Runnable commit) throws IOException {
        Map<Path, String> before = new HashMap<>();
        for (Path file : contents(table)) {
            before.put(file, isHint(file) ? Files.readString(file) : "");
        }
        long start = System.nanoTime();
        commit.run();
        double seconds = (System.nanoTime() - start) / 1e9;
        long bytes = 0;
        int manifests = 0;
        for (Path file : contents(table)) {
            if (!before.containsKey(file)
                    || (isHint(file) && !Files.readString(file).equals(before.get(file)))) {
                bytes += Files.size(file);
                manifests += table.isManifest(file.getFileName().toString()) ? 1 : 0;
            }
        }
        return new Sample(seconds, bytes, manifests);
    }

    private void plan(OrderFile.Query query, int files) throws IOException {
        List<Side> sides = List.of(Side.TREE, Side.V3);
        for (Side side : sides) {
            for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
                table(side, files).plan(query.filter());
            }
        }
        for (int round = 0; round < runs; round++) {
            List<Set<String>> chosen = new ArrayList<>();
            for (Side side : sides) {
                ListedTable table = table(side, files);
                // So that neither pays for the other's garbage.
                System.gc();
                long start = System.nanoTime();
                List<String> found = table.plan(query.filter());
                note(Entry.of(query, files, side), new Sample((System.nanoTime() - start) / 1e9, 0, found.size()));
                chosen.add(found.stream()
                        .map(path -> path.substring(path.lastIndexOf("/data/")) + " of " + found.size())
                        .collect(Collectors.toSet()));
            }
            if (chosen.get(0).isEmpty() || !chosen.get(0).equals(chosen.get(1))) {
                throw new IOException("The sides chose other files: "
                        + chosen.get(0).size() + " against " + chosen.get(1).size());
            }
        }
    }

    private void note(Entry entry, Sample sample) {
        System.err.printf(Locale.ROOT, "%s: %.3f s%n", entry, sample.seconds());
        report.add(entry, sample);
    }
}
