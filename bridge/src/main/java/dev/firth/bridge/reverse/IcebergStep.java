package dev.firth.bridge.reverse;

import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.iceberg.IcebergErrors;
import dev.firth.formats.iceberg.Partition;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Takes a log to one snapshot and schema. */
final class IcebergStep {
    /** In a log of more files, an append is not held against those that are there. */
    private static final int FEW_FILES = 10_000;

    private final Context context;
    private final TableMetadata table;
    private final @Nullable Snapshot snapshot;
    private final Schema schema;
    private final Draft draft;
    private final Manifests manifests;
    private final String mappingHash;
    private final @Nullable NameMapping mapping;
    private final DeleteReader reader;
    private @Nullable Deletes allDeletes;

    IcebergStep(Context context, TableMetadata table, @Nullable Snapshot snapshot, Schema schema, Draft draft) {
        IcebergTypes.requireExpressible("", schema.asStruct());
        this.context = context;
        this.table = table;
        this.snapshot = snapshot;
        this.schema = schema;
        this.draft = draft;
        this.manifests = Manifests.of(context.store(), table, snapshot);
        String names = table.property(TableProperties.DEFAULT_NAME_MAPPING, "");
        this.mappingHash = FileKey.of(names).toString();
        this.mapping = names.isEmpty() ? null : NameMappingParser.fromJson(names);
        this.reader = new DeleteReader(context.store(), table, mapping);
    }

    Origin.Description write() {
        Point synced = draft.synced();
        Snapshot from = synced == null || synced.pin() == null ? null : table.snapshot(synced.pin());
        SnapshotDiff diff = synced == null || (synced.pin() != null && from == null) ? null : diff(from);
        if (synced != null
                && snapshot != null
                && DataOperations.REPLACE.equals(snapshot.operation())
                && Objects.equals(snapshot.parentId(), synced.pin())) {
            draft.keepsRows();
        }
        if (diff == null) {
            draft.loadAll();
        }
        IcebergLayout layout = synced == null ? null : extend(diff);
        boolean restate = layout == null || !layout.keepsEntries();
        if (layout == null) {
            StoredColumns stored = new StoredColumns();
            survey(manifests::forEachFile, stored);
            layout = new IcebergLayout(table, schema, stored);
        }
        if (diff != null && !restate) {
            apply(diff, from == null ? -1 : from.sequenceNumber(), layout);
        } else {
            if (diff != null) {
                draft.loadAll();
            }
            put(
                    manifests::forEachFile,
                    layout,
                    file -> reader.deleted(file, allDeletes().of(file)),
                    restate);
            draft.dropOthers();
        }
        return layout.describe();
    }

    /** Null if the older snapshot's files are gone. */
    private @Nullable SnapshotDiff diff(@Nullable Snapshot from) {
        try {
            return new SnapshotDiff(
                    from != null && from.equals(snapshot) ? manifests : Manifests.of(context.store(), table, from),
                    manifests);
        } catch (RuntimeException e) {
            if (IcebergErrors.missing(e) != null) {
                return null;
            }
            throw e;
        }
    }

    /** The layout from what is known and the new files' footers. Null where all footers must be read. */
    private @Nullable IcebergLayout extend(@Nullable SnapshotDiff diff) {
        StoredColumns stored = draft.columns();
        if ((stored.nameMapping != null && !stored.nameMapping.equals(mappingHash))
                || (diff != null && diff.removed.size() == draft.files())) {
            return null;
        }
        survey(
                diff != null
                        ? diff::forEachAdded
                        : action -> manifests.forEachFile(file -> {
                            if (draft.holds(Manifests.key(file.location()))) {
                                notePartition(file, stored);
                            } else {
                                action.accept(file);
                            }
                        }),
                stored);
        try {
            return new IcebergLayout(table, schema, stored);
        } catch (FirthException refusal) {
            // The files that are the cause may have left the table.
            return null;
        }
    }

    private void survey(Consumer<Consumer<DataFile>> files, StoredColumns stored) {
        context.pipe(files, file -> Map.entry(file, footer(file)), read -> {
            Footer footer = read.getValue();
            stored.add(footer);
            stored.nameMapping = footer.hasIds() ? stored.nameMapping : mappingHash;
            notePartition(read.getKey(), stored).forEach((id, value) -> {
                if (value != null && footer.field(id) == null) {
                    stored.onlyInPartition.add(id.toString());
                }
            });
            context.workers().noteTranslated(1);
        });
    }

    private Map<Integer, @Nullable Object> notePartition(DataFile file, StoredColumns stored) {
        stored.identities =
                StoredColumns.common(stored.identities, IcebergLayout.identities(table.spec(file.specId())));
        Map<Integer, @Nullable Object> values = Partition.identities(file, table.spec(file.specId()));
        values.forEach((id, value) -> {
            // A column that the table has dropped has no type by which to judge the value.
            Type type = table.schema().findType(id);
            if (type == null || !IcebergEntries.isSpelled(type, value)) {
                stored.unspelled.add(id.toString());
            }
        });
        return values;
    }

