package dev.firth.formats.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.FieldStats;
import org.apache.iceberg.ManifestBitmap;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.V4Manifests;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.mumbling.MumblingBitmaps;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Firth's manifests and bitmaps, judged by readers that it shares no code with. */
class OutsideReadersTest {
    static final PartitionSpec SPEC =
            PartitionSpec.builderFor(RandomTrees.TABLE).identity("day").build();

    @TempDir
    Path folder;

    private GrownTree grown(Dialect dialect) {
        GrownTree grown = new GrownTree(Storage.local(), Location.of(folder.resolve("table")), dialect);
        grown.append(100);
        grown.append(3);
        return grown;
    }

    private static List<V4Manifests.Entry> scan(GrownTree grown, Expression filter) throws IOException {
        return new V4Manifests(grown.table.toString(), RandomTrees.TABLE, SPEC)
                .scan(grown.tree.root().location().toString(), filter);
    }

    @ParameterizedTest
    @EnumSource(names = {"ICEBERG", "DELTA_RFC"})
    void icebergReadsEveryField(Dialect dialect) throws IOException {
        GrownTree grown = grown(dialect);
        grown.deleteRows(grown.find(101));
        if (dialect == Dialect.ICEBERG) {
            grown.remove(grown.find(0, 39, 41, 100));
            grown.deleteRows(grown.find(5, 90));
        }
        List<V4Manifests.Entry> found = scan(grown, Expressions.alwaysTrue());

        assertThat(found)
                .map(entry -> Location.parse(entry.location()))
                .containsExactlyInAnyOrderElementsOf(grown.model.keySet());
        for (V4Manifests.Entry entry : found) {
            Map<Integer, Stats> stats = new HashMap<>();
            for (FieldStats<?> column : entry.stats().fieldStats()) {
                if (column != null) {
                    stats.put(column.fieldId(), stats(column));
                }
            }
            TreeFile file = grown.model.get(Location.parse(entry.location()));
            assertThat(Arrays.asList(
                            entry.rows(), entry.size(), entry.snapshotId(), entry.sequence(), entry.firstRowId()))
                    .containsExactly(
                            file.rows(),
                            file.size(),
                            file.lineage().snapshotId(),
                            file.lineage().sequence(),
                            file.lineage().firstRowId());
            assertThat(entry.partition().get(0, Integer.class))
                    .isEqualTo(file.partition().get(0));
            assertThat(IntStream.rangeClosed(1, 6).mapToObj(stats::get).toList())
                    .isEqualTo(file.stats());
            assertThat(Objects.requireNonNullElse(entry.splits(), List.of())).isEqualTo(file.splits());
            assertThat(
                            entry.vector() == null
                                    ? null
                                    : new FileVector(
                                            Location.parse(entry.vector().location()),
                                            entry.vector().offset(),
                                            entry.vector().sizeInBytes(),
                                            entry.vector().cardinality()))
                    .isEqualTo(file.vector());
        }
    }

    private static Stats stats(FieldStats<?> column) {
        return new Stats(
                column.lowerBound(),
                column.upperBound(),
                column.tightBounds(),
                column.hasValueCount() ? column.valueCount() : Stats.UNKNOWN,
                column.hasNullValueCount() ? column.nullValueCount() : Stats.UNKNOWN,
                column.hasNanValueCount() ? column.nanValueCount() : Stats.UNKNOWN);
    }

    @Test
    void icebergsFiltersChooseTheSameFiles() throws IOException {
        GrownTree grown = grown(Dialect.ICEBERG);
        grown.remove(grown.find(44, 45));
        for (Expression filter : List.of(
                Expressions.in("id", 5L, 445L, 465L, 1015L),
                Expressions.equal("day", 6),
                Expressions.isNull("day"),
                Expressions.lessThan("price", new BigDecimal("-8.00")),
                Expressions.lessThan("name", "a2"),
                Expressions.isNaN("ratio"),
                Expressions.and(Expressions.notNull("at"), Expressions.greaterThan("at", 700L)))) {
            List<String> ours =
                    grown.tree.plan(new Pruner(RandomTrees.TABLE, RandomTrees.SCHEMA, filter, true), false).stream()
                            .map(entry -> entry.file().location().toString())
                            .toList();
            assertThat(ours).as("%s", filter).isNotEmpty().hasSizeLessThan(grown.model.size());
            assertThat(scan(grown, filter))
                    .as("%s", filter)
                    .map(V4Manifests.Entry::location)
                    .containsExactlyInAnyOrderElementsOf(ours);
        }
    }

    @Test
    void icebergFailsOnAColumnUpdateAndReadsTheTreeOnceItIsGone() throws IOException {
        GrownTree grown = grown(Dialect.ICEBERG);
        grown.deleteRows(grown.find(1, 2, 3));
        assertThatThrownBy(() -> scan(grown, Expressions.alwaysTrue())).hasStackTraceContaining("FileContent.fromId");

        grown.policy =
                new TreePolicy(Dialect.ICEBERG, grown.policy.folder(), TreePolicy.ROOT_FILES, TreePolicy.LEAF_FILES, 0);
        grown.commit(edit -> {});
        assertThat(scan(grown, Expressions.alwaysTrue()))
                .hasSize(103)
                .filteredOn(entry -> entry.vector() != null)
                .hasSize(3);

        grown.commit(TreeEdit::removeAll);
        grown.commit(edit -> {});
        assertThat(scan(grown, Expressions.alwaysTrue())).isEmpty();
    }

