package dev.firth.bridge;

import dev.firth.formats.Json;
import dev.firth.formats.delta.PrimitiveTypes;
import dev.firth.formats.delta.SchemaNode;
import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.delta.WriterFeature;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Gives a Delta table the columns of a client's schema, matched by ID. What Iceberg cannot see of a column that stays,
 * such as NOT NULL or a narrower type, is kept. It does no I/O.
 */
final class SchemaChange {
    private static final String COMMENT = "comment";

    private static final Set<String> FEED_COLUMNS = Set.of("_change_type", "_commit_version", "_commit_timestamp");

    private final Layout layout;
    private final WriterRules rules;
    private final Schema next;
    private final int lastId;
    private final Map<Integer, Known> known = new HashMap<>();
    private boolean widens;

    private record Known(SchemaNode node, Column column, int parent) {}

    /** The nearest struct field, whose metadata also tells of the elements, keys and values below it. */
    private record Owner(String physicalName, Map<String, Long> nestedIds, List<Object> typeChanges) {}

    private SchemaChange(Layout layout, WriterRules rules, Schema next, int lastId) {
        this.layout = layout;
        this.rules = rules;
        this.next = next;
        this.lastId = lastId;
        index(rules.definition().columns(), layout.columns(), FieldNames.ROOT);
    }

    /**
     * Also for an unchanged schema, it records the IDs that the view made up for items which had none, since the
     * client's files hold them.
     *
     * @param lastId the highest that the view has given
     */
    static TableDefinition apply(Layout layout, WriterRules rules, Schema next, int lastId) {
        return new SchemaChange(layout, rules, next, lastId).apply();
    }

    private TableDefinition apply() {
        if (!next.identifierFieldIds().isEmpty()) {
            throw ViewErrors.unsupported("sets identifier fields, which Delta does not keep", "Leave them out");
        }
        known.values().stream()
                .filter(old -> next.findField(old.column.id()) == null)
                .forEach(old -> requireFree(old, "dropped"));
        TableDefinition definition = rules.definition();
        List<SchemaNode> columns = fields(next.asStruct(), FieldNames.ROOT, "");
        if (columns.equals(definition.columns())) {
            return definition;
        }
        List<String> partition = layout.partitionColumns().stream()
                .map(column -> next.findField(column.id()).name())
                .toList();
        if (partition.size() == columns.size()) {
            throw ViewErrors.unsupported("leaves only partition columns, which Delta does not allow", "Keep another");
        }
        long highest = Math.max(layout.state().maxColumnId(), next.highestFieldId());
        definition =
                definition.withColumns(columns, partition).with(TableDefinition.MAX_COLUMN_ID, Long.toString(highest));
        return widens ? definition.with(WriterFeature.TYPE_WIDENING.property(), "true") : definition;
    }

    private void index(List<SchemaNode> nodes, List<Column> columns, int parent) {
        for (int i = 0; i < nodes.size(); i++) {
            known.put(columns.get(i).id(), new Known(nodes.get(i), columns.get(i), parent));
            index(
                    nodes.get(i).children(),
                    columns.get(i).children(),
                    columns.get(i).id());
        }
    }

