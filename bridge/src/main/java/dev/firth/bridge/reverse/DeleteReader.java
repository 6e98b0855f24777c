package dev.firth.bridge.reverse;

import dev.firth.formats.delta.DeletionVector;
import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.delta.VectorDescriptor;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.tree.FileVector;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.StoreFileIO;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Turns each kind of Iceberg delete into positions in a data file. Safe for many threads. */
final class DeleteReader {

    /** How many keys one scan of a data file looks for, unless a single delete file has more. */
    private static final int KEYS_AT_ONCE = 500_000;

    private static final Schema POSITIONS =
            new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);

    private final ObjectStore store;
    private final TableMetadata table;
    private final @Nullable NameMapping mapping;
    private final Recent<Map<FileKey, RoaringBitmap>> positions = new Recent<>(20_000_000);
    private final Recent<Set<List<@Nullable Object>>> keys = new Recent<>(KEYS_AT_ONCE);

    DeleteReader(ObjectStore store, TableMetadata table, @Nullable NameMapping mapping) {
        this.store = store;
        this.table = table;
        this.mapping = mapping;
    }

    /** The rows of a file that is about to get a vector. */
    static long rows(FileEntry entry) {
        return requireFewRows(entry.path(), entry.rows());
    }

    RoaringBitmap deleted(DataFile file, List<Deletes.Delete> deletes) {
        if (!deletes.isEmpty()) {
            requireFewRows(file.location(), file.recordCount());
        }
        return RoaringBitmap.or(byPosition(file.location(), deletes), byValue(file, deletes));
    }

    /**
     * A vector stands for all position deletes of its file.
     *
     * @param spelling the data file's location as the table spells it, or null if each delete names it
     */
    RoaringBitmap byPosition(@Nullable String spelling, List<Deletes.Delete> deletes) {
        List<Deletes.Delete> vectors =
                deletes.stream().filter(Deletes.Delete::isVector).toList();
        if (vectors.size() > 1) {
            throw ReverseErrors.contradicts(vectors.get(1).file(), "it has a second deletion vector for one data file");
        } else if (vectors.size() == 1) {
            Deletes.Delete vector = vectors.get(0);
            VectorDescriptor blob = VectorDescriptor.of(
                    vector.file().parent(),
                    new FileVector(vector.file(), vector.offset(), vector.size(), vector.rows()));
            Location data = spelling == null ? vector.file() : Location.parse(spelling);
            return Draft.positions(DeletionVector.load(store, vector.file().parent(), blob, data, vector.sequence()));
        }
        RoaringBitmap deleted = new RoaringBitmap();
        for (Deletes.Delete delete : deletes) {
            if (delete.equality() == null) {
                RoaringBitmap found = delete.target() != null
                        ? readPositions(delete).get(delete.target())
                        : positions.get(delete, this::readPositions).get(FileKey.of(Objects.requireNonNull(spelling)));
                if (found != null) {
                    deleted.or(found);
                }
            }
        }
        return deleted;
    }

    /** Scans the key columns of a data file, unless bounds rule each delete out. */
    RoaringBitmap byValue(DataFile file, List<Deletes.Delete> deletes) {
        Map<List<Integer>, List<Deletes.Delete>> byIds = new LinkedHashMap<>();
        for (Deletes.Delete delete : deletes) {
            if (delete.equality() != null && mayMatch(file, delete.equality())) {
                byIds.computeIfAbsent(delete.equality().equalityFieldIds(), first -> new ArrayList<>())
                        .add(delete);
            }
        }
        RoaringBitmap deleted = new RoaringBitmap();
        byIds.forEach((ids, group) -> {
            requireFewRows(file.location(), file.recordCount());
            Footer footer = new Footer(
                    ParquetFile.open(store, Location.parse(file.location()), file.fileSizeInBytes()), mapping);
            Map<Integer, @Nullable Object> constants = IcebergEntries.identities(file, table.spec(file.specId()));
            for (int id : ids) {
                if (footer.field(id) == null && !constants.containsKey(id)) {
                    constants.put(
                            id,
                            holding(ids, footer.file().location()).findField(id).initialDefault());
                }
            }
            Set<List<@Nullable Object>> sought = new HashSet<>();
            for (int i = 0; i < group.size(); i++) {
                sought.addAll(keys.get(group.get(i), delete -> readKeys(delete, ids)));
                if (sought.size() >= KEYS_AT_ONCE || i == group.size() - 1) {
                    int[] position = {0};
                    KeyValues.read(footer, ids, constants, key -> {
                        if (sought.contains(key)) {
                            deleted.add(position[0]);
                        }
                        position[0]++;
                    });
                    sought.clear();
                }
            }
        });
        return deleted;
    }

    private boolean mayMatch(DataFile file, DeleteFile delete) {
        for (int id : delete.equalityFieldIds()) {
            Type type = table.schema().findType(id);
            if (type == null
                    || !type.isPrimitiveType()
                    || type.typeId() == Type.TypeID.FLOAT
                    || type.typeId() == Type.TypeID.DOUBLE
                    // Writers order their bounds as unsigned bytes, and Iceberg's comparator as signed numbers.
                    || type.typeId() == Type.TypeID.UUID
                    || IcebergEntries.count(delete.nullValueCounts(), id) != 0) {
                continue;
            }
            Comparator<Object> order = Comparators.forType(type.asPrimitiveType());
            BiPredicate<@Nullable Object, @Nullable Object> below =
                    (high, low) -> high != null && low != null && order.compare(high, low) < 0;
            if (below.test(
                            IcebergEntries.bound(file.upperBounds(), id, type),
                            IcebergEntries.bound(delete.lowerBounds(), id, type))
                    || below.test(
                            IcebergEntries.bound(delete.upperBounds(), id, type),
                            IcebergEntries.bound(file.lowerBounds(), id, type))) {
                return false;
            }
        }
        return true;
    }

    private Map<FileKey, RoaringBitmap> readPositions(Deletes.Delete delete) {
        Map<ByteBuffer, RoaringBitmap> byPath = new HashMap<>();
        read(
                delete,
                POSITIONS,
                POSITIONS.columns().stream().map(field -> field.fieldId()).toList(),
                row -> {
                    if (!(row.get(0) instanceof ByteBuffer path)
                            || !(row.get(1) instanceof Long position)
                            || position < 0) {
                        throw ReverseErrors.contradicts(
                                delete.file(), "a position delete lacks its file or its position");
                    } else if (position <= Integer.MAX_VALUE) {
                        byPath.computeIfAbsent(path, first -> new RoaringBitmap())
                                .add(position.intValue());
                    }
                });
        Map<FileKey, RoaringBitmap> found = new HashMap<>();
        byPath.forEach((path, rows) -> found.put(FileKey.of(ByteBuffers.toByteArray(path)), rows));
        return found;
    }

    private Set<List<@Nullable Object>> readKeys(Deletes.Delete delete, List<Integer> ids) {
        Set<List<@Nullable Object>> found = new HashSet<>();
        read(delete, TypeUtil.select(holding(ids, delete.file()), Set.copyOf(ids)), ids, found::add);
        return found;
    }

    private void read(
            Deletes.Delete delete, Schema schema, List<Integer> ids, Consumer<List<@Nullable Object>> action) {
        if (delete.format() == FileFormat.PARQUET) {
            Footer footer = new Footer(ParquetFile.open(store, delete.file(), delete.size()), mapping);
            KeyValues.read(footer, ids, Map.of(), action);
            return;
        } else if (delete.format() != FileFormat.AVRO) {
            throw ReverseErrors.file(
                    delete.file(),
                    "holds deletes as " + delete.format() + ", which Firth does not read",
                    ReverseErrors.REWRITE);
        }
        Manifests.requireWhole(store, delete.file(), delete.size());
        try (CloseableIterable<StructLike> rows = InternalData.read(
                        FileFormat.AVRO,
                        new StoreFileIO(store).newInputFile(delete.file().toString()))
                .project(schema)
                .build()) {
            for (StructLike row : rows) {
                List<@Nullable Object> values = new ArrayList<>();
                ids.forEach(id ->
                        values.add(KeyValues.of(schema.accessorForField(id).get(row))));
                action.accept(values);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The newest schema with all these fields, some of which may have been dropped since. */
    private Schema holding(List<Integer> ids, Location file) {
        return table.schemas().stream()
                .filter(schema -> ids.stream().allMatch(id -> schema.findField(id) != null))
                .max(Comparator.comparingInt(Schema::schemaId))
                .orElseThrow(() -> ReverseErrors.contradicts(file, "no schema has the fields " + ids + " of a delete"));
    }

    private static long requireFewRows(String file, long rows) {
        if (rows > Integer.MAX_VALUE) {
            throw new FirthException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The file " + file + " has deletes and more than " + Integer.MAX_VALUE + " rows",
                    "Rewrite it as smaller files");
        }
        return rows;
    }

    /** The contents of the delete files that were used last, up to a number of rows. */
    private static final class Recent<T> {
        private final Map<Deletes.Delete, T> contents = new LinkedHashMap<>(16, 0.75f, true);
        private final long limit;
        private long rows;

        Recent(long limit) {
            this.limit = limit;
        }

        synchronized T get(Deletes.Delete delete, Function<Deletes.Delete, T> reader) {
            T content = contents.get(delete);
            if (content == null) {
                for (Iterator<Deletes.Delete> oldest = contents.keySet().iterator();
                        oldest.hasNext() && rows + delete.rows() > limit;
                        oldest.remove()) {
                    rows -= oldest.next().rows();
                }
                content = reader.apply(delete);
                contents.put(delete, content);
                rows += delete.rows();
            }
            return content;
        }
    }
}
