package dev.firth.testkit;

import static java.util.Objects.requireNonNull;

import dev.firth.testkit.DeltaType.Struct;
import dev.firth.testkit.WriteOptions.StatsStyle;
import dev.firth.testkit.WriteOptions.Timestamps;
import dev.firth.testkit.WriteOptions.VectorStorage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A Delta table that changes at random, a step at a time, so that a test can look at each version before VACUUM or
 * log cleanup destroys it. A seed fixes the steps, schemas and rows; file names and times vary.
 *
 * <p>Every version has the unique long column {@code id}.
 */
public final class RandomHistory {
    /** What a history may do that some tests cannot take. */
    public enum Trait {
        /** Variant columns, which need Iceberg v3. */
        VARIANTS,
        /** Files that Iceberg readers would misread. Without it {@link DeltaTable#mayNeedMend} stays false. */
        UNSHAREABLE_FILES,
        /** VACUUM and log cleanup. Without it every version stays readable. */
        LOST_VERSIONS
    }

    private final long seed;
    private final Set<Trait> traits;
    private final RandomValues random;
    private final RandomSchemas schemas;
    private final boolean mayMap;
    private final DeltaTable table;
    private final List<String> steps = new ArrayList<>();
    private long nextId;

    private RandomHistory(Path root, long seed, Set<Trait> traits) {
        this.seed = seed;
        this.traits = Set.copyOf(traits);
        this.random = new RandomValues(seed);
        String mapping = random.pick(List.of("none", "none", "later", "name", "id"));
        this.mayMap = !mapping.equals("none");
        this.schemas = new RandomSchemas(
                random, traits.contains(Trait.VARIANTS), mayMap && !traits.contains(Trait.UNSHAREABLE_FILES));
        boolean mapped = mayMap && !mapping.equals("later");
        RandomSchemas.Layout layout = schemas.layout(mapped);
        DeltaTable.Builder builder = DeltaTable.builder(root, layout.columns())
                .partitionBy(layout.partitionColumns().toArray(String[]::new));
        if (mapped) {
            builder.columnMapping(mapping);
        }
        if (random.chance(25)) {
            builder.rowTracking();
        }
        if (random.chance(25)) {
            builder.inCommitTimestamps();
        }
        if (random.chance(30)) {
            builder.v2Checkpoints();
        }
        this.table = builder.create();
        steps.add("0: create " + layout + " " + table.latest().properties());
    }

    /** Creates the table at version 0, and lets the seed choose the traits. */
    public static RandomHistory start(Path root, long seed) {
        RandomValues random = new RandomValues(~seed);
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        for (Trait trait : Trait.values()) {
            if (random.chance(trait == Trait.LOST_VERSIONS ? 60 : 30)) {
                traits.add(trait);
            }
        }
        return start(root, seed, traits);
    }

    public static RandomHistory start(Path root, long seed, Set<Trait> traits) {
        return new RandomHistory(root, seed, traits);
    }

    public DeltaTable table() {
        return table;
    }

    /** Known from the start, so that a test can choose the format version and flags of its first sync. */
    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Takes so many steps, and shows the latest version to {@code afterStep} after each. */
    public void run(int count, Consumer<Version> afterStep) {
        for (int i = 0; i < count; i++) {
            afterStep.accept(step());
        }
    }

    /** Makes one commit (two for VACUUM), perhaps followed by a checkpoint and log cleanup. Returns the latest version. */
    public Version step() {
        chooseOptions();
        String step = null;
        while (step == null) {
            step = table.latest().files().isEmpty() && random.chance(80) ? append() : attempt();
        }
        if (random.chance(20)) {
            boolean v2 = table.latest().state.protocol().features().contains("v2Checkpoint");
            Checkpoint layout = random.pick(
                    v2
                            ? List.of(Checkpoint.V2_JSON, Checkpoint.V2_PARQUET)
                            : List.of(Checkpoint.CLASSIC, Checkpoint.MULTI_PART));
            table.checkpoint(layout);
            step += ", checkpoint " + layout;
            if (has(Trait.LOST_VERSIONS) && random.chance(40)) {
                table.cleanLog();
                step += ", clean log";
            }
        }
        steps.add(table.latest().number() + ": " + step);
        return table.latest();
    }

    /** The seed and the steps so far, for a failing test's message. */
    @Override
    public String toString() {
        return "seed " + seed + " " + new TreeSet<>(traits) + "\n" + String.join("\n", steps);
    }

    private void chooseOptions() {
        boolean millis = has(Trait.UNSHAREABLE_FILES) && random.chance(25);
        table.options()
                .timestamps(millis ? Timestamps.MILLIS : random.pick(List.of(Timestamps.INT96, Timestamps.MICROS)))
                .stats(random.chance(55) ? StatsStyle.SPARK : random.pick(List.of(StatsStyle.values())))
                .vectors(random.pick(List.of(VectorStorage.values())))
                .partitionColumnsInFiles(random.chance(40))
                .zonelessPartitions(random.chance(30))
                .checksums(random.chance(40))
                .parsedCheckpointStats(random.chance(35))
                .rowsPerFile(random.pick(List.of(4, 100)))
                .rowsPerRowGroup(random.pick(List.of(2, 100, 100)));
    }

