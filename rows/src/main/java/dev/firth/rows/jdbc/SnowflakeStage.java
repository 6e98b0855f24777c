package dev.firth.rows.jdbc;

import dev.firth.rows.files.Scratch;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Redactor;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;

/** A run's own folder in a stage. Its name hides it from readers of the folder above. */
final class SnowflakeStage implements AutoCloseable {
    private static final String RUNS = "_firth-staging";

    private final SnowflakeRunner runner;
    private final SnowflakeReach reach;
    private final String own = RUNS + "/" + SnowflakeRuns.next() + "/";

    private final AtomicInteger uploads = new AtomicInteger();
    private boolean closed;

    private SnowflakeStage(SnowflakeRunner runner, SnowflakeReach reach) {
        this.runner = runner;
        this.reach = reach;
    }

    /** Also removes the folders of dead runs. */
    static SnowflakeStage open(SnowflakeRunner runner, SnowflakeReach reach) {
        SnowflakeStage stage = new SnowflakeStage(runner, reach);
        try {
            reach.create(runner);
        } catch (FirthException e) {
            reach.drop(runner);
            throw e;
        }
        SnowflakeRunner.quietly(stage::sweep);
        return stage;
    }

    String at(String below) {
        return reach.at(own + below);
    }

    /** Returns the file's name in the folder. */
    String put(Path file) {
        String folder = uploads.getAndIncrement() + "/";
        String name = folder + file.getFileName();
        SnowflakeFolder external = reach.folder();
        if (external == null) {
            String sql = "PUT " + local(file.toAbsolutePath().toString()) + " " + at(folder)
                    + " AUTO_COMPRESS = FALSE SOURCE_COMPRESSION = NONE OVERWRITE = TRUE";
            require("UPLOADED", runner.ask(sql, "status", "message"));
        } else if (runner.isDry()) {
            runner.note("Upload each file to " + external.location().resolve(own));
        } else {
            external.store().upload(external.location().resolve(own + name), file);
        }
        return name;
    }

    /** Lends a file to a reader. One in an internal stage is fetched first, and deleted afterwards. */
    void read(String name, BiConsumer<ObjectStore, Location> reader) {
        SnowflakeFolder external = reach.folder();
        if (external != null) {
            reader.accept(external.store(), external.location().resolve(own + name));
            return;
        }
        try (Scratch fetched = new Scratch()) {
            Path folder =
                    runner.isDry() ? Path.of("/tmp/firth") : fetched.next().resolveSibling("");
            // The name is only a prefix to Snowflake. Its extension keeps it from matching another file.
            require("DOWNLOADED", runner.ask("GET " + at(name) + " " + local(folder + "/"), "status", "message"));
            reader.accept(Storage.local(), Location.of(folder.resolve(name.substring(name.lastIndexOf('/') + 1))));
        } catch (IOException e) {
            throw SnowflakeErrors.localFile(e);
        }
    }

    /** Removes the files. It never fails. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            SnowflakeRunner.quietly(() -> remove(own));
            reach.drop(runner);
        }
    }

    /** The same with no DDL, which would commit a transaction that may be open. The session's end drops the stage. */
    void abandon() {
        closed = true;
        if (reach.folder() != null) {
            SnowflakeRunner.quietly(() -> remove(own));
        }
    }

    private void sweep() {
        SnowflakeFolder external = reach.folder();
        Set<String> runs = new TreeSet<>();
        if (external != null && !runner.isDry()) {
            runs.addAll(external.store().listFolders(external.location().resolve(RUNS)));
        } else if (external == null && reach.definition() == null) {
            for (Map<String, String> file : runner.ask("LIST " + reach.at(RUNS + "/"), "name")) {
                Matcher run = SnowflakeRuns.NAME.matcher(file.getOrDefault("name", ""));
                if (run.find()) {
                    runs.add(run.group());
                }
            }
        }
        runs.stream().filter(SnowflakeRuns::isDead).forEach(run -> remove(RUNS + "/" + run + "/"));
    }

    private void remove(String folder) {
        SnowflakeFolder external = reach.folder();
        if (external != null && runner.isDry()) {
            runner.note("Delete the files in " + external.location().resolve(folder));
        } else if (external != null) {
            ObjectStore store = external.store();
            store.listTree(external.location().resolve(folder)).forEach(file -> store.delete(file.location()));
        } else if (reach.definition() == null) {
            runner.run("REMOVE " + reach.at(folder));
        }
    }

    /** The driver tells a failed transfer by a row, and not by an error. */
    private void require(String status, List<Map<String, String>> answer) {
        if (!runner.isDry()
                && (answer.isEmpty() || !answer.stream().allMatch(row -> status.equals(row.get("status"))))) {
            throw SnowflakeErrors.miscounted("A staged file was not " + Syntax.LOWER.apply(status) + ": "
                    + new Redactor().redact(answer.toString()));
        }
    }

    /** The driver reads the path out of the statement itself, and takes it for a pattern. */
    private static String local(String path) {
        if (path.matches("(?s).*['*?].*")) {
            throw SnowflakeErrors.usage(
                    "Snowflake's driver cannot use " + path + ", for a quote or a wildcard in its name",
                    "Choose another folder with FIRTH_OPTS=-Djava.io.tmpdir=DIR");
        }
        return SnowflakeDialect.SYNTAX.literal("file://" + path);
    }
}
