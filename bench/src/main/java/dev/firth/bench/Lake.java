package dev.firth.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Many Delta tables with mirrors, numbered from 0. Each replays the commits of one template under its own table ID, so
 * a commit costs the benchmark almost nothing. Data files are hard links to the template's.
 */
final class Lake {
    static final int HISTORY = 5;
    static final int SPARE_COMMITS = 10;

    private static final int TABLES_PER_NAMESPACE = 100;
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String COLUMNS = "id long, customer integer, name string, city string, price double,"
            + " amount decimal(12,2), quantity integer, shipped date, ts timestamp, paid boolean, note string,"
            + " region string";

    /** Brings every mirror under a root up to date. */
    interface Sync {
        void run(Path root) throws IOException, InterruptedException;
    }

    /** @param appeared {@link System#nanoTime} just before the commit file got its name */
    record Commit(int table, int version, long appeared) {
        double secondsSince() {
            return (System.nanoTime() - appeared) / 1e9;
        }
    }

    private record Published(int number, long deltaVersion) {}

    private final Path home;
    private final int[] versions;
    private final Map<Integer, Published> published = new HashMap<>();

    private Lake(Path home, int tables) {
        this.home = home;
        this.versions = new int[tables];
        Arrays.fill(versions, HISTORY);
    }

    /** Generates the tables that are missing, and again those that an earlier run committed to. */
    static Lake in(Path work, int tables, Sync sync) throws IOException, InterruptedException {
        Lake lake = new Lake(work.resolve("firth-bench-lake-" + tables), tables);
        if (!Files.exists(commitFile(lake.template(), HISTORY + SPARE_COMMITS))) {
            Folders.delete(lake.home);
            writeTemplate(lake.template());
        }
        int[] stale = IntStream.range(0, tables)
                .filter(table -> !lake.isAsGenerated(table))
                .toArray();
        if (stale.length > 0) {
            System.err.println("Generating " + stale.length + " tables in " + lake.root());
            for (int table : stale) {
                Folders.delete(lake.folder(table));
                Files.createDirectories(lake.folder(table).resolve("_delta_log"));
                lake.replay(table, 0);
                lake.replay(table, 1);
            }
            // A mirror's history starts at its first sync, so that comes before the other commits.
            sync.run(lake.root());
            for (int table : stale) {
                for (int version = 2; version <= HISTORY; version++) {
                    lake.replay(table, version);
                }
            }
            sync.run(lake.root());
        }
        return lake;
    }

    Path root() {
        return home.resolve("lake");
    }

    int size() {
        return versions.length;
    }

    static String namespace(int table) {
        return "schema_" + table / TABLES_PER_NAMESPACE;
    }

    static String name(int table) {
        return "table_" + table;
    }

    /** Appends three files to a random table that has a spare commit left. */
    Commit commit(Random random) throws IOException {
        int[] open = IntStream.range(0, size())
                .filter(table -> versions[table] < HISTORY + SPARE_COMMITS)
                .toArray();
        int table = open[random.nextInt(open.length)];
        // Finds the mirror's present state outside the time.
        publishedVersion(table);
        return replay(table, ++versions[table]);
    }

    /** The Delta version of a table's newest metadata file, from the folder alone. */
    long publishedVersion(int table) throws IOException {
        Published known = published.get(table);
        int number = known != null
                ? known.number()
                : Integer.parseInt(Files.readString(metadata(table).resolve("version-hint.text"))
                        .strip());
        while (Files.exists(metadataFile(table, number + 1))) {
            number++;
        }
        if (known == null || known.number() != number) {
            known = new Published(
                    number,
                    deltaVersion(JSON.readTree(metadataFile(table, number).toFile())));
            published.put(table, known);
        }
        return known.deltaVersion();
    }

    /** The Delta version of the current snapshot in Iceberg table metadata, or -1. */
    static long deltaVersion(JsonNode metadata) {
        for (JsonNode snapshot : metadata.path("snapshots")) {
            if (snapshot.path("snapshot-id").equals(metadata.path("current-snapshot-id"))) {
                return snapshot.path("summary").path("firth.delta-version").asLong(-1);
            }
        }
        return -1;
    }

    private boolean isAsGenerated(int table) {
        try {
            return !Files.exists(commitFile(folder(table), HISTORY + 1)) && publishedVersion(table) == HISTORY;
        } catch (IOException noMirror) {
            return false;
        } finally {
            published.remove(table);
        }
    }

    private Commit replay(int table, int version) throws IOException {
        String text = Files.readString(commitFile(template(), version));
        for (String line : text.lines().toList()) {
            JsonNode action = JSON.readTree(line);
            if (action.has("add")) {
                String path = action.at("/add/path").asText();
                link(folder(table).resolve(path), template().resolve(path));
            } else if (action.has("metaData")) {
                text = text.replace(
                        action.at("/metaData/id").asText(), UUID.randomUUID().toString());
            }
        }
        Path draft = Files.writeString(home.resolve("commit.json"), text);
        long appeared = System.nanoTime();
        Files.move(draft, commitFile(folder(table), version), StandardCopyOption.ATOMIC_MOVE);
        return new Commit(table, version, appeared);
    }

    private static void link(Path file, Path target) throws IOException {
        Files.createDirectories(file.getParent());
        if (!Folders.tryLink(file, target)) {
            Files.copy(target, file, StandardCopyOption.REPLACE_EXISTING);
        }
    }

    private static void writeTemplate(Path root) {
        DeltaTable table = DeltaTable.create(root, COLUMNS, "region");
        for (int version = 1; version <= HISTORY + SPARE_COMMITS; version++) {
            table.append(IntStream.range(30 * version, 30 * (version + 1))
                    .mapToObj(Lake::row)
                    .toList());
        }
    }

    private static Row row(int id) {
        Map<String, @Nullable Object> values =
                new LinkedHashMap<>(TableGenerator.sampleRow(id).values());
        values.put("paid", id % 2 == 0);
        values.put("note", "note-" + id);
        values.put("region", List.of("amer", "apac", "emea").get(id % 3));
        return new Row(values);
    }

    private Path template() {
        return home.resolve("template");
    }

    private Path folder(int table) {
        return root().resolve(namespace(table)).resolve(name(table));
    }

    private Path metadata(int table) {
        return folder(table).resolve("_iceberg/metadata");
    }

    private Path metadataFile(int table, int number) {
        return metadata(table).resolve("v" + number + ".metadata.json");
    }

    private static Path commitFile(Path table, int version) {
        return table.resolve("_delta_log").resolve(TableGenerator.logName(version, "json"));
    }
}
