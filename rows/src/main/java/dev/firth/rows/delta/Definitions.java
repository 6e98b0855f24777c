package dev.firth.rows.delta;

import dev.firth.formats.delta.DeltaField;
import dev.firth.formats.delta.Protocol;
import dev.firth.formats.delta.SchemaNode;
import dev.firth.formats.delta.StatsChoice;
import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.delta.TreeSettings;
import dev.firth.formats.delta.WriterFeature;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out the table that a load leaves: a new one, or the present one with added and widened columns. */
final class Definitions {
    private static final Pattern NEEDS_MAPPING = Pattern.compile("[ ,;{}()\n\t=]");
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z]\\w*");
    private static final List<String> FEED_COLUMNS =
            List.of(FileOutput.CHANGE_TYPE.name(), "_commit_version", "_commit_timestamp");

    private Definitions() {}

    static Table after(Location location, @Nullable Table present, LoadPlan plan, DeltaOptions options) {
        TableDefinition definition = present == null || plan.start() == Start.RECREATE
                ? anew(present, plan, options)
                : evolved(present, plan, options);
        if (definition.isOn(WriterFeature.CHANGE_DATA_FEED.property())) {
            for (SchemaNode column : definition.columns()) {
                if (FEED_COLUMNS.contains(column.name().toLowerCase(Locale.ROOT))) {
                    throw DeltaSinkErrors.column(
                            column.name(),
                            "has a name that the table's change data feed keeps for itself",
                            "Give it another name");
                }
            }
        }
        boolean anew = present == null || plan.start() == Start.RECREATE;
        Protocol protocol = WriterFeature.lowest(
                present == null ? null : present.protocol(),
                present == null || anew ? null : present.definition(),
                definition);
        TreeSettings tree = anew ? options.tree().over(present) : null;
        protocol = tree == null ? protocol : tree.raise(location, protocol);
        return present != null && definition.equals(present.definition()) && protocol.equals(present.protocol())
                ? present
                : new Table(location, present == null ? 0 : present.state().version(), protocol, definition);
    }

    /** The properties of a table that is replaced stay, except for those that name its columns. */
    private static TableDefinition anew(@Nullable Table present, LoadPlan plan, DeltaOptions options) {
        TableDefinition definition =
                present == null ? TableDefinition.empty(System.currentTimeMillis()) : present.definition();
        for (String name : definition.properties().keySet()) {
            if (name.toLowerCase(Locale.ROOT).startsWith(RowRules.CONSTRAINT)
                    || name.equalsIgnoreCase(StatsChoice.COLUMNS)) {
                definition = definition.with(name, null);
            }
        }
        for (Map.Entry<String, String> property : options.properties().entrySet()) {
            definition = definition.with(property.getKey(), property.getValue());
        }
        TreeSettings tree = options.tree().over(present);
        if (tree != null) {
            definition = tree.define(definition);
            TreeChoice.requireKept(options.properties(), definition);
        } else if (definition.isOn(WriterFeature.ROW_TRACKING.property())) {
            definition = definition.withRowTrackingColumns();
        }
        DeltaTypes.requireDistinct("", SinkColumn.columns(plan.columns()));
        List<SchemaNode> columns = plan.columns().stream()
                .map(column -> fresh(column, !column.required()))
                .toList();
        if (definition.property(TableDefinition.MAPPING_MODE).isEmpty() && nameThatNeedsMapping(columns) != null) {
            definition = definition.with(TableDefinition.MAPPING_MODE, "name");
        }
        if (present != null && !options.partitionBy().isEmpty() && WriterFeature.CLUSTERING.isIn(present.protocol())) {
            throw DeltaSinkErrors.feature(
                    present.location(), "a clustered table cannot be partitioned", "Leave the partitioning out");
        }
        return mapped(
                definition.withColumns(columns, partition(plan, options)),
                definition.mapsColumns(),
                tree != null && present == null);
    }

    private static List<String> partition(LoadPlan plan, DeltaOptions options) {
        List<String> names = new ArrayList<>();
        for (String name : options.partitionBy()) {
            SinkColumn column = plan.columns().stream()
                    .filter(each -> each.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> DeltaSinkErrors.usage(
                            "There is no column " + name + " to partition by",
                            "Name a column: Delta has no partition transforms"));
            if (names.contains(column.name())) {
                throw DeltaSinkErrors.usage("The partition column " + name + " is named twice", "Name it once");
            } else if (column.type().isNested() || column.type().kind() == ColumnType.Kind.VARIANT) {
                throw DeltaSinkErrors.column(
                        name, "is " + column.type() + ", by which Delta cannot partition", "Choose another");
            }
            names.add(column.name());
        }
        if (names.size() == plan.columns().size()) {
            throw DeltaSinkErrors.usage(
                    "A Delta table needs a column that is not a partition column",
                    "Partition by fewer columns, or copy more");
        }
        return names;
    }

    private static TableDefinition evolved(Table present, LoadPlan plan, DeltaOptions options) {
        TableDefinition definition = present.definition();
        requireSameOptions(present, options);
        options.tree().requireSame(present);
        List<SchemaNode> columns = new ArrayList<>(definition.columns());
        for (SinkColumn column : plan.columns()) {
            Table.Field field = present.field(column.name());
            if (field == null) {
                columns.removeIf(node -> node.name().equals(column.name()));
                columns.add(fresh(column, true));
                continue;
            }
            SchemaNode wide = present.widen(field, column.type());
            if (wide == null) {
                throw DeltaSinkErrors.column(
                        column.name(),
                        "is " + field.column().type() + " in the table, which cannot become " + column.type(),
                        "Cast it, or if the new type is wider, set the table's "
                                + WriterFeature.TYPE_WIDENING.property());
            }
            columns.set(columns.indexOf(field.node()), wide);
        }
        if (columns.equals(definition.columns())) {
            return definition;
        }
        DeltaTypes.requireDistinct(
                "",
                columns.stream()
                        .map(node -> new Column(node.name(), ColumnType.NULL))
                        .toList());
        return mapped(
                definition.withColumns(columns, definition.partitionColumns()),
                present.state().mapping() != TableState.Mapping.NONE,
                present.state().isTree() && hasAllItsNames(present));
    }

    /** Whether no field was ever dropped or renamed, so that no file or statistic has a new field's name. */
    private static boolean hasAllItsNames(Table table) {
        List<DeltaField> fields = new ArrayList<>(table.state().columns());
        for (int i = 0; i < fields.size(); i++) {
            fields.addAll(fields.get(i).children());
        }
        return fields.stream().filter(field -> field.id() != null).count()
                        == table.state().maxColumnId()
                && fields.stream()
                        .allMatch(field -> field.physicalName().equals(field.name())
                                || !PLAIN.matcher(field.physicalName()).matches());
    }

    private static void requireSameOptions(Table present, DeltaOptions options) {
        List<String> partition = present.definition().partitionColumns();
        if (!options.partitionBy().isEmpty()
                && !options.partitionBy().toString().equalsIgnoreCase(partition.toString())) {
            throw DeltaSinkErrors.usage(
                    present.location()
                            + (partition.isEmpty()
                                    ? " is not partitioned"
                                    : " is partitioned by " + String.join(", ", partition)),
                    "Leave the partitioning out, or define the table anew with --mode recreate");
        }
        options.properties().forEach((name, value) -> {
            if (!present.definition().property(name).equals(value)) {
                throw DeltaSinkErrors.usage(
                        present.location() + " has another value for the property " + name
                                + ", and Firth sets properties only on new tables",
                        "Leave the property out, or define the table anew with --mode recreate");
            }
        });
    }

    private static SchemaNode fresh(SinkColumn column, boolean nullable) {
        return DeltaTypes.node(new Column(column.name(), DeltaTypes.held(column.name(), column.type())), nullable);
    }

    /** @param keepsNames whether a new field is stored under its own name, if that is plain */
    private static TableDefinition mapped(TableDefinition definition, boolean maps, boolean keepsNames) {
        if (!maps) {
            String name = nameThatNeedsMapping(definition.columns());
            if (name != null) {
                throw DeltaSinkErrors.column(
                        name,
                        "has a name that Delta allows only with column mapping, which the table has off",
                        "Give it another name, or set the table's " + TableDefinition.MAPPING_MODE + " to name");
            }
            return definition;
        }
        return definition.mapped(name -> keepsNames && PLAIN.matcher(name).matches() ? name : SchemaNode.freshName());
    }

    private static @Nullable String nameThatNeedsMapping(List<SchemaNode> columns) {
        return columns.stream()
                .flatMap(SchemaNode::all)
                .map(SchemaNode::name)
                .filter(name -> NEEDS_MAPPING.matcher(name).find())
                .findFirst()
                .orElse(null);
    }
}
