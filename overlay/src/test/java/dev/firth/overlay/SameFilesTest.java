package dev.firth.overlay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.testkit.Filter;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.RandomFilters;
import dev.firth.testkit.RandomHistory;
import dev.firth.testkit.Seeds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** For random tables, histories and filters, a plan equals Iceberg's own. {@code -Dseeds=N} tries more. */
class SameFilesTest {
    private final ObjectStore store = Storage.local();

    @TempDir
    Path folder;

    static LongStream seeds() {
        long first = Long.getLong("firstSeed", 0);
        return LongStream.range(first, first + Seeds.count(4, 20));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void plansWhatIcebergWrote(long seed) {
        Random random = new Random(new java.util.SplittableRandom(seed).nextLong());
        RandomTable history = new RandomTable(folder.resolve("table"), random);
        Overlay overlay = new Overlay(folder.resolve("overlay"));
        for (int step = 1; step <= 15; step++) {
            history.step();
            if (random.nextBoolean()) {
                overlay.absorb(store, history.metadata());
            }
            for (int i = 0; step % 5 == 0 && i < 30; i++) {
                check(overlay, history, random, i == 0);
            }
        }
    }

    private void check(Overlay overlay, RandomTable history, Random random, boolean everything) {
        TableMetadata table = history.metadata();
        Snapshot snapshot = random.nextInt(4) == 0 ? history.values().pick(table.snapshots()) : table.currentSnapshot();
        boolean past = snapshot != table.currentSnapshot();
        Schema schema = past ? table.schemasById().get(snapshot.schemaId()) : table.schema();
        boolean exact = random.nextInt(4) > 0;
        Expression filter =
                everything ? Expressions.alwaysTrue() : history.values().filter(schema, exact, 2);
        TableScan expected = past
                ? history.table().newScan().useSnapshot(snapshot.snapshotId())
                : history.table().newScan();
        expected = expected.caseSensitive(exact).filter(filter);
        Set<Integer> stats = Set.of();
        if (random.nextInt(4) == 0) {
            Types.NestedField column = history.values().pick(RandomValues.leaves(schema));
            stats = Set.of(column.fieldId());
            expected = expected.includeColumnStats(List.of(schema.findColumnName(column.fieldId())));
        }

        Scan scan = new Scan(snapshot, schema, filter, exact, stats);
        int limit = random.nextInt(4) == 0 ? 1 + random.nextInt(40) : Integer.MAX_VALUE;
        List<FileScanTask> tasks = new ArrayList<>();
        long skipped = 0;
        for (long next = Plan.START; next != Plan.END; ) {
            Plan page = overlay.plan(store, table, scan, next, limit);
            assertThat(page.tasks()).hasSizeLessThanOrEqualTo(limit);
            tasks.addAll(page.tasks());
            skipped += page.skipped();
            next = page.next();
        }

        assertThat(Plans.describe(tasks)).as("%s", filter).isEqualTo(Plans.describe(expected));
        assertThat(tasks.size() + skipped)
                .asString()
                .isEqualTo(snapshot.summary().get("total-data-files"));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void plansMirrors(long seed) {
        RandomHistory history = RandomHistory.start(folder.resolve("table"), seed);
        Mirror mirror = Mirror.of(Storage.local(), Location.of(history.table().root()));
        SyncOptions options = SyncOptions.defaults()
                .mend(true)
                .formatVersion(history.has(RandomHistory.Trait.VARIANTS) || seed % 2 == 0 ? 3 : 2);
        Overlay overlay = new Overlay(folder.resolve("overlay"));
        history.run(6, version -> {
            Table table = IcebergReader.open(
                            mirror.sync(options).metadataLocation().toString())
                    .table();
            TableMetadata metadata = ((HasTableOperations) table).operations().current();
            List<Expression> filters = new ArrayList<>(List.of(Expressions.alwaysTrue()));
            RandomFilters.of(version, seed, 5).stream().map(Filter::expression).forEach(filters::add);
            for (Expression filter : filters) {
                assertThat(Plans.describe(Plans.whole(overlay, store, metadata, metadata.currentSnapshot(), filter)
                                .tasks()))
                        .as("%s where %s", history, filter)
                        .isEqualTo(Plans.describe(table.newScan().filter(filter)));
            }
        });
    }
}