    private Footer footer(DataFile file) {
        Location location = Location.parse(file.location());
        context.requireListable(location);
        if (file.format() != FileFormat.PARQUET || file.keyMetadata() != null) {
            throw ReverseErrors.file(
                    location,
                    "is " + (file.format() == FileFormat.PARQUET ? "encrypted" : file.format())
                            + ", and Delta reads only plain Parquet",
                    "Set write.format.default to parquet, and rewrite the table's old files");
        }
        ParquetFile opened = ParquetFile.open(context.store(), location, file.fileSizeInBytes());
        if (opened.size() != file.fileSizeInBytes() || opened.rowCount() != file.recordCount()) {
            throw ReverseErrors.contradicts(
                    location,
                    "it has " + opened.rowCount() + " rows in " + opened.size() + " bytes, and its manifest says "
                            + file.recordCount() + " in " + file.fileSizeInBytes());
        }
        Footer footer = new Footer(opened, mapping);
        footer.requireOneCalendar();
        return footer;
    }

    /** @param since no file or delete of the older snapshot has a higher sequence number */
    private void apply(SnapshotDiff diff, long since, IcebergLayout layout) {
        boolean byName = diff.gained.allNameTheirFile(since) && diff.lost.allNameTheirFile(0);
        Set<FileKey> named = new HashSet<>(diff.gained.namedFiles());
        named.addAll(diff.lost.namedFiles());
        named.removeIf(key -> diff.added.contains(key) || diff.removed.contains(key));
        if (!byName) {
            draft.loadAll();
        } else if (!named.isEmpty() || !diff.removed.isEmpty() || draft.files() <= FEW_FILES) {
            draft.load(key -> named.contains(key) || diff.added.contains(key) || diff.removed.contains(key));
        }
        diff.removed.stream().filter(key -> !diff.added.contains(key)).forEach(draft::drop);
        put(
                diff::forEachAdded,
                layout,
                file -> {
                    FileKey key = Manifests.key(file.location());
                    if (draft.holds(key) && !diff.removed.contains(key)) {
                        throw ReverseErrors.listedTwice(file.location());
                    }
                    return reader.deleted(
                            file, (Manifests.sequence(file) > since ? diff.gained : allDeletes()).of(file));
                },
                false);
        Set<FileKey> open = byName ? growNamed(diff, named) : Set.of();
        if (byName && open.isEmpty()) {
            return;
        }
        put(
                action -> manifests.forEachFile(file -> {
                    FileKey key = Manifests.key(file.location());
                    if (byName
                            ? open.contains(key)
                            : !diff.added.contains(key)
                                    && !(diff.gained.of(file).isEmpty()
                                            && diff.lost.of(file).isEmpty())) {
                        action.accept(file);
                    }
                }),
                layout,
                file -> {
                    List<Deletes.Delete> gained = diff.gained.of(file);
                    RoaringBitmap deleted =
                            grow(Location.parse(file.location()), file.location(), gained, diff.lost.of(file));
                    return deleted == null
                            ? reader.deleted(file, allDeletes().of(file))
                            : RoaringBitmap.or(deleted, reader.byValue(file, gained));
                },
                false);
    }

    /** Changes vectors with what the log says of their files, and no data manifest. Returns the files that need more. */
    private Set<FileKey> growNamed(SnapshotDiff diff, Set<FileKey> named) {
        Set<FileKey> open = new HashSet<>();
        context.<FileEntry, Map.Entry<FileKey, Optional<Draft.Wanted>>>pipe(
                action -> draft.forEachLoaded(entry -> {
                    if (named.contains(draft.key(entry))) {
                        action.accept(entry);
                    }
                }),
                entry -> {
                    FileKey key = draft.key(entry);
                    return Map.entry(
                            key,
                            Optional.ofNullable(grow(
                                            entry.location(context.root()),
                                            null,
                                            diff.gained.naming(key),
                                            diff.lost.naming(key)))
                                    .map(deleted -> draft.compare(entry, DeleteReader.rows(entry), deleted)));
                },
                result -> result.getValue()
                        .ifPresentOrElse(file -> draft.put(file, false), () -> open.add(result.getKey())));
        return open;
    }

    /** A file's old vector with the gained positions. Null where rows may have come back. */
    private @Nullable RoaringBitmap grow(
            Location file, @Nullable String spelling, List<Deletes.Delete> gained, List<Deletes.Delete> lost) {
        RoaringBitmap old = draft.deleted(file);
        RoaringBitmap positions = reader.byPosition(spelling, gained);
        if (positions.contains(old)) {
            return positions;
        }
        return lost.isEmpty() && gained.stream().noneMatch(Deletes.Delete::isVector)
                ? RoaringBitmap.or(old, positions)
                : null;
    }

    private void put(
            Consumer<Consumer<DataFile>> files,
            IcebergLayout layout,
            Function<DataFile, RoaringBitmap> deleted,
            boolean restate) {
        long time = snapshot == null ? 0 : snapshot.timestampMillis();
        context.pipe(
                files,
                file -> draft.compare(
                        IcebergEntries.entry(context.root(), layout, file, table.spec(file.specId()), time),
                        file.recordCount(),
                        deleted.apply(file)),
                file -> draft.put(file, restate));
    }

    private synchronized Deletes allDeletes() {
        if (allDeletes == null) {
            Deletes deletes = new Deletes(table);
            manifests.forEachDelete(deletes::add);
            allDeletes = deletes;
        }
        return allDeletes;
    }
}
