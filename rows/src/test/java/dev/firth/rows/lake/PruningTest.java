package dev.firth.rows.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Condition;
import dev.firth.rows.Condition.Operator;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.rows.filter.ConditionParser;
import dev.firth.rows.filter.Filters;
import dev.firth.rows.servers.Database;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.RandomHistory;
import dev.firth.testkit.Row;
import dev.firth.testkit.Seeds;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PruningTest {
    private static final String DATA = ".*(part-|file-|plain)[^/]*\\.parquet";

    @TempDir
    Path folder;

    private final WatchedFiles store = new WatchedFiles();

    @Test
    void deltaFilesAreSkippedByPartitionAndStatisticsButNeverForAProof() {
        DeltaTable table = DeltaTable.create(folder, "id long, region string", "region");
        for (long id = 0; id < 10; id++) {
            table.append(Row.of("id", id, "region", "r" + id % 2));
        }

        assertThat(ids(folder, "id >= 8")).containsExactlyInAnyOrder(8L, 9L);
        assertThat(store.take(DATA)).hasSize(2);
        assertThat(ids(folder, "region LIKE '%1' AND NOT (id > 3 OR id IS NULL)"))
                .containsExactlyInAnyOrder(1L, 3L);
        assertThat(store.take(DATA)).hasSize(2);

        Source source = open(folder);
        Reading.rows(Filters.parts(source, source.columns(), parse(source, "id >= 8")), source.columns());
        assertThat(Set.copyOf(store.take(DATA))).hasSize(10);
    }

    @Test
    void icebergFilesAreSkippedAlsoAfterARenameAndAtAnOldSnapshot() {
        IcebergTable lake = IcebergTable.ofIds(folder, 2);
        for (long id = 0; id < 6; id++) {
            lake.append(Reading.ids(id));
        }
        lake.table.updateSchema().renameColumn("id", "number").commit();

        assertThat(ids(folder, "number > 4 OR number IS NULL")).containsExactly(5L);
        assertThat(store.take(DATA)).hasSize(1);
        long parent = lake.table.currentSnapshot().parentId();
        Source old = new Tables(store).open(folder.toString(), ReadOptions.DEFAULTS.pinnedAt("" + parent));
        assertThat(Reading.rows(Filters.pruned(old, old.columns(), parse(old, "id >= 4")), old.columns()))
                .isEqualTo(Reading.ids(4));
        assertThat(store.take(DATA)).hasSize(1);
    }

    @Test
    void anEqualityDeleteAppliesWhateverItsOtherColumnsHold() {
        IcebergTable lake = IcebergTable.ofIds(folder, 2);
        lake.table.updateSchema().addColumn("v", Types.StringType.get()).commit();
        lake.append(List.of(Row.of("id", 1L, "v", "old"), Row.of("id", 2L, "v", "old")));
        DeleteFile wholeRow = lake.equalities(null, List.of("id", "v"), List.of(Row.of("id", 1L, "v", "new")));
        lake.commit(List.of(FileMetadata.deleteFileBuilder(lake.table.spec())
                .copy(wholeRow)
                .ofEqualityDeletes(1)
                .build()));

        assertThat(ids(folder, "v = 'old'")).containsExactly(2L);
    }

    @Test
    void boundsInMillisecondsLoseNeitherRowsNorDeletes() throws IOException {
        IcebergTable lake = IcebergTable.ofIds(folder, 2);
        lake.table
                .updateSchema()
                .addColumn("at", Types.TimestampType.withZone())
                .commit();
        LongFunction<Row> row = id -> Row.of("id", id, "at", Instant.parse("202" + id + "-01-01T00:00:00Z"));
        lake.importMillis(List.of(row.apply(1), row.apply(2), row.apply(3)));
        lake.append(List.of(row.apply(9)));
        lake.commit(List.of(lake.equalities(null, List.of("at"), List.of(row.apply(2)))));

        assertThat(Reading.rows(folder)).containsExactlyInAnyOrder(row.apply(1), row.apply(3), row.apply(9));
        assertThat(ids(folder, "at > '2021-06-01'")).containsExactlyInAnyOrder(3L, 9L);
        assertThat(ids(folder, "at < '2021-06-01'")).containsExactly(1L);
        store.take(DATA);
        assertThat(ids(folder, "at = '2023-01-01'")).containsExactly(3L);
        assertThat(store.take(".*file-0.parquet")).isEmpty();

        lake.table.updateSchema().deleteColumn("at").commit();
        assertThat(ids(folder, "id > 0")).containsExactlyInAnyOrder(1L, 3L, 9L);
    }

    @Test
    void rowGroupsAreSkipped() throws IOException {
        DeltaTable table = DeltaTable.create(folder.resolve("t"), "id long, noise string");
        table.options().rowsPerFile(2000).rowsPerRowGroup(200);
        Random random = new Random(3);
        table.append(LongStream.range(0, 2000)
                .mapToObj(id -> Row.of("id", id, "noise", new BigInteger(2000, random).toString(36)))
                .toList());
        Path file = Files.copy(table.latest().files().get(0).path(), folder.resolve("plain.parquet"));
        Source source = open(file);
        store.take(DATA);

        Reading.rows(Filters.pruned(source, source.columns(), parse(source, "id >= 0")), source.columns());
        int all = store.take(DATA).size();
        assertThat(Reading.rows(Filters.pruned(source, source.columns(), parse(source, "id = 250")), source.columns()))
                .hasSize(1);
        assertThat(store.take(DATA).size()).isLessThanOrEqualTo(3).isLessThan(all / 4);
    }

    @Test
    void pruningLosesNoRowOfARandomTable() {
        for (int seed = 0; seed < Seeds.count(5, 40); seed++) {
            RandomHistory history = RandomHistory.start(folder.resolve("t" + seed), seed);
            history.run(8, version -> {});
            Source source = open(history.table().root());
            List<Column> id = source.columns().stream()
                    .filter(column -> column.name().equals("id"))
                    .toList();
            Random random = new Random(seed);
            for (Column column : source.columns()) {
                List<Object[]> values = Database.rows(source.parts(List.of(column)));
                for (int i = 0; i < 6 && !values.isEmpty(); i++) {
                    Condition test = test(column, values.get(random.nextInt(values.size()))[0], Operator.values()[i]);
                    Condition filter = random.nextInt(3) == 0 ? new Condition.Not(test) : test;

                    assertThat(Reading.rows(Filters.pruned(source, id, filter), id))
                            .as("%s in %s", filter, history)
                            .containsExactlyInAnyOrderElementsOf(Reading.rows(Filters.parts(source, id, filter), id));
                }
            }
        }
    }

    private static Condition test(Column column, Object value, Operator operator) {
        return value == null || column.type().isNested() || column.type().kind() == ColumnType.Kind.VARIANT
                ? new Condition.IsNull(column)
                : new Condition.Compare(
                        column, operator, value instanceof Long whole ? BigDecimal.valueOf(whole) : value);
    }

    private Source open(Path table) {
        return new Tables(store).open(table.toString(), ReadOptions.DEFAULTS);
    }

    private List<Object> ids(Path table, String filter) {
        Source source = open(table);
        List<Column> columns = source.columns();
        return Reading.rows(Filters.pruned(source, columns, parse(source, filter)), columns).stream()
                .map(row -> row.get(columns.get(0).name()))
                .toList();
    }

    private static Condition parse(Source source, String filter) {
        return ConditionParser.parse(
                filter,
                name -> source.columns().stream()
                        .filter(column -> column.name().equals(name))
                        .findAny()
                        .orElseThrow());
    }
}
