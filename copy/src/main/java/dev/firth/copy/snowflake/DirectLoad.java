package dev.firth.copy.snowflake;

import static java.util.Objects.requireNonNull;

import dev.firth.copy.Shortcut;
import dev.firth.rows.FileChoice;
import dev.firth.rows.FileSet;
import dev.firth.rows.jdbc.SnowflakeColumn;
import dev.firth.rows.jdbc.SnowflakeFiles;
import dev.firth.rows.jdbc.SnowflakeFolder;
import dev.firth.rows.jdbc.SnowflakeOptions;
import dev.firth.rows.jdbc.SnowflakeSink;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Has Snowflake read the source's files where they are. */
final class DirectLoad implements Shortcut {
    private final SnowflakeSink sink;
    private final LoadPlan load;
    private final SnowflakeFolder folder;
    private final SnowflakeFiles files;
    private final boolean purges;

    /**
     * What Snowflake is to read.
     *
     * @param values for each of the load's columns
     */
    record Reading(long rows, List<String> values, Map<String, String> format) {}

    private DirectLoad(
            SnowflakeSink sink, LoadPlan load, SnowflakeFolder folder, SnowflakeFiles files, boolean purges) {
        this.sink = sink;
        this.load = load;
        this.folder = folder;
        this.files = files;
        this.purges = purges;
    }

    static DirectLoad plan(Request request, SnowflakeSink sink, SnowflakeOptions options) throws Obstacle {
        String format = request.source().format();
        Obstacle.unless(format.matches("parquet|csv|json"), "the source is " + format + ", and not plain files");
        FileChoice choice = request.readOptions().files();
        Obstacle.unless(choice.prefix() == null, "it chooses files by a prefix");
        Obstacle.unless(
                choice.modifiedFrom() == null && choice.modifiedBefore() == null, "it chooses files by their times");
        SnowflakeFolder place = requireNonNull(Routes.folder(request.tables(), request.sourceAddress()));
        Obstacle.ifAny(sink.obstacle(place));
        ObjectStore store = place.store();
        ObjectInfo single = store.stat(place.location());
        Location root = single == null ? place.location() : place.location().parent();
        SnowflakeFolder folder = new SnowflakeFolder(store, root);
        Obstacle.ifAny(sink.obstacle(folder));
        List<ObjectInfo> listed = single != null
                ? List.of(single)
                : store.listTree(root).stream()
                        .filter(file -> !name(root, file).matches("(?s)(.*/)?[._].*"))
                        .toList();
        Obstacle.unless(
                new FileSet(store, listed).mark().equals(request.source().mark()),
                "it reads only some of the folder's files");
        List<SnowflakeColumn> columns = sink.loaded(request.load());
        Reading reading = format.equals("parquet")
                ? ParquetReading.of(store, listed, request.read(), columns)
                : new TextReading(request, columns, options).check();
        List<String> names = listed.stream().map(file -> name(root, file)).toList();
        return new DirectLoad(
                sink,
                request.load(),
                folder,
                new SnowflakeFiles(names, reading.rows(), reading.values(), reading.format()),
                options.says("PURGE", true));
    }

    private static String name(Location root, ObjectInfo file) {
        return file.location().below(root);
    }

    @Override
    public List<String> describe() {
        List<String> steps = new ArrayList<>(sink.describe(load, folder, files));
        if (purges) {
            steps.add("-- Delete the source's files, if all their rows are committed");
        }
        return steps;
    }

    @Override
    public long rejected(Loaded loaded) {
        return files.rows() - loaded.inserted();
    }

    @Override
    public Loaded run() {
        Loaded loaded = sink.load(load, folder, files);
        if (!purges) {
            return loaded;
        }
        List<String> warnings = new ArrayList<>(loaded.warnings());
        if (rejected(loaded) > 0) {
            warnings.add("The source's files were not purged, since some of their rows are not loaded");
        } else {
            try {
                files.names()
                        .forEach(name -> folder.store().delete(folder.location().resolve(name)));
            } catch (FirthException e) {
                warnings.add("The rows are committed, but the source's files were not all purged. " + e.getMessage());
            }
        }
        return new Loaded(loaded.inserted(), 0, 0, loaded.files(), loaded.pin(), warnings);
    }
}
