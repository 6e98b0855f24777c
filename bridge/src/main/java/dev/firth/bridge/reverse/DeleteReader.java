package dev.firth.bridge.reverse;

import dev.firth.formats.delta.DeletionVector;
import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.delta.VectorDescriptor;
import dev.firth.formats.tree.FileVector;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Turns each kind of Iceberg delete into positions in a data file. Safe for many threads. */
final class DeleteReader {

    private static final Schema POSITIONS =
            new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);

    private final ObjectStore store;
    private final EqualityDeletes equalities;
    private final @Nullable NameMapping mapping;
    private final RecentDeletes<Map<FileKey, RoaringBitmap>> positions = new RecentDeletes<>(20_000_000);

    DeleteReader(ObjectStore store, TableMetadata table, @Nullable NameMapping mapping) {
        this.store = store;
        this.equalities = new EqualityDeletes(store, table, mapping);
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

    RoaringBitmap byValue(DataFile file, List<Deletes.Delete> deletes) {
        return equalities.deleted(file, deletes);
    }

    private Map<FileKey, RoaringBitmap> readPositions(Deletes.Delete delete) {
        Map<ByteBuffer, RoaringBitmap> byPath = new HashMap<>();
        KeyValues.read(
                store,
                mapping,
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

    static long requireFewRows(String file, long rows) {
        if (rows > Integer.MAX_VALUE) {
            throw new FirthException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The file " + file + " has deletes and more than " + Integer.MAX_VALUE + " rows",
                    "Rewrite it as smaller files");
        }
        return rows;
    }
}
