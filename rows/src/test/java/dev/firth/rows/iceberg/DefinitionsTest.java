package dev.firth.rows.iceberg;

import static dev.firth.rows.iceberg.PathTable.assertRefused;
import static dev.firth.rows.iceberg.PathTable.commit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tables that a load makes and changes, and those that it refuses. */
class DefinitionsTest {
    private static final LoadPlan APPEND = LoadPlan.appending(Start.KEEP, PathTable.COLUMNS);

    @TempDir
    Path folder;

    private PathTable table;

    @BeforeEach
    void open() {
        table = new PathTable(folder.resolve("a table"));
    }

    @Test
    void aNewTableTakesItsSettingsAndKeepsItsIdentityWhenRecreated() {
        Sink sink = table.sink("property.owner=ann", "Bucket(4, ID)", "truncate(v, 2)");
        assertThat(sink.describe(APPEND).get(0)).endsWith("version 2, partitioned by bucket(4, id), truncate(2, v)");
        assertThat(table.files()).isEmpty();
        long first = Long.parseLong(
                commit(PathTable.begin(sink, APPEND, "a", 1), null).pin().value());
        Table made = table.reader().table();
        assertThat(made.properties())
                .containsEntry("owner", "ann")
                .containsEntry("write.parquet.compression-codec", "snappy");
        assertRefused(() -> table.sink("v").begin(APPEND), ErrorCode.USAGE, "is partitioned by bucket(4, id)");

        SinkColumn nanos = sink.define(new Column("id", ColumnType.of(ColumnType.Kind.INSTANT, 7)));
        commit(table.sink().begin(LoadPlan.appending(Start.RECREATE, List.of(nanos))), null);

        Table again = table.reader().table();
        assertThat(again.uuid()).isEqualTo(made.uuid());
        assertThat(TableUtil.formatVersion(again)).isEqualTo(3);
        assertThat(table.reader().rows()).isEmpty();
        assertThat(table.reader().atSnapshot(first).rows()).containsExactly(Row.of("id", 1L, "v", "a"));
    }

    @Test
    void columnsWidenInTheLoadsCommit() {
        Sink sink = table.sink("bucket(2, n)");
        Column x = new Column("x", ColumnType.FLOAT);
        List<SinkColumn> narrow = Stream.of(
                        new Column("n", ColumnType.of(ColumnType.Kind.INTEGER, 8)),
                        new Column("d", ColumnType.decimal(4, 1)),
                        new Column("l", ColumnType.list(ColumnType.struct(List.of(x)))))
                .map(sink::define)
                .toList();
        assertThat(narrow.get(0).type()).isEqualTo(ColumnType.INT);
        Load load = sink.begin(LoadPlan.appending(Start.KEEP, narrow));
        List<Object[]> items = List.<Object[]>of(new Object[] {1.5f});
        PathTable.write(load, Action.APPEND, List.of(new Object[] {1L, new BigDecimal("0.5"), items}, new Object[] {
            2L, null, null
        }));
        commit(load, null);
        Column y = new Column("y.z", ColumnType.STRING);
        ColumnType wider = ColumnType.list(ColumnType.struct(List.of(new Column("x", ColumnType.DOUBLE), y)));
        assertThat(sink.widens(narrow.get(2), wider)).isTrue();
        assertThat(sink.widens(narrow.get(2), ColumnType.list(ColumnType.struct(List.of(y, x)))))
                .isFalse();
        assertThat(sink.widens(narrow.get(1), ColumnType.decimal(9, 2))).isFalse();
        List<SinkColumn> wide = List.of(
                SinkColumn.of("n", ColumnType.LONG),
                SinkColumn.of("d", ColumnType.decimal(30, 1)),
                SinkColumn.of("l", wider));

        load = table.sink().begin(new LoadPlan(Start.KEEP, wide, List.of(0), Set.of(Action.UPDATE), null, null));
        items = List.<Object[]>of(new Object[] {0.1, "y"});
        PathTable.write(load, Action.UPDATE, List.<Object[]>of(new Object[] {2L, null, items}));
        commit(load, null);

        assertThat(table.reader().table().snapshots()).hasSize(2);
        assertThat(table.reader().rows())
                .containsExactlyInAnyOrder(
                        Row.of("n", 1L, "d", new BigDecimal("0.5"), "l", List.of(Row.of("x", 1.5, "y.z", null))),
                        Row.of("n", 2L, "d", null, "l", List.of(Row.of("x", 0.1, "y.z", "y"))));
    }

