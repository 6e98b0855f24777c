package dev.firth.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.iceberg.TableMetadataFile;
import dev.firth.formats.tree.Lineage;
import dev.firth.formats.tree.Stats;
import dev.firth.formats.tree.TreeFile;
import dev.firth.formats.tree.TreeSchema;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Converts between a log's files and a tree's entries, under one definition of a table. */
public final class TreeFiles {

    private final TableState state;
    private final List<Node> columns;
    private final List<Node> partition = new ArrayList<>();
    private final TreeSchema schema;
    /** The physical path of each of the schema's columns; empty for a partition column. */
    private final List<List<String>> paths = new ArrayList<>();

    private record Node(int id, DeltaField delta, Type type, List<Node> children) implements StatsColumns.Field {}

    /** The table must map its columns. */
    public TreeFiles(TableState state) {
        this.state = state;
        List<DeltaField> fields = state.columns();
        this.columns = fields.stream().map(this::node).toList();
        List<TreeSchema.PartitionField> tuple = new ArrayList<>();
        for (int position : state.partitionPositions(fields)) {
            Node column = columns.get(position);
            if (!hasValues(column.type)) {
                throw DeltaErrors.unsupported(
                        state.table(),
                        state.version(),
                        "is partitioned by " + column.delta.name() + ", whose type a metadata tree cannot hold",
                        "Keep it a classic Delta table");
            }
            partition.add(column);
            tuple.add(new TreeSchema.PartitionField(
                    TableMetadataFile.FIRST_PARTITION_ID + tuple.size(),
                    column.id,
                    column.delta.physicalName(),
                    column.type.asPrimitiveType(),
                    true));
        }
        List<TreeSchema.Field> leaves = new ArrayList<>();
        Map<Integer, List<String>> pathsById = new HashMap<>();
        columns.stream()
                .filter(column -> !partition.contains(column))
                .forEach(column -> collect(column, List.of(), leaves, pathsById));
        this.schema = new TreeSchema(leaves, tuple);
        schema.columns().forEach(field -> paths.add(pathsById.getOrDefault(field.id(), List.of())));
    }

    /** Its field IDs are those of the column mapping. */
    public TreeSchema schema() {
        return schema;
    }

    /**
     * An entry as the log would list it. Safe for many threads.
     *
     * @param version that of the tree
     */
    public AddFile toFile(TreeFile file, long version, boolean withStats) {
        Map<String, @Nullable String> values = partition.isEmpty() ? Map.of() : new LinkedHashMap<>();
        for (int i = 0; i < partition.size(); i++) {
            values.put(partition.get(i).delta.physicalName(), text(file, i));
        }
        Lineage lineage = file.lineage();
        return new AddFile(
                file.location(),
                values,
                file.size(),
                withStats ? ByteBuffer.wrap(stats(file).getBytes(UTF_8)) : null,
                file.vector() == null ? null : VectorDescriptor.of(state.table(), file.vector()),
                Objects.requireNonNullElse(lineage.firstRowId(), -1L),
                Objects.requireNonNullElse(lineage.sequence(), -1L),
                version,
                true);
    }

    TableState state() {
        return state;
    }

    TreeStats newStats() {
        return new TreeStats(new StatsColumns(columns, partition::contains), schema);
    }

    /** A file's partition tuple. To guess the zone of a timestamp would move its rows for good. */
    List<@Nullable Object> partitionOf(AddFile file, @Nullable ZoneId zone) {
        List<@Nullable Object> values = new ArrayList<>(partition.size());
        for (Node column : partition) {
            String name = column.delta.name();
            String text = PartitionText.textOf(file.partitionValues(), column.delta.physicalName());
            PartitionText parser = new PartitionText(zone, doubt -> {
                if (column.type.typeId() == Type.TypeID.TIMESTAMP) {
                    throw WriteErrors.zoneUnknown(state.table(), name, String.valueOf(text));
                }
            });
            try {
                values.add(parser.parse(name, column.type, text));
            } catch (IllegalArgumentException e) {
                throw DeltaErrors.stateInvalid(
                        state.table(),
                        file.version(),
                        "the partition value of " + name + " for " + file.location() + " is no " + column.delta.type());
            }
        }
        return values;
    }

    /**
     * Delta has one flag for the tightness of all columns, and its readers answer MIN and MAX of numbers and dates from
     * tight bounds. So a number that was only widened for safety is left out, rather than cost the others their flag.
     */
    String stats(TreeFile file) {
        boolean wide = file.vector() != null;
        for (int i = 0; i < paths.size(); i++) {
            Stats own = file.stats().get(i);
            wide |= own != null
                    && !own.tight()
                    && own.lower() != null
                    && own.upper() != null
                    && !paths.get(i).isEmpty()
                    && StatsColumns.hasExactBounds(schema.columns().get(i).type());
        }
        FileStats stats = new FileStats(file.rows());
        for (int i = 0; i < paths.size(); i++) {
            Stats own = file.stats().get(i);
            if (own != null && !paths.get(i).isEmpty()) {
                Type type = schema.columns().get(i).type();
                Object lower = PrimitiveTypes.plain(type, own.lower());
                boolean floating = lower instanceof Float || lower instanceof Double;
                stats.add(
                        paths.get(i),
                        own.nulls(),
                        floating && own.nans() != 0,
                        lower instanceof Number && !wide && !own.tight() ? null : lower,
                        PrimitiveTypes.plain(type, own.upper()));
            }
        }
        return wide ? FileStats.widened(stats.toJson(), file.rows()) : stats.toJson();
    }

    private @Nullable String text(TreeFile file, int position) {
        Object value = PrimitiveTypes.plain(
                partition.get(position).type, file.partition().get(position));
        String text = PartitionValues.text(value);
        if (text != null
                && (text.isEmpty() || (value instanceof byte[] bytes && !Arrays.equals(bytes, text.getBytes(UTF_8))))) {
            throw DeltaErrors.unsupported(
                    state.table(),
                    state.version(),
                    "gives " + file.location() + " a value of "
                            + partition.get(position).delta.name()
                            + " that is empty or not UTF-8, which a Delta partition value cannot be",
                    "Read it with the engine that wrote it");
        }
        return text;
    }

    private Node node(DeltaField field) {
        if (field.id() == null) {
            throw DeltaErrors.stateInvalid(
                    state.table(), state.version(), "it has a metadata tree, and no column mapping");
        }
        return field.type().equals("struct")
                ? new Node(
                        field.id(),
                        field,
                        Types.StructType.of(),
                        field.children().stream().map(this::node).toList())
                : new Node(
                        field.id(),
                        field,
                        Objects.requireNonNullElse(PrimitiveTypes.of(field.type()), Types.UnknownType.get()),
                        List.of());
    }

    private static void collect(
            Node node, List<String> above, List<TreeSchema.Field> leaves, Map<Integer, List<String>> pathsById) {
        List<String> path = Stream.concat(above.stream(), Stream.of(node.delta.physicalName()))
                .toList();
        node.children.forEach(child -> collect(child, path, leaves, pathsById));
        if (hasValues(node.type)) {
            leaves.add(new TreeSchema.Field(node.id, node.type.asPrimitiveType()));
            pathsById.put(node.id, path);
        }
    }

    private static boolean hasValues(Type type) {
        return type.isPrimitiveType() && type.typeId() != Type.TypeID.UNKNOWN;
    }
}
