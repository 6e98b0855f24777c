package dev.firth.bridge.reverse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.formats.delta.SchemaNode;
import dev.firth.formats.delta.TableDefinition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The Delta schema under which readers get from the files what Iceberg's do, with the least that it asks of them: no
 * column mapping if that is right, or else mapping by name, or else by ID. Making one refuses what no schema achieves.
 */
final class IcebergLayout {
    /** A field with statistics. The path is of physical names. */
    record Leaf(int id, Type type, List<String> path) {}

    private final TableMetadata table;
    private final Schema schema;
    private final StoredColumns stored;
    private final List<Types.NestedField> partitions = new ArrayList<>();
    private final Map<String, String> physicalNames = new TreeMap<>();
    private final List<Leaf> leaves = new ArrayList<>();
    private final Set<String> features = new TreeSet<>();
    private final List<SchemaNode> columns;
    private boolean renamed;

    /** A column that no one name finds in all files. */
    private @Nullable String ambiguous;

    IcebergLayout(TableMetadata table, Schema schema, StoredColumns stored) {
        this.table = table;
        this.schema = schema;
        this.stored = stored;
        choosePartitions();
        name(schema.asStruct(), "", List.of());
        if (ambiguous != null && stored.nameMapping != null) {
            throw ReverseErrors.column(
                    ambiguous,
                    "was renamed, or has the name of an earlier column, so that only field IDs find it in the files,"
                            + " and some files have none",
                    ReverseErrors.REWRITE);
        }
        this.columns = schema.columns().stream().map(this::field).toList();
    }

    List<Types.NestedField> partitions() {
        return partitions;
    }

    List<Leaf> leaves() {
        return leaves;
    }

    String physicalName(Types.NestedField field) {
        return Objects.requireNonNull(physicalNames.get(id(field)));
    }

    /** Whether the partition values and statistics that the log has are still right. */
    boolean keepsEntries() {
        return stored.partitionedBy.equals(partitionIds())
                && stored.physicalNames.entrySet().stream()
                        .allMatch(
                                old -> old.getValue().equals(physicalNames.getOrDefault(old.getKey(), old.getValue())));
    }

    Origin.Description describe() {
        stored.partitionedBy = partitionIds();
        Map<String, String> used = new TreeMap<>(physicalNames);
        used.keySet().removeIf(id -> stored.names(id).isEmpty() && !stored.partitionedBy.contains(id));
        stored.physicalNames = used;
        TableDefinition definition = TableDefinition.empty(0)
                .withColumns(
                        columns,
                        partitions.stream().map(Types.NestedField::name).toList());
        if (mapsColumns()) {
            definition = definition
                    .with(TableDefinition.MAPPING_MODE, ambiguous == null ? "name" : "id")
                    .with(TableDefinition.MAX_COLUMN_ID, Integer.toString(table.lastColumnId()));
        }
        return new Origin.Description(definition, features, Set.of(), Map.of(StoredColumns.DOMAIN, stored.toJson()));
    }

    static Set<String> identities(PartitionSpec spec) {
        Set<String> ids = new LinkedHashSet<>();
        spec.fields().stream()
                .filter(field -> field.transform().isIdentity())
                .forEach(field -> ids.add(Integer.toString(field.sourceId())));
        return ids;
    }

    private boolean mapsColumns() {
        return renamed || ambiguous != null;
    }

    private List<String> partitionIds() {
        return partitions.stream().map(IcebergLayout::id).toList();
    }

    private void choosePartitions() {
        Set<String> shared = stored.identities == null ? identities(table.spec()) : stored.identities;
        Set<String> ordered = new LinkedHashSet<>();
        table.specs().forEach(spec -> ordered.addAll(identities(spec)));
        ordered.addAll(shared);
        for (String id : ordered) {
            Types.NestedField column = schema.asStruct().field(Integer.parseInt(id));
            if (column != null
                    && shared.contains(id)
                    && !stored.unspelled.contains(id)
                    && !IcebergTypes.name(column.name(), column.type()).equals("binary")) {
                partitions.add(column);
            }
        }
        if (partitions.size() == schema.columns().size()) {
            // Delta wants at least one column in the files.
            partitions.removeIf(column -> !stored.onlyInPartition.contains(id(column)));
        }
        for (String id : stored.onlyInPartition) {
            String column = schema.findColumnName(Integer.parseInt(id));
            if (column != null && !partitionIds().contains(id)) {
                throw ReverseErrors.column(
                        column,
                        "is missing from files that have its value only in their partition, and it cannot be a Delta"
                                + " partition column, as "
                                + (shared.contains(id)
                                        ? "it is nested or binary, or has a value such as an empty string, which Delta reads as null"
                                        : "other files are not partitioned by it"),
                        ReverseErrors.REWRITE);
            }
        }
    }