    @Test
    void librariesDecodeTheBitmaps() throws IOException {
        Random random = new Random(3);
        for (int round = 0; round < 40; round++) {
            RoaringBitmap rows = RoaringBitmap.bitmapOf(round == 0 ? Mumbling.MOST_POSITIONS - 1 : 0);
            int end = 1 << random.nextInt(18);
            for (int burst = random.nextInt(12); burst > 0; burst--) {
                int start = random.nextInt(end);
                int width = 1 << random.nextInt(13);
                random.ints(random.nextInt(2 * width), start, start + width).forEach(rows::add);
            }
            Positions positions = new Positions(rows);
            ManifestBitmap theirs = MumblingBitmaps.read(ByteBuffer.wrap(positions.encode(Dialect.ICEBERG)));
            assertThat(theirs.cardinality()).isEqualTo(rows.getCardinality());
            assertThat(IntStream.rangeClosed(0, rows.last())
                            .filter(theirs::isSet)
                            .toArray())
                    .isEqualTo(rows.toArray());

            DataInputStream framed = new DataInputStream(new ByteArrayInputStream(positions.encode(Dialect.DELTA_RFC)));
            assertThat(Integer.reverseBytes(framed.readInt())).isEqualTo(1681511377);
            Roaring64NavigableMap portable = new Roaring64NavigableMap();
            portable.deserializePortable(framed);
            assertThat(portable.toArray())
                    .isEqualTo(rows.stream().asLongStream().toArray());
        }
    }

    @Test
    void duckDbReadsThemAsPlainParquet() throws SQLException {
        GrownTree grown = grown(Dialect.DELTA_RFC);
        grown.remove(grown.find(7));
        grown.deleteRows(grown.find(1, 2, 3, 101));
        String root = "'" + grown.tree.root().location().toPath() + "'";
        Leaf first = grown.tree.liveLeaves().get(0);
        String leaf = "'" + first.location().toPath() + "'";
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duck.createStatement()) {
            assertThat(column(sql, "SELECT name || ' ' || field_id FROM parquet_schema([" + root + ", " + leaf + "])"))
                    .contains(
                            ("tracking 147,status 0,snapshot_id 1,sequence_number 3,file_sequence_number 4,dv_snapshot_id 5,"
                                            + "first_row_id 142,content_type 134,format_version 157,location 100,file_format 101,"
                                            + "record_count 103,file_size_in_bytes 104,spec_id 141,partition 102,day 1000,"
                                            + "content_stats 146,c1 10200,lower_bound 10201,upper_bound 10202,tight_bounds 10203,"
                                            + "value_count 10204,null_value_count 10205,nan_value_count 10806,deletion_vector 148,"
                                            + "location 155,offset 144,size_in_bytes 145,cardinality 156,manifest_info 150,"
                                            + "added_files_count 504,existing_files_count 505,deleted_files_count 506,"
                                            + "replaced_files_count 520,added_rows_count 512,existing_rows_count 513,"
                                            + "deleted_rows_count 514,replaced_rows_count 521,min_sequence_number 516,dv 522,"
                                            + "dv_cardinality 523,split_offsets 132,element 133")
                                    .split(",", -1));
            assertThat(column(
                            sql,
                            "SELECT concat_ws(' ', content_type, record_count, content_stats.c1.lower_bound,"
                                    + " content_stats.c1.upper_bound, content_stats.c1.tight_bounds, content_stats.c3.lower_bound,"
                                    + " manifest_info.dv_cardinality) FROM " + root
                                    + " WHERE manifest_info IS NOT NULL"))
                    .containsExactly(
                            "103 40 0 399 false -3.91 1", "3 40 400 799 true -7.91", "3 20 800 999 true -9.91");
            assertThat(column(
                            sql,
                            "SELECT l.file_size_in_bytes || ' ' || u.deletion_vector.location FROM " + leaf
                                    + " l POSITIONAL JOIN '"
                                    + first.update().location().toPath()
                                    + "' u WHERE u.deletion_vector IS NOT NULL"))
                    .containsExactly("101 v 4.bin", "102 v 4.bin", "103 v 4.bin");
            assertThat(column(
                            sql,
                            "SELECT DISTINCT split_part(path_in_schema, ',', 1) FROM parquet_metadata('"
                                    + first.update().location().toPath() + "')"))
                    .containsExactlyInAnyOrder("deletion_vector", "dv_snapshot_id");
        }
    }

    private static List<String> column(Statement sql, String query) throws SQLException {
        List<String> values = new ArrayList<>();
        try (ResultSet rows = sql.executeQuery(query)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }
}
