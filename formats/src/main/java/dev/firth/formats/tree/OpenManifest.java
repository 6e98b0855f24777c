package dev.firth.formats.tree;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.RowGroupReader;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** An open root, leaf or column update, whose columns are found by their IDs. */
final class OpenManifest {
    final ParquetFile parquet;
    final StoredPaths paths;
    private final Map<Integer, FileField> fields = new HashMap<>();

    /** The dialect of {@code paths} is the file's, unless it names one. */
    OpenManifest(ObjectStore store, Location location, long size, StoredPaths paths) {
        try {
            this.parquet = ParquetFile.open(store, location, size);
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
        index(parquet.root());
    }

    @Nullable
    FileField field(int id) {
        return fields.get(id);
    }

    /** The columns of a row group, each decoded when it is first asked for. */
    IntFunction<Cells> columns(RowGroupReader group) {
        Map<Integer, Cells> decoded = new HashMap<>();
        return id -> decoded.computeIfAbsent(id, absent -> {
            FileField field = fields.get(id);
            return field == null || field.shape() != FileField.Shape.PRIMITIVE ? Cells.ABSENT : new Cells(group, field);
        });
    }

    /** The vector in a row of a leaf or of a column update. */
    @Nullable
    FileVector vector(IntFunction<Cells> columns, int row) {
        String location = columns.apply(Ids.VECTOR_LOCATION).text(row);
        return location == null
                ? null
                : new FileVector(
                        paths.resolve(location),
                        required(columns, Ids.VECTOR_OFFSET, row),
                        required(columns, Ids.VECTOR_SIZE, row),
                        required(columns, Ids.VECTOR_CARDINALITY, row));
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
