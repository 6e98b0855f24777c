package dev.firth.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** A generated table in the work folder, which can be put back as it was generated. */
final class TimedTable {
    private final Path home;
    private final int files;

    private TimedTable(Path home, int files) {
        this.home = home;
        this.files = files;
    }

    /** Generates the table, unless an earlier run finished doing so. */
    static TimedTable in(Path work, int files) throws IOException {
        TimedTable table = new TimedTable(work.resolve("firth-bench-" + files), files);
        // The spare copy of the hint is made last, so it also marks a finished table.
        if (!Files.exists(table.spareHint())) {
            System.err.println("Generating " + files + " files in " + table.root());
            Folders.delete(table.home);
            new TableGenerator(table.root(), files).write(table.nextCommit());
            Files.copy(table.log().resolve(TableGenerator.CHECKPOINT_HINT), table.spareHint());
        }
        return table;
    }

    Path root() {
        return home.resolve("table");
    }

    /** Where Firth's mirror goes. */
    Path mirror() {
        return home.resolve("mirror");
    }

    /** The files of the table as generated. */
    int files() {
        return files;
    }

    /** Removes every later commit, and all Iceberg metadata. */
    void reset() throws IOException {
        Set<String> generated =
                new HashSet<>(Set.of(TableGenerator.logName(TableGenerator.LAST_VERSION, "checkpoint.parquet")));
        for (int version = 0; version <= TableGenerator.LAST_VERSION; version++) {
            generated.add(TableGenerator.logName(version, "json"));
        }
        Folders.delete(mirror());
        Folders.keepOnly(root(), name -> name.equals("_delta_log") || name.startsWith("day="));
        Folders.keepOnly(log(), generated::contains);
        Files.copy(spareHint(), log().resolve(TableGenerator.CHECKPOINT_HINT));
    }

    /** Commits ten more files. Once after each reset. */
    void append() throws IOException {
        Files.copy(nextCommit(), log().resolve(TableGenerator.logName(TableGenerator.LAST_VERSION + 1, "json")));
    }

    private Path log() {
        return root().resolve("_delta_log");
    }

    private Path nextCommit() {
        return home.resolve("next-commit.json");
    }

    private Path spareHint() {
        return home.resolve("checkpoint-hint.json");
    }
}
