package dev.firth.formats.delta;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a checkpoint of any kind: classic, in parts, or version 2 in JSON or Parquet, with or without sidecars. */
final class CheckpointReader {
    private final ObjectStore store;
    private final Location table;
    private final long version;
    private final Header header = new Header();
    private final List<Part> parts = new ArrayList<>();
    private long filesAtMost;

    private record Part(Location location, long size) {
        boolean isJson() {
            return location.name().endsWith(".json");
        }
    }

    CheckpointReader(ObjectStore store, Location table, LogListing.Checkpoint checkpoint) {
        this.store = store;
        this.table = table;
        this.version = checkpoint.version();
        for (ObjectInfo object : checkpoint.parts()) {
            survey(new Part(object.location(), object.size()));
        }
        Location first = parts.get(0).location();
        if (header.protocol == null || header.metadata == null) {
            throw DeltaErrors.checkpointCorrupt(
                    first, version, "it has no " + (header.protocol == null ? "protocol" : "metaData"), null);
        }
        Location sidecars = first.parent().resolve("_sidecars");
        for (Header.Sidecar sidecar : List.copyOf(header.sidecars)) {
            guarded(first, () -> survey(new Part(LogPaths.resolve(sidecars, sidecar.path()), sidecar.size())));
        }
    }

    Header header() {
        return header;
    }

    Location location() {
        return parts.get(0).location();
    }

    /** The tree that a standalone checkpoint names. Its own file actions are then those since that tree. */
    @Nullable
    TreeCheckpoint standalone() {
        Fields root = header.contentRoot;
        try {
            return root == null
                    ? null
                    : new TreeCheckpoint(
                            root.number("version", version), -1, TreeCheckpoint.rootOf(table, root), List.of());
        } catch (MalformedAction e) {
            throw DeltaErrors.checkpointCorrupt(location(), version, e.problem(), e);
        }
    }

    void forEachRemoved(Consumer<Location> action) {
        LogFile file =
                new LogFile(0, version, new ObjectInfo(location(), parts.get(0).size(), 0));
        ActionReader.read(store, file, List.of("remove"), removal -> {
            action.accept(LogPaths.resolve(table, removal.text("path")));
            return true;
        });
    }

    long filesAtMost() {
        return filesAtMost;
    }

    void forEachFile(Consumer<AddFile> action) {
        for (Part part : parts) {
            guarded(part.location(), () -> {
                Consumer<AddFile> shielded = file -> {
                    try {
                        action.accept(file);
                    } catch (FirthException e) {
                        throw new CallerFailure(e);
                    }
                };
                if (part.isJson()) {
                    readJson(part, shielded, new Header());
                } else {
                    new CheckpointFiles(open(part), table, version).forEach(shielded);
                }
            });
        }
    }

    private void survey(Part part) {
        parts.add(part);
        guarded(part.location(), () -> {
            if (part.isJson()) {
                readJson(part, file -> filesAtMost++, header);
                return;
            }
            ParquetFile file = open(part);
            filesAtMost += rowsOf(file, "add", "path");
            collect(file, "protocol", "minReaderVersion");
            collect(file, "metaData", "id");
            collect(file, "sidecar", "path");
            collect(file, "contentRoot", "path");
            collect(file, "domainMetadata", "domain");
        });
    }

    /** Reads one kind of action, and stops as soon as the footer shows that no more are left. */
    private void collect(ParquetFile file, String action, String requiredField) {
        long[] left = {rowsOf(file, action, requiredField)};
        if (left[0] == 0) {
            return;
        }
        FileField projection = file.root().select(List.of(action));
        file.forEachRecord(projection, record -> {
            if (record[0] != null) {
                header.accept(
                        action,
                        Fields.of(action, PlainValues.of(projection.children().get(0), record[0])));
                left[0]--;
            }
            return left[0] > 0;
        });
    }

    static long rowsOf(ParquetFile file, String action, String requiredField) {
        FileField struct = file.root().child(action);
        if (struct == null) {
            return 0;
        }
        FileField leaf = struct.child(requiredField);
        if (leaf == null) {
            throw new MalformedAction(action + "." + requiredField + " is missing");
        }
        return file.statistics(leaf).valuesAtMost();
    }

    private ParquetFile open(Part part) {
        return ParquetFile.open(store, part.location(), part.size());
    }

    private void readJson(Part part, Consumer<AddFile> files, Header others) {
        JsonActions.read(store.open(part.location(), 0, ObjectStore.TO_END), table, version, new JsonActions.Visitor() {
            @Override
            public boolean wantsDetails() {
                return true;
            }

            @Override
            public void file(AddFile file, boolean added, boolean dataChange) {
                if (added) {
                    files.accept(file);
                }
            }

            @Override
            public void other(String action, Fields fields) {
                others.accept(action, fields);
            }
        });
    }

    /** Blames the checkpoint for what goes wrong while it is read, but not for what the caller does with a file. */
    private void guarded(Location file, Runnable reading) {
        try {
            reading.run();
        } catch (CallerFailure e) {
            throw e.failure;
        } catch (MalformedAction e) {
            throw DeltaErrors.checkpointCorrupt(file, version, e.problem(), e);
        } catch (FirthException e) {
            if (e.code() == ErrorCode.NOT_FOUND) {
                throw DeltaErrors.checkpointCorrupt(file, version, "a file of it is missing", e);
            } else if (e.code() == ErrorCode.CORRUPT_FILE) {
                throw DeltaErrors.checkpointCorrupt(file, version, "it is not a readable Parquet file", e);
            }
            throw e;
        }
    }

    private static final class CallerFailure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final FirthException failure;

        CallerFailure(FirthException failure) {
            super(failure);
            this.failure = failure;
        }
    }
}
