package dev.firth.server;

import static dev.firth.server.Client.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.SyncReport;
import dev.firth.bridge.TreeView;
import dev.firth.formats.delta.TableHead;
import dev.firth.formats.delta.TreeSettings;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.formats.tree.Dialect;
import dev.firth.rows.ColumnType;
import dev.firth.rows.iceberg.NewFiles;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.storage.Location;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** Columns, properties and statistics arrive in Delta as an Iceberg client meant them. */
class TreeDefinitionTest extends TreeTestBase {
    @Test
    void columnsChangeAsBothFormatsAllow() {
        Client client = tree("t");
        Table table = client.table();
        table.updateSchema()
                .renameColumn("part", "label")
                .updateColumn("n", Types.LongType.get(), "a count")
                .addColumn("at", Types.TimestampType.withoutZone())
                .commit();
        LocalDateTime time = LocalDateTime.parse("2024-02-29T01:02:03.000004");
        client.append(row(4L, "b", 1L << 40, time));
        assertThat(table.schema().findField("n").doc()).isEqualTo("a count");

        // The names come back, and the values must not.
        table.updateSchema().deleteColumn("at").commit();
        Mirror.of(store, place("t")).sync(SyncOptions.defaults().rebuild(true));
        table.refresh();
        Transaction both = table.newTransaction();
        both.updateSchema()
                .addColumn("part", Types.StringType.get())
                .addColumn("at", Types.StringType.get())
                .moveFirst("n")
                .commit();
        new Client(both.table()).append(row(5L, 5L, "c", "new", "now"));
        both.commitTransaction();

        assertRows(
                client,
                "t",
                List.of(
                        row(1L, 1L, "a", null, null),
                        row(2L, 2L, "a", null, null),
                        row(3L, 3L, "a", null, null),
                        row(1L << 40, 4L, "b", null, null),
                        row(5L, 5L, "c", "new", "now")));
        assertThat(TableHead.latest(store, place("t")).protocol().features()).contains("typeWidening", "timestampNtz");
    }

    @Test
    void nestedColumnsAreAddedAndWrittenFromBothSides() {
        Client client = tree("t");
        Types.StructType point = Types.StructType.of(Types.NestedField.optional(1, "x", Types.FloatType.get()));
        client.table()
                .updateSchema()
                .addColumn("points", Types.ListType.ofOptional(2, point))
                .addColumn("tags", Types.MapType.ofOptional(1, 2, Types.StringType.get(), Types.IntegerType.get()))
                .commit();
        GenericRecord one = GenericRecord.create(
                client.table().schema().findType("points.element").asStructType());
        one.set(0, 0.1f);
        client.append(row(4L, "a", 4, List.of(one), Map.of("k", 7)));
        client.table()
                .updateSchema()
                .updateColumn("tags.value", Types.LongType.get())
                .renameColumn("points.element.x", "y")
                .commit();
        load("t", Action.UPDATE, List.of(row(4L, "z", 4)));

        assertThat(server.sql("SELECT part, points[0].y::DOUBLE::VARCHAR, tags['k']::VARCHAR FROM t WHERE id = 4"))
                .containsExactly(row("z", Double.toString(0.1f), "7"));
    }

    @Test
    void aConvertedTableTakesFilesWhileItsNamesAreThePhysicalOnes() {
        DeltaTable classic = DeltaTable.create(place("t").toPath(), "id long, items array<long>");
        classic.append(Row.of("id", 1L, "items", List.of(1L)), Row.of("id", 2L, "items", List.of(2L)));
        convert("t");
        Client client = client("t");
        client.deleting(each -> each.get(0).equals(1L))
                .addRows(client.write(List.of(row(3L, List.of(3L, 4L)))).get(0))
                .commit();
        client.table().updateSchema().addColumn("more", Types.LongType.get()).commit();
        client.append(row(4L, null, 4L));
        assertRows(client, "t", List.of(row(2L, List.of(2L), null), row(3L, List.of(3L, 4L), null), row(4L, null, 4L)));

        client.table().updateSchema().renameColumn("id", "key").commit();
        assertRefused("t", "maps its columns by name", () -> client.append(row(5L, null, 5L)));
    }