    /** @param path null inside a list or a map */
    private void name(Type type, String typeId, @Nullable List<String> path) {
        for (Types.NestedField field :
                type.isNestedType() ? type.asNestedType().fields() : List.<Types.NestedField>of()) {
            if (!type.isStructType()) {
                name(field.type(), typeId + "." + field.name(), null);
                continue;
            }
            String id = id(field);
            String physical = choose(field, typeId);
            physicalNames.put(id, physical);
            renamed |= !physical.equals(field.name()) || physical.matches("(?s).*[ ,;{}()\\n\\t=].*");
            if (ambiguous == null && !stored.isFoundBy(typeId, physical, id)) {
                ambiguous = schema.findColumnName(field.fieldId());
            }
            List<String> below = path == null
                    ? null
                    : Stream.concat(path.stream(), Stream.of(physical)).toList();
            // Iceberg's library does not convert the bounds of a timestamp that is stored in another unit.
            if (below != null
                    && field.type().isPrimitiveType()
                    && !partitions.contains(field)
                    && !stored.types(id).isEmpty()
                    && Collections.disjoint(stored.types(id), List.of(Footer.MILLIS, Footer.INT96))) {
                leaves.add(new Leaf(field.fieldId(), field.type(), below));
            }
            name(field.type(), id, below);
        }
    }

    /**
     * A field that files have gets one of its names there, or a made-up one. So no later field can take the name, and
     * with it the statistics.
     */
    private String choose(Types.NestedField field, String parent) {
        String id = id(field);
        List<String> names = stored.names(id);
        return (names.isEmpty() ? List.of(field.name()) : names)
                .stream()
                        .filter(name -> stored.isFree(parent, name, id))
                        .findFirst()
                        .orElse("col-" + UUID.nameUUIDFromBytes((table.uuid() + " " + id).getBytes(UTF_8)));
    }

    private SchemaNode field(Types.NestedField field) {
        String id = id(field);
        if (field.initialDefault() != null
                && stored.everywhere != null
                && !stored.everywhere.contains(id)
                && !partitions.contains(field)) {
            throw ReverseErrors.column(
                    schema.findColumnName(field.fieldId()),
                    "has an initial default and is missing from some files, where Delta would read null",
                    ReverseErrors.REWRITE);
        }
        List<Map<String, @Nullable Object>> widenings = new ArrayList<>();
        SchemaNode node = node(field, id, "", widenings);
        if (mapsColumns()) {
            node = node.with(SchemaNode.ID, (long) field.fieldId()).with(SchemaNode.PHYSICAL_NAME, physicalName(field));
        }
        node = widenings.isEmpty() ? node : node.with(SchemaNode.TYPE_CHANGES, widenings);
        return field.doc() == null ? node : node.with("comment", field.doc());
    }

    /** @param item the path from the nearest field of a struct, such as {@code .element.key} */
    private SchemaNode node(
            Types.NestedField field, String id, String item, List<Map<String, @Nullable Object>> widenings) {
        String path = schema.findColumnName(field.fieldId());
        String type = IcebergTypes.name(path, field.type());
        for (String held : stored.types(id + item)) {
            boolean same = IcebergTypes.readsAs(held, type);
            if (!same && !IcebergTypes.widensTo(held, field.type())) {
                throw ReverseErrors.column(
                        path,
                        "has the type " + field.type() + " and is stored in some files as " + held
                                + ", which Delta's readers do not all convert",
                        ReverseErrors.REWRITE);
            } else if (!same && !partitions.contains(field)) {
                Map<String, @Nullable Object> change = Json.object("fromType", held, "toType", type);
                if (!item.isEmpty()) {
                    change.put("fieldPath", item.substring(1));
                }
                widenings.add(change);
                features.add("typeWidening");
            }
        }
        if (type.equals("timestamp_ntz") || type.equals("variant")) {
            features.add(type.equals("variant") ? "variantType" : "timestampNtz");
        }
        List<SchemaNode> children = new ArrayList<>();
        if (field.type().isNestedType()) {
            for (Types.NestedField child : field.type().asNestedType().fields()) {
                children.add(
                        field.type().isStructType()
                                ? field(child)
                                : node(child, id, item + "." + child.name(), widenings));
            }
        }
        return SchemaNode.of(field.name(), type, true, children);
    }

    private static String id(Types.NestedField field) {
        return Integer.toString(field.fieldId());
    }
}
