package dev.firth.rows.lake;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.DeltaField;
import dev.firth.formats.delta.TableState;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Origin;
import dev.firth.rows.Part;
import dev.firth.rows.Vector;
import dev.firth.storage.ObjectStore;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.MetadataColumns;
import org.jspecify.annotations.Nullable;

/** Reads single files of a Delta table for a writer that stores their rows again, and so may lose nothing of them. */
public final class DeltaCopies {

    private final ObjectStore store;
    private final DeltaFiles files;
    private final List<Column> rowTracking = new ArrayList<>();

    /** @param state may have columns that are newer or wider than those of any commit */
    public DeltaCopies(ObjectStore store, TableState state, @Nullable ZoneId zone, Consumer<String> warnings) {
        this.store = store;
        this.files = new DeltaFiles(store, state, zone, warnings);
        String ids = state.rowIdColumn();
        String versions = state.rowVersionColumn();
        if (state.tracksRows() && ids != null && versions != null) {
            rowTracking.add(new Column(ids, ColumnType.LONG));
            rowTracking.add(new Column(versions, ColumnType.LONG));
        }
    }

    /** The field ID that a tree table's files give to a hidden column of row tracking, or null for another column. */
    public static @Nullable Integer reservedId(TableState state, String column) {
        if (column.equals(state.rowIdColumn())) {
            return MetadataColumns.ROW_ID.fieldId();
        }
        return column.equals(state.rowVersionColumn())
                ? (Integer) MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId()
                : null;
    }

    /** The type in which Firth reads a field. */
    public static ColumnType typeOf(DeltaField field) {
        return DeltaFiles.field(field).type();
    }

    /** The column with each variant in it as its stored bytes, since JSON would not keep its dates and floats. */
    public static Column exact(Column column) {
        ColumnType type = column.type();
        List<Column> children = type.children().stream().map(DeltaCopies::exact).toList();
        return new Column(
                column.name(),
                type.kind() == Kind.VARIANT
                        ? IcebergTypes.ENCODED_VARIANT
                        : new ColumnType(
                                type.kind(), type.precision(), type.scale(), children, type.rounding(), type.label()));
    }

    /** The hidden columns for a row's ID and for the version that last changed it. None if rows are not tracked. */
    public List<Column> rowTracking() {
        return Collections.unmodifiableList(rowTracking);
    }

    /** Reads columns of the table, as they are or as {@link #exact} gives them, and of {@link #rowTracking}. */
    public Part part(AddFile file, List<Column> wanted) {
        List<TableField> fields = new ArrayList<>();
        for (Column column : wanted) {
            TableField field = rowTracking.contains(column)
                    ? TableField.named(column)
                    : TableField.select(files.fields(), List.of(column)).get(0);
            fields.add(field.type().equals(column.type()) ? field : field.encoded());
        }
        Part stored = new FilePart(store, files.live(file), fields, () -> null);
        return consumer -> stored.read(batch -> {
            List<Vector> vectors = new ArrayList<>(batch.vectors());
            for (int i = 0; i < vectors.size(); i++) {
                if (rowTracking.contains(wanted.get(i))) {
                    vectors.set(i, tracked(batch, i, file, wanted.get(i).equals(rowTracking.get(0))));
                }
            }
            return consumer.test(batch.with(vectors));
        });
    }

    /** A row that has never been moved has the ID and the version that its file gives it. */
    private static Vector tracked(Batch batch, int column, AddFile file, boolean ids) {
        long first = ids ? file.baseRowId() : file.rowCommitVersion();
        Origin origin = Objects.requireNonNull(batch.origin());
        @Nullable Object[] values = new Object[batch.size()];
        for (int row = 0; row < values.length; row++) {
            Object own = batch.get(row, column);
            values[row] = own != null || first < 0 ? own : (Object) (ids ? first + origin.line(row) - 1 : first);
        }
        return new Vector.Plain(values);
    }
}
