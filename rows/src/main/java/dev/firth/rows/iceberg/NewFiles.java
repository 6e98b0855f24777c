package dev.firth.rows.iceberg;

import dev.firth.rows.lake.WholeFiles;
import dev.firth.rows.sink.LoadMark;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.StoreFileIO;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;

/**
 * The files that one commit adds to a table. Each is noted before it is written, so that all can be deleted again,
 * unless the table may list them. Several threads may write.
 */
public final class NewFiles {
    private static final Set<ErrorCode> IN_DOUBT =
            EnumSet.of(ErrorCode.PUBLISH_UNKNOWN, ErrorCode.INTERRUPTED, ErrorCode.OUT_OF_MEMORY, ErrorCode.INTERNAL);

    private final ObjectStore store;
    private final TableMetadata table;
    private final List<Location> written = Collections.synchronizedList(new ArrayList<>());
    private volatile boolean mayHaveLanded;

    public NewFiles(ObjectStore store, TableMetadata table) {
        this.store = store;
        this.table = table;
    }

    /** Whether Firth knows all that a writer of this table must. */
    public static boolean canWrite(TableMetadata table) {
        return table.formatVersion() <= 3 && !table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY);
    }

    /** Stores a Parquet file among the table's data, and returns its location. */
    public String upload(Path file) {
        return upload(file, UUID.randomUUID());
    }

    String upload(Path file, UUID id) {
        String name = dataFolder() + id + ".parquet";
        store.upload(note(name), file);
        return name;
    }

    /** Deletes the data files that have the mark, and that were not noted here. */
    void sweep(LoadMark mark) {
        mark.sweep(
                store,
                Location.parse(dataFolder()),
                written.stream().map(Location::name).collect(Collectors.toSet()));
    }

    /** The table as Iceberg's library changes it: the library writes the manifests here, and hands over the metadata. */
    public Table table(
            TableMetadata start, Supplier<TableMetadata> refresh, BiConsumer<TableMetadata, TableMetadata> commit) {
        return new BaseTable(new Operations(start, refresh, commit), "table", report -> {});
    }

    /** Runs the step that publishes. The files stay from then on, unless it fails in a way that tells it did nothing. */
    public void publishing(Runnable step) {
        mayHaveLanded = true;
        try {
            step.run();
        } catch (RuntimeException e) {
            mayHaveLanded = !(e instanceof CleanableFailure
                    || (e instanceof FirthException known && !IN_DOUBT.contains(known.code())));
            throw e;
        }
    }

    public boolean mayHaveLanded() {
        return mayHaveLanded;
    }

    /** Deletes them all, unless the table may list them. It never fails. */
    public void discard() {
        discardAfter(0);
    }

    /** The metadata after some work of the library, which nobody sees yet. */
    TableMetadata drafted(TableMetadata start, Consumer<Table> work) {
        TableMetadata[] state = {start};
        work.accept(table(start, () -> state[0], (base, next) -> state[0] = next));
        return state[0];
    }

    String dataFile(String ending) {
        return dataFolder() + UUID.randomUUID() + ending;
    }

    void put(String location, byte[] content) {
        store.put(note(location), content);
    }

    FileIO io() {
        return new NotingFiles(this);
    }

    void keep() {
        mayHaveLanded = true;
    }

    int count() {
        return written.size();
    }

    void discardAfter(int kept) {
        if (mayHaveLanded) {
            return;
        }
        boolean interrupted = Thread.interrupted();
        try {
            while (written.size() > kept) {
                store.delete(written.get(written.size() - 1));
                written.remove(written.size() - 1);
            }
        } catch (RuntimeException e) {
            // The rest are orphans, which the table's own maintenance removes.
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    Location note(String location) {
        Location file = Location.parse(location);
        written.add(file);
        return file;
    }

    private String dataFolder() {
        return folder(TableProperties.WRITE_DATA_LOCATION, "data");
    }

    private String folder(String property, String usual) {
        String inside = table.location().replaceFirst("/+$", "") + "/" + usual;
        return table.property(property, inside).replaceFirst("/+$", "") + "/";
    }

    private final class Operations implements TableOperations {
        private final Supplier<TableMetadata> refresh;
        private final BiConsumer<TableMetadata, TableMetadata> commit;
        private TableMetadata current;

        Operations(
                TableMetadata start, Supplier<TableMetadata> refresh, BiConsumer<TableMetadata, TableMetadata> commit) {
            this.current = start;
            this.refresh = refresh;
            this.commit = commit;
        }

        @Override
        public TableMetadata current() {
            return current;
        }

        @Override
        public TableMetadata refresh() {
            current = refresh.get();
            return current;
        }

        @Override
        public void commit(TableMetadata base, TableMetadata next) {
            commit.accept(base, next);
        }

        @Override
        public FileIO io() {
            return NewFiles.this.io();
        }

        @Override
        public String metadataFileLocation(String fileName) {
            return folder(TableProperties.WRITE_METADATA_LOCATION, "metadata") + fileName;
        }

        @Override
        public LocationProvider locationProvider() {
            return new FlatLocations(dataFolder());
        }
    }

    /** The library's own would load a class that the table's properties name. */
    private record FlatLocations(String folder) implements LocationProvider {
        @Override
        public String newDataLocation(String name) {
            return folder + name;
        }

        @Override
        public String newDataLocation(PartitionSpec spec, StructLike partition, String name) {
            return folder + name;
        }
    }

    private record NotingFiles(NewFiles files) implements FileIO {
        @Override
        public InputFile newInputFile(String path) {
            return new WholeFiles(files.store).newInputFile(path);
        }

        @Override
        public InputFile newInputFile(String path, long length) {
            return new WholeFiles(files.store).newInputFile(path, length);
        }

        @Override
        public OutputFile newOutputFile(String path) {
            files.note(path);
            return new StoreFileIO(files.store).newOutputFile(path);
        }

        @Override
        public void deleteFile(String path) {
            files.store.delete(Location.parse(path));
        }
    }
}
