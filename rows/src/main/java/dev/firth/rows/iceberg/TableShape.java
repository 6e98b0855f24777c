package dev.firth.rows.iceberg;

import dev.firth.rows.lake.IcebergTypes;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The columns, partitions, version and properties that a load gives a table. It reads and writes no file. */
record TableShape(String name, LoadPlan plan, SinkSettings settings, List<String> partitionBy) {
    /** The table as the load's rows will find it. A new one has its name for a location, until it is staged. */
    TableMetadata applyTo(@Nullable TableMetadata table) {
        try {
            TableMetadata shaped =
                    table == null ? created() : plan.start() == Start.RECREATE ? replaced(table) : evolved(table);
            TableWriter.requireWritable(shaped);
            return shaped;
        } catch (IllegalArgumentException | IllegalStateException | ValidationException e) {
            throw LoadErrors.badDefinition(name, e);
        }
    }

    private TableMetadata created() {
        Schema schema = schema();
        return TableMetadata.newTableMetadata(
                schema, PartitionTerms.parse(partitionBy, schema), name, properties(version(schema, 2), "snappy"));
    }

    /** As Iceberg's {@code REPLACE TABLE}: the snapshots stay, and the next has no parent. */
    private TableMetadata replaced(TableMetadata table) {
        Schema schema = schema();
        requireNoDowngrade(table);
        Set<String> outdated = table.properties().keySet().stream()
                .filter(key -> key.startsWith(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX)
                        && schema.findField(key.substring(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX.length()))
                                == null)
                .collect(Collectors.toSet());
        return TableMetadata.buildFrom(table)
                .removeProperties(outdated)
                .build()
                .buildReplacement(
                        schema,
                        PartitionTerms.parse(partitionBy, schema),
                        SortOrder.unsorted(),
                        table.location(),
                        properties(
                                version(schema, table.formatVersion()),
                                table.property(TableProperties.PARQUET_COMPRESSION, "snappy")));
    }

    private TableMetadata evolved(TableMetadata table) {
        requireNoDowngrade(table);
        Map<String, String> changed = new TreeMap<>(settings.properties());
        changed.entrySet().removeAll(table.properties().entrySet());
        TableMetadata evolved = withColumns(TableMetadata.buildFrom(table)
                .upgradeFormatVersion(Math.max(settings.formatVersion(), table.formatVersion()))
                .setProperties(changed)
                .build());
        List<String> present = PartitionTerms.show(evolved.spec());
        if (!partitionBy.isEmpty()
                && !PartitionTerms.show(PartitionTerms.parse(partitionBy, evolved.schema()))
                        .equals(present)) {
            throw LoadErrors.usage(
                    name
                            + (present.isEmpty()
                                    ? " has no partitions"
                                    : " is partitioned by " + String.join(", ", present)),
                    "Leave the partitions out, or define the table anew with --mode recreate");
        }
        return evolved;
    }

    private TableMetadata withColumns(TableMetadata table) {
        TableMetadata[] changed = {table};
        UpdateSchema update = null;
        ColumnTypes types = new ColumnTypes();
        for (SinkColumn column : plan.columns()) {
            Types.NestedField field = table.schema().asStruct().field(column.name());
            if (field != null && IcebergTypes.of(field.type()).equals(column.type())) {
                continue;
            }
            Types.NestedField wanted = field(types, column);
            if (table.formatVersion() < 3 && ColumnTypes.needsVersion3(wanted.type())) {
                throw LoadErrors.needsVersion3(column.name());
            }
            update = update != null ? update : schemaUpdate(table, next -> changed[0] = next);
            if (field == null) {
                update.addColumn(null, column.name(), wanted.type());
            } else if (ColumnTypes.widens(IcebergTypes.of(field.type()), column.type())) {
                types.widen(update, field.name(), field.type(), column.column());
            } else {
                throw new IllegalArgumentException(column.name() + " cannot become " + column.type());
            }
        }
        if (update != null) {
            update.commit();
        }
        return changed[0];
    }

    private static UpdateSchema schemaUpdate(TableMetadata table, Consumer<TableMetadata> result) {
        StaticTableOperations operations = new StaticTableOperations(table, null) {
            @Override
            public void commit(TableMetadata base, TableMetadata next) {
                result.accept(next);
            }
        };
        return new BaseTable(operations, "table").updateSchema();
    }

    private Schema schema() {
        if (plan.columns().isEmpty()) {
            throw new IllegalArgumentException("it has no column");
        }
        ColumnTypes types = new ColumnTypes();
        return new Schema(plan.columns().stream()
                .map(column -> column.required() ? field(types, column).asRequired() : field(types, column))
                .toList());
    }

    private static Types.NestedField field(ColumnTypes types, SinkColumn column) {
        if (column.name().isEmpty() || MetadataColumns.isMetadataColumn(column.name())) {
            throw new IllegalArgumentException("a column cannot have the name '" + column.name() + "'");
        }
        return types.field(column.column());
    }

    private int version(Schema schema, int usual) {
        int asked = settings.formatVersion();
        for (Types.NestedField field : schema.columns()) {
            if (ColumnTypes.needsVersion3(field.type())) {
                if (asked == 1 || asked == 2) {
                    throw LoadErrors.needsVersion3(field.name());
                }
                return 3;
            }
        }
        return asked == 0 ? usual : asked;
    }

    private void requireNoDowngrade(TableMetadata table) {
        if (settings.formatVersion() != 0 && settings.formatVersion() < table.formatVersion()) {
            throw LoadErrors.usage(
                    name + " has the format version " + table.formatVersion() + ", which cannot be lowered",
                    "Leave format-version out");
        }
    }

    private Map<String, String> properties(int version, String usualCodec) {
        Map<String, String> properties = new TreeMap<>();
        String codec = Objects.requireNonNullElse(settings.compression(), usualCodec);
        properties.put(TableProperties.PARQUET_COMPRESSION, codec.equals("none") ? "uncompressed" : codec);
        properties.put(TableProperties.FORMAT_VERSION, Integer.toString(version));
        properties.putAll(settings.properties());
        return properties;
    }
}
