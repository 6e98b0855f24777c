package dev.firth.bridge;

import dev.firth.formats.delta.DeltaField;
import dev.firth.formats.delta.StatsColumns;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.parquet.FileField;
import java.util.List;
import org.apache.iceberg.types.Type;

/**
 * A field of the table with both its identities: the name that Delta finds it by, and Iceberg's ID and type.
 *
 * @param path the dotted logical name, for messages
 * @param children the fields of a struct, the element of a list, or the key and value of a map
 */
record Column(int id, String path, DeltaField delta, Type type, List<Column> children) implements StatsColumns.Field {
    String physicalName() {
        return delta.physicalName();
    }

    /** As Delta finds it: by ID in mode {@code id}, and otherwise by physical name in any case. -1 if it is absent. */
    int positionIn(FileField struct, TableState.Mapping mapping) {
        return mapping == TableState.Mapping.ID ? struct.indexOfId(id) : struct.indexInAnyCase(physicalName());
    }

    boolean isCollection() {
        return type.isListType() || type.isMapType();
    }

    boolean isCollectionOfStructs() {
        return isCollection() && items().type().isStructType();
    }

    /** A list's element, or a map's value. */
    Column items() {
        return children.get(children.size() - 1);
    }

    /** Appends this column and all below it. */
    void flattenInto(List<Column> all) {
        all.add(this);
        for (Column child : children) {
            child.flattenInto(all);
        }
    }
}