    private List<SchemaNode> fields(Types.StructType struct, int parent, String prefix) {
        List<SchemaNode> nodes = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Types.NestedField field : struct.fields()) {
            String folded = field.name().toLowerCase(Locale.ROOT);
            boolean isKept = parent == FieldNames.ROOT
                    && FEED_COLUMNS.contains(folded)
                    && rules.has(WriterFeature.CHANGE_DATA_FEED);
            if (folded.isEmpty() || !names.add(folded) || isKept) {
                throw ViewErrors.column(
                        prefix + field.name(), "without a name of its own. Delta ignores case", "Choose another name");
            }
            nodes.add(field(field, parent, prefix + field.name()));
        }
        if (nodes.isEmpty()) {
            throw ViewErrors.unsupported("leaves the table without columns, or a struct without fields", "Keep one");
        }
        return nodes;
    }

    private SchemaNode field(Types.NestedField field, int parent, String path) {
        Known old = known.get(field.fieldId());
        Owner owner = new Owner(
                old == null ? physicalName(field, parent) : old.column.physicalName(),
                new LinkedHashMap<>(),
                new ArrayList<>());
        SchemaNode node = node(field, parent, path, owner, "");
        Map<String, @Nullable Object> metadata = new LinkedHashMap<>(node.metadata());
        metadata.putIfAbsent(SchemaNode.ID, (long) field.fieldId());
        metadata.putIfAbsent(SchemaNode.PHYSICAL_NAME, owner.physicalName);
        if (!owner.nestedIds.isEmpty()) {
            metadata.put(SchemaNode.NESTED_IDS, owner.nestedIds);
        }
        if (!owner.typeChanges.isEmpty()) {
            owner.typeChanges.addAll(
                    0, metadata.get(SchemaNode.TYPE_CHANGES) instanceof List<?> earlier ? earlier : List.of());
            metadata.put(SchemaNode.TYPE_CHANGES, owner.typeChanges);
        }
        if (old == null || !Objects.equals(field.doc(), old.column.delta().comment())) {
            metadata.compute(COMMENT, (same, earlier) -> field.doc());
        }
        if (old != null && !old.node.name().equals(field.name())) {
            requireUnnamed(old, "renamed");
        }
        return new SchemaNode(field.name(), node.type(), node.nullable(), metadata, node.children(), node.userType());
    }

    /** @param below the path from the owner, which is empty for the owner itself */
    private SchemaNode node(Types.NestedField field, int parent, String path, Owner owner, String below) {
        Known old = known.get(field.fieldId());
        boolean isKey = below.endsWith("key");
        requireExpressible(field, old, parent, path, isKey);
        Type type = field.type();
        List<SchemaNode> children = new ArrayList<>();
        if (type.isStructType()) {
            children = fields(type.asStructType(), field.fieldId(), path + ".");
        } else if (type.isNestedType()) {
            for (Types.NestedField part : type.asNestedType().fields()) {
                String further = below.isEmpty() ? part.name() : below + "." + part.name();
                owner.nestedIds.put(owner.physicalName + "." + further, (long) part.fieldId());
                children.add(node(part, field.fieldId(), path + "." + part.name(), owner, further));
            }
        }
        if (old == null) {
            return SchemaNode.of(field.name(), name(path, type), !isKey, children);
        }
        Type former = old.column.type();
        if ((old.node.userType() != null || old.node.metadata().containsKey(SchemaNode.DECLARED_TYPE))
                && !former.equals(type)) {
            throw ViewErrors.column(path, "changed inside a type that Spark declared", "Change it from the Delta side");
        } else if (former.equals(type) || (former.isNestedType() && former.typeId() == type.typeId())) {
            return old.node.withType(old.node.type(), children);
        } else if (!former.isPrimitiveType()
                || !type.isPrimitiveType()
                || former.typeId() == Type.TypeID.UNKNOWN
                || !TypeUtil.isPromotionAllowed(former, type.asPrimitiveType())) {
            throw ViewErrors.column(
                    path, "changed from " + former + " to " + type, "Add a column of that type instead");
        }
        requireFree(old, "widened");
        Map<String, @Nullable Object> change = Json.object("fromType", old.node.type(), "toType", name(path, type));
        if (!below.isEmpty()) {
            change.put("fieldPath", below);
        }
        owner.typeChanges.add(change);
        widens = true;
        return old.node.withType(name(path, type), List.of());
    }

    private void requireExpressible(
            Types.NestedField field, @Nullable Known old, int parent, String path, boolean isKey) {
        if (field.initialDefault() != null || field.writeDefault() != null) {
            throw ViewErrors.column(
                    path, "with a default, which Delta's readers would not apply", "Leave the default out");
        } else if (field.isRequired() && !isKey) {
            throw ViewErrors.column(path, "required, which the view never shows", "Leave it optional");
        } else if (old == null
                ? field.fieldId() <= lastId || field.fieldId() > FieldNames.LAST_ORDINARY_ID
                : old.parent != parent) {
            throw ViewErrors.column(
                    path, "with the ID " + field.fieldId() + ", which is or was another's", "Give it a new ID");
        } else if (old == null
                && known.containsKey(parent)
                && !known.get(parent).node.isStruct()) {
            throw ViewErrors.column(path, "with another ID than it had", "Keep its ID");
        }
    }

    /** The log holds a partition value as text, which another type would read as another value. */
    private void requireFree(Known old, String how) {
        if (layout.partitionPosition(old.column) >= 0) {
            throw ViewErrors.column(
                    old.column.path(), how + ", and the table is partitioned by it", "Keep it as it is");
        }
        requireUnnamed(old, how);
    }

    private void requireUnnamed(Known old, String how) {
        String naming = rules.namingColumns();
        if (naming != null) {
            throw ViewErrors.column(
                    old.column.path(), how + ", and " + naming + " may name it", "Change it from the Delta side");
        }
    }

    /**
     * The logical name where it can be, since that is the one in the client's files. Statistics go by physical names, so
     * after any column was dropped, whose name nothing records, only a fresh one is safe.
     */
    private String physicalName(Types.NestedField field, int parent) {
        long given = layout.state().maxColumnId();
        boolean noneDropped = known.keySet().stream().filter(id -> id <= given).count() == given;
        boolean inNewStruct = parent != FieldNames.ROOT && !known.containsKey(parent);
        boolean isFree = inNewStruct || (noneDropped && layout.names().idOf(parent, field.name()) == null);
        return isFree && field.name().matches("[A-Za-z]\\w*") ? field.name() : SchemaNode.freshName();
    }

    private static String name(String path, Type type) {
        String name = PrimitiveTypes.nameOf(type);
        if (name == null || (type.isPrimitiveType() && PrimitiveTypes.of(name) == null)) {
            throw ViewErrors.column(path, "of the type " + type + ", which Delta lacks", "Choose another type");
        }
        return name;
    }
}