    /** Describes the step that it took, or returns null if the one it drew does not apply now. */
    private @Nullable String attempt() {
        int roll = random.below(100);
        if (roll < 22) {
            return append();
        } else if (roll < 47) {
            return changeRows();
        } else if (roll < 73) {
            return changeSchema();
        } else if (roll < 77) {
            table.compact();
            return "compact";
        } else if (roll < 80) {
            table.recomputeStats();
            return "recompute stats";
        } else if (roll < 82) {
            table.overwrite(rows(table.latest().schema(), table.latest().partitionColumns(), random.below(6)));
            return "overwrite";
        } else if (roll < 85) {
            RandomSchemas.Layout layout = schemas.layout(mapped());
            table.overwriteSchema(
                    layout.columns(),
                    layout.partitionColumns(),
                    rows(Struct.parse(layout.columns()), layout.partitionColumns(), 6));
            return "overwrite schema " + layout;
        } else if (roll < 92) {
            return restore();
        } else if (roll < 96) {
            return setProperty();
        } else if (has(Trait.LOST_VERSIONS)) {
            long oldestKept = Math.max(0, table.latest().number() - random.below(3));
            table.vacuum(oldestKept);
            return "vacuum below " + oldestKept;
        }
        return null;
    }

    private String append() {
        int count = 2 + random.below(9);
        table.append(rows(table.latest().schema(), table.latest().partitionColumns(), count));
        return "append " + count;
    }

    private String changeRows() {
        int modulus = 2 + random.below(4);
        int remainder = random.below(modulus);
        Predicate<Row> condition = row -> row.getLong(RandomSchemas.KEY) % modulus == remainder;
        Field field = random.pick(table.latest().schema().fields());
        Object value = table.latest().partitionColumns().contains(field.name())
                ? random.partitionValue(field.type())
                : random.value(field.type(), field.nullable());
        UnaryOperator<Row> update = row -> field.name().equals(RandomSchemas.KEY) ? row : row.with(field.name(), value);
        String step =
                random.pick(List.of("delete", "update", "update by vector", "delete by vector", "delete by vector"));
        switch (step) {
            case "delete" -> table.delete(condition);
            case "update" -> table.update(condition, update);
            case "update by vector" -> table.updateByVector(condition, update);
            default -> table.deleteByVector(condition);
        }
        return step + " where id % " + modulus + " = " + remainder;
    }

    private @Nullable String restore() {
        List<Version> older = table.readableVersions().stream()
                .filter(version -> version.number() < table.latest().number())
                .toList();
        if (older.isEmpty()) {
            return null;
        }
        Version target = random.chance(50) ? older.get(older.size() - 1) : random.pick(older);
        table.restore(target.number());
        return "restore " + target.number();
    }

    private String setProperty() {
        String name = random.pick(List.of(
                Metadata.ROW_TRACKING, Metadata.COMMIT_TIMESTAMPS, "delta.enableDeletionVectors", "owner.checked"));
        table.setProperty(name, "true");
        return "set " + name;
    }

    private @Nullable String changeSchema() {
        if (mayMap && !mapped() && random.chance(50)) {
            table.enableColumnMapping();
            return "enable column mapping";
        }
        Map<String, DeltaType> paths = Schemas.paths(table.latest().schema());
        if (random.chance(30)) {
            return widen(paths);
        }
        String parent = random.pick(paths.keySet().stream()
                .filter(path -> paths.get(path) instanceof Struct)
                .toList());
        Struct struct = (Struct) requireNonNull(paths.get(parent));
        Field field = random.pick(struct.fields());
        String path = Schemas.join(parent, field.name());
        String name = schemas.freshName(struct, mapped());
        boolean movable = mapped()
                && !field.name().equals(RandomSchemas.KEY)
                && !field.name().equals(RandomSchemas.ANCHOR);
        int roll = random.below(10);
        if (roll < 2) {
            DeltaType type = schemas.type(1, mapped());
            table.addColumn(Schemas.join(parent, name), type.toString());
            return "add " + Schemas.join(parent, name) + " " + type;
        } else if (roll < 3) {
            table.moveColumn(path, random.below(struct.fields().size()));
            return "move " + path;
        } else if (roll < 5 && !field.nullable()) {
            table.setNullable(path, true);
            return "allow nulls in " + path;
        } else if (roll < 7 && movable) {
            table.renameColumn(path, name);
            return "rename " + path + " to " + name;
        } else if (movable && !table.latest().partitionColumns().contains(path)) {
            table.dropColumn(path);
            return "drop " + path;
        }
        return null;
    }

    private @Nullable String widen(Map<String, DeltaType> paths) {
        List<Map.Entry<String, DeltaType>> choices = new ArrayList<>();
        paths.forEach((path, type) -> {
            boolean anyChange = has(Trait.UNSHAREABLE_FILES)
                    && !table.latest().partitionColumns().contains(path);
            for (DeltaType wide : RandomSchemas.widenings(type)) {
                if (!path.equals(RandomSchemas.KEY) && (anyChange || Schemas.promotable(type, wide))) {
                    choices.add(Map.entry(path, wide));
                }
            }
        });
        if (choices.isEmpty()) {
            return null;
        }
        Map.Entry<String, DeltaType> choice = random.pick(choices);
        table.widen(choice.getKey(), choice.getValue().toString());
        return "widen " + choice.getKey() + " from " + paths.get(choice.getKey()) + " to " + choice.getValue();
    }

    private boolean mapped() {
        return table.latest().state.metadata().mapped();
    }

    /** The rows fall in at most three partitions, so that files hold several. */
    private List<Row> rows(Struct schema, List<String> partitionColumns, int count) {
        List<Row> partitions = new ArrayList<>();
        for (int left = 1 + random.below(3); left > 0; left--) {
            Row partition = Row.of();
            for (String column : partitionColumns) {
                partition = partition.with(
                        column, random.partitionValue(schema.field(column).type()));
            }
            partitions.add(partition);
        }
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Map<String, @Nullable Object> values =
                    new LinkedHashMap<>(((Row) requireNonNull(random.value(schema, false))).values());
            values.putAll(random.pick(partitions).values());
            values.put(RandomSchemas.KEY, nextId++);
            rows.add(new Row(values));
        }
        return rows;
    }
}
