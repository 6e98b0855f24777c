package dev.firth.bridge;

import dev.firth.formats.delta.StatsColumns;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.iceberg.IdentitySpec;
import dev.firth.formats.iceberg.TreeMirror;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;

/**
 * How one Delta version looks as Iceberg, apart from its files.
 *
 * @param partitionColumns in the order of the spec's fields
 * @param schemas those that snapshots may still use, oldest first; the last is current
 * @param specs all that manifests may use; {@code spec} is among them
 */
record Layout(
        int formatVersion,
        TableState state,
        List<Column> columns,
        List<Column> partitionColumns,
        FieldNames names,
        List<Schema> schemas,
        IdentitySpec spec,
        List<IdentitySpec> specs,
        List<String> warnings) {
    Schema schema() {
        return schemas.get(schemas.size() - 1);
    }

    IdentitySpec spec(int specId) {
        for (IdentitySpec candidate : specs) {
            if (candidate.specId() == specId) {
                return candidate;
            }
        }
        throw new IllegalArgumentException("No partition spec has the ID " + specId);
    }

    boolean isTree() {
        return formatVersion == TreeMirror.FORMAT_VERSION;
    }

    /** Whether Iceberg's row IDs are Delta's own. */
    boolean hasLineage() {
        return hasLineage(formatVersion, state);
    }

    static boolean hasLineage(int formatVersion, TableState state) {
        return formatVersion >= 3 && state.tracksRows();
    }

    StatsColumns statsColumns() {
        return new StatsColumns(columns, field -> partitionPosition((Column) field) >= 0);
    }

    /** The position of a top-level column in the partition tuple, or -1. */
    int partitionPosition(Column column) {
        for (int i = 0; i < partitionColumns.size(); i++) {
            if (partitionColumns.get(i).id() == column.id()) {
                return i;
            }
        }
        return -1;
    }

    /** Every column at every depth. */
    List<Column> allColumns() {
        List<Column> all = new ArrayList<>();
        for (Column column : columns) {
            column.flattenInto(all);
        }
        return all;
    }

    Layout withState(TableState next) {
        return new Layout(formatVersion, next, columns, partitionColumns, names, schemas, spec, specs, warnings);
    }
}
