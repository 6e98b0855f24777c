package dev.firth.formats.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.RowGroupReader;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** An open root, leaf or column update, whose columns are found by their IDs. */
final class OpenManifest {
    /** A manifest has some hundred small column chunks, and in a bucket each would cost a request. */
    private static final int FETCHED = 32 << 20;

    private static final int FETCHED_FROM_DISK = 128 << 10;

    final ParquetFile parquet;

    /** Whether a writer other than Firth made it. */
    final boolean foreign;

    final StoredPaths paths;
    private final Map<Integer, FileField> fields = new HashMap<>();

    /** The dialect of {@code paths} is the file's, unless it names one. */
    OpenManifest(ObjectStore store, Location location, long size, StoredPaths paths) {
        try {
            this.parquet = ParquetFile.open(store, location, size, location.isLocal() ? FETCHED_FROM_DISK : FETCHED);
        } catch (FirthException e) {
            throw e.code() == ErrorCode.NOT_FOUND ? TreeErrors.missing(location) : e;
        }
        String name = parquet.property(Ids.DIALECT_KEY);
        String revision = parquet.property(Ids.REVISION_KEY);
        Dialect dialect = name == null ? paths.dialect() : Dialect.named(name);
        if (dialect == null
                || (name != null && !Integer.toString(Dialect.REVISION).equals(revision))) {
            throw TreeErrors.unsupported(location, "the dialect " + name + " in revision " + revision);
        }
        this.paths = new StoredPaths(paths.table(), dialect);
        this.foreign = name == null;
        index(parquet.root());
        if (fields.containsKey(Ids.VECTOR)) {
            requireField(Ids.VECTOR_LOCATION);
        }
    }

    /** Refuses any other Parquet file, which might pass for a manifest with no entries. */
    OpenManifest requireEntries() {
        requireField(Ids.STATUS);
        requireField(Ids.LOCATION);
        return this;
    }

    @Nullable
    FileField field(int id) {
        return fields.get(id);
    }

    /** The columns of a row group, each decoded when it is first asked for. */
    IntFunction<Cells> columns(RowGroupReader group) {
        Map<Integer, Cells> decoded = new HashMap<>();
        Function<Integer, Cells> decoder = id -> {
            FileField field = fields.get(id);
            return field == null || field.shape() != FileField.Shape.PRIMITIVE ? Cells.ABSENT : new Cells(group, field);
        };
        // The drafts' own fields are asked for in every row, and have small IDs.
        Cells[] small = new Cells[Ids.FORMAT_VERSION + 1];
        return id -> {
            if (id >= small.length) {
                return decoded.computeIfAbsent(id, decoder);
            } else if (small[id] == null) {
                small[id] = decoder.apply(id);
            }
            return small[id];
        };
    }

    /** The vector in a row of a leaf or of a column update. */
    @Nullable
    FileVector vector(IntFunction<Cells> columns, int row) {
        byte[] stored = bytes(columns, Ids.VECTOR_LOCATION, row);
        String location = stored == null ? null : new String(stored, UTF_8);
        return location == null
                ? null
                : new FileVector(
                        paths.resolve(location),
                        required(columns, Ids.VECTOR_OFFSET, row),
                        required(columns, Ids.VECTOR_SIZE, row),
                        required(columns, Ids.VECTOR_CARDINALITY, row));
    }

    /** For a field that would show deleted rows if a value of another type passed for NULL. */
    byte @Nullable [] bytes(IntFunction<Cells> columns, int id, int row) {
        Cells cells = columns.apply(id);
        byte[] bytes = cells.bytes(row);
        if (bytes == null && cells.has(row)) {
            throw corrupt("has a number in its field " + id);
        }
        return bytes;
    }

    long required(IntFunction<Cells> columns, int id, int row) {
        long value = columns.apply(id).number(row, -1);
        if (value < 0) {
            throw corrupt("has an entry whose field " + id + " is missing or negative");
        }
        return value;
    }

    FirthException corrupt(String problem) {
        return TreeErrors.corrupt(parquet.location(), problem);
    }

    private void requireField(int id) {
        if (!fields.containsKey(id)) {
            throw corrupt("has no field with the ID " + id);
        }
    }

    private void index(FileField struct) {
        for (FileField child : struct.children()) {
            Integer id = child.id();
            if (id != null && fields.put(id, child) != null) {
                throw corrupt("has the field ID " + id + " twice");
            } else if (child.shape() == FileField.Shape.STRUCT) {
                index(child);
            }
        }
    }
}
