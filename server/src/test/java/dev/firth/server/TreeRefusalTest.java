package dev.firth.server;

import static dev.firth.server.Client.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.ColumnType;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.storage.Location;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** What a tree table cannot take is refused by name, and nothing is committed. */
class TreeRefusalTest extends TreeTestBase {
    @Test
    void historyHasOneLine() {
        Client client = tree("t");
        Table table = client.table();
        long first = table.currentSnapshot().snapshotId();
        client.append(row(4L, "a", 4));
        DataFile file = client.write(List.of(row(5L, "a", 5))).get(0);

        assertRefused(
                "t",
                "sets the branch b",
                () -> table.newAppend().appendFile(file).toBranch("b").commit());
        assertRefused(
                "t",
                "sets the tag v1",
                () -> table.manageSnapshots().createTag("v1", first).commit());
        assertRefused(
                "t",
                "stages a snapshot",
                () -> table.newAppend().appendFile(file).stageOnly().commit());
        assertRefused(
                "t", "rollback", () -> table.manageSnapshots().rollbackTo(first).commit());
        assertRefused("t", "expires history", () -> commit(table, next -> next.removeSnapshots(List.of(first))));
        assertRefused("t", "several snapshots", () -> {
            Transaction both = table.newTransaction();
            both.newAppend().appendFile(file).commit();
            new Client(both.table()).append(row(6L, "a", 6));
            both.commitTransaction();
        });
        assertRefused("t", "replaces the table", () -> {
            Transaction anew = server.client("io-impl", LocalFiles.class.getName())
                    .newReplaceTableTransaction(TableIdentifier.of("default", "t"), table.schema(), false);
            anew.newAppend().appendFile(file).commit();
            anew.commitTransaction();
        });
        server.sql("CREATE TABLE other (id BIGINT)");
        assertRefused(
                "t",
                "together with another table",
                () -> server.client()
                        .commitTransaction(Stream.of("other", "t")
                                .map(name -> {
                                    TableMetadata base = ((HasTableOperations)
                                                    client(name).table())
                                            .operations()
                                            .current();
                                    return TableCommit.create(
                                            TableIdentifier.of("default", name),
                                            base,
                                            TableMetadata.buildFrom(base)
                                                    .setProperties(Map.of("a", "b"))
                                                    .build());
                                })
                                .toList()));
    }

    @Test
    void definitionsThatDeltaLacks() {
        Table table = tree("t", COLUMNS, options(List.of("n")), List.of(row(1L, "a", 1)))
                .table();

        assertRefused(
                "t",
                "partition spec",
                () -> table.updateSpec().addField(Expressions.bucket("id", 4)).commit());
        assertRefused(
                "t", "sort order", () -> table.replaceSortOrder().asc("id").commit());
        assertRefused(
                "t",
                "format version",
                () -> table.updateProperties().set("format-version", "4").commit());
        assertRefused(
                "t",
                "SetLocation",
                () -> table.updateLocation().setLocation(place("u").toString()).commit());
        assertRefused(
                "t",
                "with a default",
                () -> table.updateSchema()
                        .addColumn("d", Types.LongType.get(), Literal.of(1L))
                        .commit());
        assertRefused(
                "t",
                "required",
                () -> table.updateSchema()
                        .allowIncompatibleChanges()
                        .requireColumn("id")
                        .commit());
        assertRefused(
                "t",
                "type uuid",
                () -> table.updateSchema().addColumn("u", Types.UUIDType.get()).commit());
        assertRefused(
                "t",
                "ignores case",
                () -> table.updateSchema().addColumn("ID", Types.LongType.get()).commit());
        assertRefused(
                "t",
                "partitioned by it",
                () -> table.updateSchema()
                        .updateColumn("n", Types.LongType.get())
                        .commit());
        assertRefused(
                "t",
                "from long to int",
                () -> commit(
                        table,
                        next -> next.setCurrentSchema(
                                new Schema(
                                        Types.NestedField.optional(1, "id", Types.IntegerType.get()),
                                        table.schema().findField("part"),
                                        table.schema().findField("n")),
                                3)));
        for (String key : List.of(
                "write.data.path",
                "gc.enabled",
                "firth.mend",
                "delta.appendOnly",
                "write.format.default",
                "write.wap.enabled")) {
            assertRefused(
                    "t",
                    "property " + key,
                    () -> table.updateProperties().set(key, "true").commit());
        }
    }

