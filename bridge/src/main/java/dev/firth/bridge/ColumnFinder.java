package dev.firth.bridge;

import dev.firth.formats.delta.TableState;
import dev.firth.formats.parquet.FileField;
import java.util.List;

/** Finds a column among the fields of a struct in a file. */
final class ColumnFinder {
    private ColumnFinder() {}

    /** As Delta does: by ID in mode {@code id}, and otherwise by physical name in any case. -1 if it is absent. */
    static int asDelta(TableState.Mapping mapping, Column column, FileField struct) {
        return mapping == TableState.Mapping.ID ? byId(column.id(), struct) : byName(column.physicalName(), struct);
    }

    static int byId(int id, FileField struct) {
        List<FileField> fields = struct.children();
        for (int i = 0; i < fields.size(); i++) {
            Integer stored = fields.get(i).id();
            if (stored != null && stored == id) {
                return i;
            }
        }
        return -1;
    }

    private static int byName(String name, FileField struct) {
        int position = struct.indexOf(name);
        for (int i = 0; position < 0 && i < struct.children().size(); i++) {
            position = struct.children().get(i).name().equalsIgnoreCase(name) ? i : -1;
        }
        return position;
    }
}
