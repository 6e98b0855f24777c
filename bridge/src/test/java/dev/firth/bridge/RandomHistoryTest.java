package dev.firth.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.Location;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.DeltaType;
import dev.firth.testkit.Field;
import dev.firth.testkit.Filter;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Operation;
import dev.firth.testkit.RandomFilters;
import dev.firth.testkit.RandomHistory;
import dev.firth.testkit.RandomHistory.Trait;
import dev.firth.testkit.Row;
import dev.firth.testkit.Seeds;
import dev.firth.testkit.Version;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * For random Delta histories, the mirror equals the source at every version, with and without filters. One mirror is
 * synced after each commit, one at random moments, and one is made at the end. {@code -Dseeds=N} tries more.
 */
class RandomHistoryTest extends MirrorTestBase {
    private static final int STEPS = 14;

    static LongStream seeds() {
        long first = Long.getLong("firstSeed", 0);
        return LongStream.range(first, first + Seeds.count(6, 24));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void mirrorEqualsSourceAtEveryVersion(long seed) {
        RandomHistory history = RandomHistory.start(folder.resolve("table"), seed);
        DeltaTable table = history.table();
        Random random = new Random(seed * 7919);
        SyncOptions options = DEFAULTS.mend(history.has(Trait.UNSHAREABLE_FILES))
                .formatVersion(history.has(Trait.VARIANTS) || random.nextBoolean() ? 3 : 2);
        Mirror eager = mirror(table);
        Mirror lazy = mirror(table).to(Location.of(folder.resolve("lazy")));
        // With no grace, a sweep follows each publish, and must leave all that the snapshots need.
        SyncOptions sweeping = options.grace(Duration.ZERO).keepSnapshots(3 + random.nextInt(12));
        try {
            eager.sync(options);
            lazy.sync(sweeping);
            history.run(STEPS, version -> {
                SyncReport report = eager.sync(options);
                check(read(report), version, seed, report.formatVersion());
                checkOperation(report, table);
                assertThat(report.dataFiles()).isEqualTo(version.files().size());
                assertThat(report.mendedFiles() == 0 || table.mayNeedMend()).isTrue();
                if (random.nextInt(4) == 0) {
                    checkSnapshots(lazy.sync(sweeping), table, seed);
                }
            });
            checkSnapshots(eager.sync(options), table, seed);
            checkSnapshots(lazy.sync(sweeping), table, seed);
            checkSnapshots(mirror(table).to(Location.of(folder.resolve("late"))).sync(options), table, seed);
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(history.toString(), e);
        }
    }

    private static void checkSnapshots(SyncReport report, DeltaTable table, long seed) {
        assertMirrors(report, table.latest());
        IcebergReader reader = read(report);
        Snapshot previous = null;
        for (Snapshot snapshot : snapshots(report)) {
            Version version = table.version(version(snapshot));
            if (table.isReadable(version)) {
                check(reader.atSnapshot(snapshot.snapshotId()), version, seed + 1, report.formatVersion());
            }
            if (previous != null) {
                assertThat(snapshot.parentId()).isEqualTo(previous.snapshotId());
                assertThat(snapshot.timestampMillis()).isGreaterThan(previous.timestampMillis());
            }
            previous = snapshot;
        }
    }

    private static void check(IcebergReader reader, Version version, long seed, int formatVersion) {
        assertThat(reader.rows())
                .as("version %d", version.number())
                .containsExactlyInAnyOrderElementsOf(version.rows());
        for (Filter filter : RandomFilters.of(version, seed, 3)) {
            assertThat(reader.where(filter).rows())
                    .as("version %d where %s", version.number(), filter)
                    .containsExactlyInAnyOrderElementsOf(filter.select(version.rows()));
        }
        if (formatVersion >= 3) {
            List<Row> rows = reader.rowsWithLineage();
            assertThat(rows)
                    .extracting(row -> row.get(Row.ROW_ID))
                    .doesNotContainNull()
                    .doesNotHaveDuplicates();
            if (version.tracksRows() && !version.properties().containsKey("delta.columnMapping.mode")) {
                assertThat(rows).containsExactlyInAnyOrderElementsOf(version.rowsWithLineage());
            }
        }
        checkAggregates(reader, version);
    }

    @SuppressWarnings("unchecked")
    private static void checkAggregates(IcebergReader reader, Version version) {
        reader.count()
                .ifPresent(answer -> assertThat(answer.value())
                        .isEqualTo((long) version.rows().size()));
        for (Field field : version.schema().fields()) {
            String name = field.name();
            Types.NestedField current = reader.table().schema().asStruct().field(name);
            if (current == null
                    || !(field.type() instanceof DeltaType.Primitive)
                    || !current.type().isPrimitiveType()
                    || current.type().typeId() == Type.TypeID.BINARY) {
                continue;
            }
            List<Comparable<Object>> values = new ArrayList<>();
            version.rows().stream()
                    .map(row -> row.values().get(name))
                    .filter(Objects::nonNull)
                    .forEach(value -> values.add((Comparable<Object>) value));
            reader.count(name)
                    .ifPresent(answer ->
                            assertThat(answer.value()).as("count of %s", name).isEqualTo((long) values.size()));
            reader.min(name)
                    .ifPresent(answer -> assertThat(answer.value())
                            .as("min of %s", name)
                            .isEqualTo(values.stream()
                                    .min(Comparator.naturalOrder())
                                    .orElse(null)));
            reader.max(name)
                    .ifPresent(answer -> assertThat(answer.value())
                            .as("max of %s", name)
                            .isEqualTo(values.stream()
                                    .max(Comparator.naturalOrder())
                                    .orElse(null)));
        }
    }

    /** A commit that leaves the table's definition alone must have exactly the operation that the model gives it. */
    private static void checkOperation(SyncReport report, DeltaTable table) {
        List<Snapshot> snapshots = snapshots(report);
        Snapshot snapshot = snapshots.get(snapshots.size() - 1);
        Version version = table.latest();
        Version before = table.version(version.number() - 1);
        boolean plain = version.schema().equals(before.schema())
                && version.properties().equals(before.properties())
                && version.partitionColumns().equals(before.partitionColumns());
        boolean alone = report.warnings().stream().noneMatch(warning -> warning.contains("share one snapshot"));
        if (plain && alone) {
            assertThat(snapshot.operation())
                    .isEqualTo(
                            version.operation() == Operation.NONE
                                    ? "append"
                                    : version.operation().icebergName());
        }
        if (snapshot.operation().equals("append") && plain && alone && snapshots.size() > 1) {
            List<Row> added = new ArrayList<>(version.rows());
            before.rows().forEach(added::remove);
            assertThat(read(report).appendedRows(snapshot.parentId(), snapshot.snapshotId()))
                    .containsExactlyInAnyOrderElementsOf(added);
        }
    }
}