    @Test
    void filesThatDeltaWouldMisread() throws IOException {
        Client client = tree("t");
        Table table = client.table();
        DataFile live = client.tasks().get(0).file();
        DataFile file = client.write(List.of(row(4L, "a", 4))).get(0);
        BiConsumer<String, UnaryOperator<DataFiles.Builder>> refused = (words, change) -> assertRefused(
                "t",
                words,
                () -> table.newFastAppend()
                        .appendFile(change.apply(DataFiles.builder(table.spec()).copy(file))
                                .build())
                        .commit());

        refused.accept("format ORC", entry -> entry.withFormat(FileFormat.ORC));
        refused.accept("count of rows", entry -> entry.withRecordCount(2));
        refused.accept(
                "does not exist",
                entry -> entry.withPath(place("t/data/none.parquet").toString()));
        refused.accept("has already", entry -> entry.copy(live));
        for (String path : List.of("u/data", "t/../u", "t/_iceberg/data", "t/_delta_log", "../elsewhere")) {
            Location copy = place(path).resolve("copy.parquet");
            store.put(copy, store.read(Location.parse(file.location())));
            refused.accept(
                    "outside the folders",
                    entry -> entry.withPath("file://" + folder + "/lake/" + path + "/copy.parquet"));
            store.delete(copy);
        }
        DataFile text = client.write(
                        new Schema(Types.NestedField.optional(1, "id", Types.StringType.get())), List.of(row("x")))
                .get(0);
        refused.accept("wrong-type", entry -> entry.copy(text));
        DataFile early = client.write(
                        new Schema(Types.NestedField.optional(4, "next", Types.StringType.get())), List.of(row("x")))
                .get(0);
        refused.accept("never gave", entry -> entry.copy(early));
        DeltaTable.create(folder.resolve("plain"), "id long").append(Row.of("id", 1L));
        Path plain = KernelReader.open(folder.resolve("plain")).files().get(0).path();
        Path moved = Files.copy(plain, place("t/data/plain.parquet").toPath());
        refused.accept(
                "no-ids",
                entry -> entry.withPath(moved.toString())
                        .withFileSizeInBytes(moved.toFile().length()));

        long base = table.currentSnapshot().snapshotId();
        assertRefused(
                "t",
                "equality deletes",
                () -> table.newRowDelta()
                        .addDeletes(FileMetadata.deleteFileBuilder(table.spec())
                                .ofEqualityDeletes(1)
                                .withPath(file.location())
                                .withRecordCount(1)
                                .withFileSizeInBytes(1)
                                .build())
                        .commit());
        assertRefused(
                "t",
                "deletes row 3",
                () -> table.newRowDelta()
                        .validateFromSnapshot(base)
                        .addDeletes(client.vector(live, 3))
                        .commit());
        assertRefused(
                "t",
                "does not have",
                () -> table.newRowDelta()
                        .validateFromSnapshot(base)
                        .addDeletes(client.vector(file, 0))
                        .commit());
        assertRefused("t", "is a rewrite", () -> client.rewriting(List.of(file)).commit());
        client.deleting(each -> each.get(0).equals(1L)).commit();
        assertRefused(
                "t",
                "two deletion vectors",
                () -> table.newRowDelta()
                        .validateFromSnapshot(table.currentSnapshot().snapshotId())
                        .addDeletes(client.vector(live, 1))
                        .commit());
        assertRows(client, "t", List.of(row(2L, "a", 2), row(3L, "a", 3)));
    }