    @Test
    void aVersionIsRaisedOnlyWhenAsked() {
        table.run(Action.APPEND, "a", 1, 2);
        List<SinkColumn> columns = List.of(PathTable.COLUMNS.get(0), SinkColumn.of("j", ColumnType.VARIANT));
        LoadPlan plan = new LoadPlan(Start.KEEP, columns, List.of(0), Set.of(Action.UPDATE), null, null);
        assertRefused(() -> table.sink().describe(plan), ErrorCode.NEEDS_FORMAT_VERSION, "column j");

        commit(PathTable.begin(table.sink("format-version=3"), plan, null, 2), null);

        assertThat(table.text()).isEqualTo("1a 2a");
        assertThat(table.reader().rowsWithLineage())
                .extracting(row -> row.get(Row.ROW_ID))
                .doesNotContainNull()
                .doesNotHaveDuplicates();
        assertRefused(() -> table.sink("format-version=2").begin(APPEND), ErrorCode.USAGE, "cannot be lowered");
    }

    @Test
    void aRequiredColumnNeedsAValueOnlyInNewRows() {
        List<SinkColumn> columns = new ArrayList<>(PathTable.COLUMNS);
        columns.add(new SinkColumn("r", ColumnType.LONG, true, false, null));
        Load load = table.sink().begin(LoadPlan.appending(Start.KEEP, columns));
        PathTable.write(load, Action.APPEND, List.<Object[]>of(new Object[] {1L, "a", 5L}));
        commit(load, null);

        table.run(Action.UPSERT, "b", 1);

        assertRefused(() -> table.run(Action.UPSERT, "c", 1, 2), ErrorCode.SCHEMA_DRIFT, "column r");
        assertRefused(() -> table.sink().describe(APPEND), ErrorCode.SCHEMA_DRIFT, "column r");
        assertThat(table.reader().rows()).containsExactly(Row.of("id", 1L, "v", "b", "r", 5L));
    }

    @Test
    void badOptionsAndTypesAreRefusedByName() {
        for (String setting : List.of("delimiter=;", "compression=lzo", "format-version=4", "property.firth.x=1")) {
            assertRefused(() -> table.sink(setting), ErrorCode.USAGE, "");
        }
        for (String term : List.of("nope", "day(v)", "bucket(0, id)", "bucket(id)", "week(id)")) {
            assertRefused(() -> table.sink(term).describe(APPEND), ErrorCode.USAGE, term);
        }
        for (ColumnType type :
                List.of(ColumnType.NUMBER, ColumnType.decimal(40, 2), ColumnType.of(ColumnType.Kind.TIME, 9))) {
            assertRefused(() -> table.sink().define(new Column("c", type)), ErrorCode.UNSUPPORTED_SCHEMA, "column c");
        }
        LoadPlan reserved = LoadPlan.appending(Start.KEEP, List.of(SinkColumn.of("_row_id", ColumnType.LONG)));
        assertRefused(() -> table.sink().begin(reserved), ErrorCode.UNSUPPORTED_SCHEMA, "_row_id");
    }

    @Test
    void aFolderThatIsNotFreeToWriteIsRefused() throws IOException {
        table.run(Action.APPEND, "a", 1);
        assertRefused(new PathTable(folder)::sink, ErrorCode.WRONG_FORMAT, "no Iceberg table");
        Path first = table.root().resolve("metadata/v1.metadata.json");
        Map<String, String> refusals = Map.of(
                "00000-" + UUID.randomUUID() + ".metadata.json",
                "belongs to a catalog",
                "v1.gz.metadata.json",
                "compresses",
                "v1.metadata.json",
                "is that of a table at");
        for (Map.Entry<String, String> refusal : refusals.entrySet()) {
            Path root = Files.createTempDirectory(folder, "t");
            Files.copy(first, Files.createDirectory(root.resolve("metadata")).resolve(refusal.getKey()));
            assertThatThrownBy(new PathTable(root)::sink).hasMessageContaining(refusal.getValue());
        }
        table.library()
                .updateProperties()
                .set(MirrorKeys.DELTA_LOCATION, "file:///delta")
                .commit();
        assertRefused(table::sink, ErrorCode.READ_ONLY, "mirror");
    }
}
