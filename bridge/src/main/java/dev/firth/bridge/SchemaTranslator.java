package dev.firth.bridge;

import dev.firth.formats.delta.DeltaField;
import dev.firth.formats.delta.PrimitiveTypes;
import dev.firth.formats.delta.TableState;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Gives the columns of one Delta version their Iceberg types and IDs, recording new IDs in the names that it is handed.
 * Every field but a map's key is optional: files may lack a column, and Delta may relax a constraint at any time.
 */
final class SchemaTranslator {
    private final TableState state;
    private final int formatVersion;
    private final FieldNames names;
    private final List<Schema> history;
    private final List<String> warnings = new ArrayList<>();
    private boolean breaksHistory;

    /** Delta's IDs contradict those given so far. */
    static final class Clash extends Exception {
        private static final long serialVersionUID = 1L;
    }

    /** {@code history} holds the schemas that snapshots still use. */
    SchemaTranslator(TableState state, int formatVersion, FieldNames names, List<Schema> history) {
        this.state = state;
        this.formatVersion = formatVersion;
        this.names = names;
        this.history = history;
    }

    List<Column> translate() throws Clash {
        List<Column> columns = fields(FieldNames.ROOT, "", state.columns());
        boolean lineage = Layout.hasLineage(formatVersion, state);
        hidden(state.rowIdColumn(), lineage ? MetadataColumns.ROW_ID.fieldId() : null);
        hidden(state.rowVersionColumn(), lineage ? MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId() : null);
        if (state.hasChangeFeed()) {
            hidden("_change_type", null);
            hidden("__is_cdc", null);
        }
        return columns;
    }

    /** Whether some column changed type in a way that Iceberg does not allow from one schema to the next. */
    boolean breaksHistory() {
        return breaksHistory;
    }

    List<String> warnings() {
        return warnings;
    }

    static List<Types.NestedField> toFields(List<Column> columns) {
        List<Types.NestedField> fields = new ArrayList<>();
        for (Column column : columns) {
            fields.add(Types.NestedField.optional(
                    column.id(),
                    column.delta().name(),
                    column.type(),
                    column.delta().comment()));
        }
        return fields;
    }

    /** A type of the outline's kind, made of these children. */
    static Type filled(Type outline, List<Column> children) {
        return switch (outline.typeId()) {
            case STRUCT -> Types.StructType.of(toFields(children));
            case LIST ->
                Types.ListType.ofOptional(children.get(0).id(), children.get(0).type());
            case MAP ->
                Types.MapType.ofOptional(
                        children.get(0).id(),
                        children.get(1).id(),
                        children.get(0).type(),
                        children.get(1).type());
            default -> outline;
        };
    }

    private void hidden(@Nullable String name, @Nullable Integer reservedId) throws Clash {
        if (name != null && reservedId == null) {
            names.invent(FieldNames.ROOT, name);
        } else if (name != null && reservedId != null && !names.bind(FieldNames.ROOT, name, reservedId)) {
            throw new Clash();
        }
    }

    private List<Column> fields(int parent, String prefix, List<DeltaField> fields) throws Clash {
        List<Column> columns = new ArrayList<>();
        for (DeltaField field : fields) {
            if (formatVersion < 3 && field.type().equals("void")) {
                warnings.add("Column " + prefix + field.name() + " has the type void and is always null. Format"
                        + " version 2 has no such type, so the mirror leaves it out; --format-version 3 keeps it");
            } else {
                columns.add(column(parent, prefix + field.name(), field, true));
            }
        }
        if (columns.isEmpty() && !fields.isEmpty()) {
            throw BridgeErrors.needsVersionThree(state, prefix + fields.get(0).name(), "void");
        }
        return columns;
    }

    private Column column(int parent, String path, DeltaField field, boolean inStruct) throws Clash {
        Type outline = outline(path, field);
        if (field.name().isEmpty()) {
            throw BridgeErrors.unsupportedSchema(state, "a column has an empty name");
        } else if (!inStruct && outline.typeId() == Type.TypeID.UNKNOWN) {
            throw BridgeErrors.unsupportedSchema(state, "column " + path + " is a void inside a list or map");
        }
        int id = id(parent, path, field, inStruct);
        if (!evolves(id, outline)) {
            breaksHistory = true;
            if (field.id() == null) {
                names.release(parent, id);
                id = id(parent, path, field, inStruct);
            }
        }
        if (field.collated()) {
            warnings.add("Column " + path + " has a collation. Iceberg readers compare its values byte by byte");
        }
        if (field.padded()) {
            warnings.add("Column " + path + " is a CHAR, which Spark pads with spaces as it reads. Iceberg readers"
                    + " return the values as they are stored");
        }
        List<Column> children = new ArrayList<>();
        if (outline.isStructType()) {
            children = fields(id, path + ".", field.children());
        } else {
            for (DeltaField part : field.children()) {
                children.add(column(id, path + "." + part.name(), part, false));
            }
        }
        return new Column(id, path, field, filled(outline, children), List.copyOf(children));
    }

    private int id(int parent, String path, DeltaField field, boolean inStruct) throws Clash {
        Integer given = field.id();
        if (given == null) {
            return inStruct ? names.own(parent, field.physicalName()) : names.invent(parent, field.physicalName());
        } else if (given > FieldNames.LAST_ORDINARY_ID) {
            throw BridgeErrors.unsupportedSchema(state, "column " + path + " has an ID that Iceberg reserves");
        } else if (!names.bind(parent, field.physicalName(), given)) {
            throw new Clash();
        }
        return given;
    }

    private boolean evolves(int id, Type type) {
        for (Schema schema : history) {
            Type former = schema.findType(id);
            if (former != null && !DeltaTypes.evolves(former, type)) {
                return false;
            }
        }
        return true;
    }

    /** The type, with placeholders for the children of a nested one. */
    private Type outline(String path, DeltaField field) {
        Type type = switch (field.type()) {
            case "struct" -> Types.StructType.of();
            case "array" -> Types.ListType.ofOptional(0, Types.IntegerType.get());
            case "map" -> Types.MapType.ofOptional(0, 1, Types.IntegerType.get(), Types.IntegerType.get());
            default -> PrimitiveTypes.of(field.type());
        };
        if (type == null) {
            throw BridgeErrors.unsupportedSchema(
                    state, "column " + path + " has the type " + field.type() + ", which Iceberg lacks");
        } else if (formatVersion < 3 && (type.isVariantType() || type.typeId() == Type.TypeID.UNKNOWN)) {
            throw BridgeErrors.needsVersionThree(state, path, field.type());
        }
        return type;
    }
}
