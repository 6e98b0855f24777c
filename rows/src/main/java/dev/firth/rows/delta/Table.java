package dev.firth.rows.delta;

import dev.firth.formats.delta.DeltaField;
import dev.firth.formats.delta.Protocol;
import dev.firth.formats.delta.SchemaNode;
import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.delta.WriterFeature;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.lake.DeltaCopies;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table's definition, before or after a load, with its columns in each form that a writer needs. */
final class Table {
    private final Location location;
    private final Protocol protocol;
    private final TableDefinition definition;
    private final TableState state;
    private final List<Field> fields = new ArrayList<>();
    private final List<Field> partition = new ArrayList<>();

    /** A column that files can hold. */
    record Field(Column column, SchemaNode node, DeltaField stored, ValueRules rules) {
        String name() {
            return column.name();
        }
    }

    Table(Location location, long version, Protocol protocol, TableDefinition definition) {
        this.location = location;
        this.protocol = protocol;
        this.definition = definition;
        this.state = definition.toState(location, version, protocol);
        List<DeltaField> stored = state.columns();
        List<Integer> partitioned = state.partitionPositions(stored);
        Map<Integer, Field> byPosition = new HashMap<>();
        for (int i = 0; i < stored.size(); i++) {
            SchemaNode node = definition.columns().get(i);
            ColumnType type = DeltaCopies.typeOf(stored.get(i));
            if (type.kind() == Kind.NULL && !partitioned.contains(i)) {
                continue;
            } else if (type.anywhere(part -> part.kind() == Kind.OTHER || part.kind() == Kind.NULL)) {
                throw DeltaSinkErrors.column(
                        node.name(),
                        "of " + location + " is " + type + ", which Firth cannot write",
                        "Write to another table");
            }
            Field field = new Field(
                    new Column(node.name(), type),
                    node,
                    stored.get(i),
                    ValueRules.of(node, type, partitioned.contains(i)));
            fields.add(field);
            byPosition.put(i, field);
        }
        partitioned.forEach(position -> partition.add(Objects.requireNonNull(byPosition.get(position))));
    }

    Location location() {
        return location;
    }

    Protocol protocol() {
        return protocol;
    }

    TableDefinition definition() {
        return definition;
    }

    TableState state() {
        return state;
    }

    /** All columns but the {@code void} ones. */
    List<Field> fields() {
        return fields;
    }

    List<Column> columns() {
        return fields.stream().map(Field::column).toList();
    }

    List<Field> partition() {
        return partition;
    }

    @Nullable
    Field field(String name) {
        return fields.stream()
                .filter(field -> field.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    boolean has(WriterFeature feature) {
        return feature.isOn(protocol, definition);
    }

    /** The column as one of another type, or null if the table does not allow the change. */
    @Nullable
    SchemaNode widen(Field field, ColumnType type) {
        SchemaNode wide = DeltaTypes.widen(field.node, field.column.type(), type, has(WriterFeature.TYPE_WIDENING));
        boolean bound = field.rules.partition() || field.node.metadata().containsKey(ValueRules.DECLARED_TYPE);
        return bound && !field.node.equals(wide) ? null : wide;
    }
}