    @Test
    void valuesThatOnlyTheDeltaSchemaRulesOut() {
        ColumnType small = ColumnType.of(ColumnType.Kind.INTEGER, 8);
        Client client = tree(
                "t",
                List.of(
                        new SinkColumn("id", ColumnType.LONG, true, false, null),
                        SinkColumn.of("part", ColumnType.STRING),
                        SinkColumn.of("n", small),
                        SinkColumn.of("all", ColumnType.list(small))),
                options(List.of("part")),
                List.of());

        assertRefused("t", "NOT NULL", () -> client.append(row(1L, "a"), row(null, "a")));
        assertRefused("t", "has 128, and is a byte", () -> client.append(row(1L, "a", 128)));
        assertRefused("t", "all.element has -129", () -> client.append(row(1L, "a", 1, List.of(1, -129))));
        assertRefused("t", "is empty", () -> client.append(row(1L, "")));
        client.append(row(1L, "a", -128, List.of(127)));
        assertThat(deltaRows("t")).containsExactly(row(1L, "a", -128, List.of(127L)));
    }

    @Test
    void writerFeaturesThatAClientDoesNotKnow() {
        Predicate<List<Object>> first = each -> each.get(0).equals(1L);
        Client checked = tree("checked", "property.delta.constraints.positive", "n > 0");
        assertRefused("checked", "constraint positive", () -> checked.append(row(4L, "a", -1)));
        assertRefused(
                "checked",
                "may name it",
                () -> checked.table().updateSchema().renameColumn("n", "m").commit());
        checked.deleting(first).commit();
        checked.rewriting(checked.copy(each -> true)).commit();
        assertThat(deltaRows("checked")).hasSize(2);

        Client growing = tree("growing", "property.delta.appendOnly", "true");
        assertRefused(
                "growing", "delta.appendOnly", () -> growing.deleting(first).commit());
        growing.append(row(4L, "a", 4));

        Client fed = tree("fed", "property.delta.enableChangeDataFeed", "true");
        assertRefused(
                "fed",
                "change data feed",
                () -> fed.deleting(first)
                        .addRows(fed.write(List.of(row(1L, "b", 1))).get(0))
                        .commit());
        fed.deleting(first).commit();
        fed.append(row(1L, "b", 1));
        assertThat(deltaRows("fed")).hasSize(3).contains(row(1L, "b", 1));
    }

    @Test
    void onlyAWriterOfATreeTableInAWritablePlaceCommits() {
        tree("t");
        DeltaTable.create(place("classic").toPath(), "id long").append(Row.of("id", 1L));
        assertRefused("classic", "only source of truth", () -> client("classic").append(row(2L)));

        server.sql(
                "CREATE USER ann; GRANT USAGE ON DATABASE firth TO USER ann; GRANT USAGE ON SCHEMA default TO USER ann;"
                        + "GRANT SELECT, INSERT ON TABLE t TO USER ann");
        Client ann = client("t", "token", (String)
                server.sql("ALTER USER ann ADD PAT p").get(0).get(1));
        assertRefused("t", "lacks UPDATE, DELETE", () -> ann.append(row(4L, "a", 4)));
        server.sql("GRANT UPDATE, DELETE ON TABLE t TO USER ann");
        ann.append(row(4L, "a", 4));

        String volume =
                "CREATE EXTERNAL VOLUME %s STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = '"
                        + folder.resolve("lake") + "')) ALLOW_WRITES = %s;";
        String link = "CREATE ICEBERG TABLE %s CATALOG = d EXTERNAL_VOLUME = %s BASE_LOCATION = 't' %s;";
        server.sql(volume.formatted("r", "FALSE") + volume.formatted("w", "TRUE")
                + "CREATE CATALOG INTEGRATION d CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = DELTA ENABLED = TRUE;"
                + link.formatted("shut", "r", "") + link.formatted("still", "w", "AUTO_REFRESH = FALSE")
                + link.formatted("old", "w", "FORMAT_VERSION = 2") + link.formatted("open", "w", ""));
        Map.of("shut", "ALLOW_WRITES = TRUE", "still", "stands still", "old", "FORMAT_VERSION = 3")
                .forEach((name, words) ->
                        assertRefused("t", words, () -> client(name).append(row(5L, "a", 5))));
        client("open").append(row(5L, "a", 5));
        assertThat(ann.rows()).hasSize(5);
    }

    private static void commit(Table table, UnaryOperator<TableMetadata.Builder> change) {
        TableOperations operations = ((HasTableOperations) table).operations();
        TableMetadata base = operations.refresh();
        operations.commit(base, change.apply(TableMetadata.buildFrom(base)).build());
    }
}