    @Test
    void rowsAreDeletedThroughTheCopiesOfMendedFiles() {
        DeltaTable classic = DeltaTable.create(place("t#1").toPath(), "id long");
        classic.append(Row.of("id", 1L), Row.of("id", 2L));
        classic.append(Row.of("id", 3L));
        convert("t#1");
        Mirror mirror = Mirror.of(store, place("t#1")).to(Location.of(folder.resolve("mirror")));
        Location file = mirror.sync(SyncOptions.defaults().mend(true)).metadataLocation();
        TableMetadata view = TableRoot.parse(file, store.read(file));
        Client client = new Client(new NewFiles(store, view)
                .table(
                        view,
                        () -> view,
                        (base, next) -> assertThat(TreeView.commit(store, view, store.read(file), next))
                                .isTrue()));
        Map<Long, DataFile> copies = new HashMap<>();
        client.tasks().forEach(task -> copies.put(task.file().recordCount(), task.file()));
        assertThat(copies.get(2L).location()).contains("/mirror/data/");

        client.table()
                .newRowDelta()
                .validateFromSnapshot(view.currentSnapshot().snapshotId())
                .addDeletes(client.vector(copies.get(2L), 0))
                .removeRows(copies.get(1L))
                .commit();

        assertThat(deltaRows("t#1")).containsExactly(row(2L));
        assertThat(IcebergReader.open(mirror.sync(SyncOptions.defaults())
                                .metadataLocation()
                                .toString())
                        .rows())
                .containsExactly(Row.of("id", 2L));
    }

    private void convert(String name) {
        new TreeSettings(TreeSettings.Mode.NATIVE, Dialect.DELTA_RFC, false)
                .enable(store, TableHead.latest(store, place(name)))
                .commit("SET TBLPROPERTIES", Map.of(), Map.of());
    }

    @Test
    void theApiTellsATreeTableFromAMirror() {
        tree("t").append(Client.row(4L, "a", 4));
        Caller admin = Caller.admin(server);

        assertThat(admin.list("/api/tables?kind=tree", "name", "health")).containsExactly("t fresh");
        assertThat(admin.list(admin.table("t") + "/history?limit=1", "added_rows", "total_rows"))
                .containsExactly("1 4");
    }

    @Test
    void propertiesAreKeptInTheDeltaTable() {
        Table table = tree("t").table();
        table.updateProperties()
                .set("Owner.Team", "a")
                .set("gone", "b")
                .set("write.delete.mode", "copy-on-write")
                .commit();
        table.updateProperties().remove("gone").commit();
        SyncReport other = Mirror.of(store, place("t"))
                .to(Location.of(folder.resolve("other")))
                .sync(SyncOptions.defaults());

        for (Table view : List.of(
                table, IcebergReader.open(other.metadataLocation().toString()).table())) {
            assertThat(view.properties())
                    .containsEntry("Owner.Team", "a")
                    .containsEntry("write.delete.mode", "copy-on-write")
                    .containsEntry("write.merge.mode", "merge-on-read")
                    .containsEntry("write.data.path", place("t/data").toString())
                    .doesNotContainKey("gone");
        }
    }

    @Test
    void statisticsAndPartitionValuesOfEveryKindArrive() {
        List<SinkColumn> columns = List.of(
                SinkColumn.of("id", ColumnType.LONG),
                SinkColumn.of("text", ColumnType.STRING),
                SinkColumn.of("real", ColumnType.of(ColumnType.Kind.DOUBLE)),
                SinkColumn.of("price", ColumnType.decimal(9, 2)),
                SinkColumn.of("day", ColumnType.of(ColumnType.Kind.DATE)),
                SinkColumn.of("at", ColumnType.of(ColumnType.Kind.INSTANT, 6)));
        OffsetDateTime at = OffsetDateTime.parse("1969-12-31T23:59:59.999500Z");
        List<Object> low = row(1L, "é".repeat(40), -1.5, new BigDecimal("-0.10"), LocalDate.parse("1500-01-01"), at);
        List<Object> high = row(2L, null, 2.5, new BigDecimal("7.00"), LocalDate.parse("2024-02-29"), at.plusHours(1));

        tree("flat", columns, options(List.of(), "tree", "log"), List.of()).append(low, high);
        assertThat(commitText("flat").replace("\\\"", "'"))
                .contains("'minValues':{'id':1,'text':'" + "é".repeat(32)
                        + "','real':-1.5,'price':-0.10,'day':'1500-01-01','at':'1969-12-31T23:59:59.999Z'}")
                .contains("'maxValues':{'id':2,'text':'" + "é".repeat(31)
                        + "ê','real':2.5,'price':7.00,'day':'2024-02-29','at':'1970-01-01T01:00:00.000Z'}")
                .contains("'nullCount':{'id':0,'text':1,");
        client("flat").append(row(3L, "a", Double.NaN), row(4L, "a", 1.0));
        assertThat(commitText("flat").replace("\\\"", "'")).contains("'maxValues':{'id':4,'text':'a'}");

        Client parts = tree("parts", columns, options(List.of("text", "real", "price", "day", "at")), List.of());
        low.set(1, "a/b=%");
        parts.append(low, high);
        assertThat(parts.rows()).containsExactlyInAnyOrder(low, high);
        low.set(5, at.toInstant());
        high.set(5, at.plusHours(1).toInstant());
        assertThat(deltaRows("parts")).containsExactlyInAnyOrder(low, high);
    }
}
