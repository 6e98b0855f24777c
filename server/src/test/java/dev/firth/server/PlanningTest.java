package dev.firth.server;

import static org.apache.iceberg.expressions.Expressions.equal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.catalog.store.Store;
import dev.firth.formats.Json;
import dev.firth.storage.Location;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scan planning over HTTP, with Iceberg's own client told to plan on the server. */
class PlanningTest {
    private static final Schema SCHEMA = new Schema(
            Types.NestedField.required(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "region", Types.StringType.get()));
    private static final TableIdentifier ORDERS = TableIdentifier.of("sales", "orders");
    private static final String PATH = "namespaces/sales/tables/orders/";

    @TempDir
    Path folder;

    private TestServer server;
    private RESTCatalog local;
    private RESTCatalog remote;

    @BeforeEach
    void start() {
        server = TestServer.in(folder);
        local = server.client();
        remote = server.client("scan-planning-mode", "server");
        local.createNamespace(Namespace.of("sales"));
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    @Test
    void readsRowsWithDeletesAndNoManifest() throws IOException {
        Table table = local.createTable(
                ORDERS,
                SCHEMA,
                PartitionSpec.builderFor(SCHEMA).identity("region").build());
        assertThat(ids(remote.loadTable(ORDERS), Expressions.alwaysTrue())).isEmpty();
        DataFile north = write(table, "north", 1, 2, 3, 4);
        table.newAppend().appendFile(north).appendFile(write(table, null, 5, 6)).commit();
        var positions = writers(table).newPositionDeleteWriter(newFile(table), table.spec(), north.partition());
        try (positions) {
            positions.write(PositionDelete.<Record>create().set(north.location(), 0));
        }
        var equalities = writers(table).newEqualityDeleteWriter(newFile(table), table.spec(), north.partition());
        try (equalities) {
            equalities.write(GenericRecord.create(SCHEMA).copy("id", 3L, "region", "north"));
        }
        table.newRowDelta()
                .addDeletes(positions.toDeleteFile())
                .addDeletes(equalities.toDeleteFile())
                .commit();
        table.newAppend().appendFile(write(table, "north", 3)).commit();
        assertThat(ids(remote.loadTable(ORDERS), Expressions.alwaysTrue())).containsExactly(2L, 3L, 4L, 5L, 6L);

        try (Stream<Path> files =
                Files.list(Location.parse(table.location()).toPath().resolve("metadata"))) {
            for (Path file :
                    files.filter(name -> name.toString().endsWith(".avro")).toList()) {
                Files.delete(file);
            }
        }
        Table served = remote.loadTable(ORDERS);
        assertThat(ids(served, equal("region", "north"))).containsExactly(2L, 3L, 4L);
        assertThat(ids(served, Expressions.greaterThan("id", 3))).containsExactly(4L, 5L, 6L);
        assertThat(ids(served, Expressions.and(Expressions.isNull("region"), equal("id", 6))))
                .containsExactly(6L);
    }

    @Test
    void honoursSnapshotsNamesAndStatistics() throws IOException {
        Table table = local.createTable(ORDERS, SCHEMA);
        DataFile first = write(table, "north", 1, 2);
        table.newAppend().appendFile(first).appendFile(write(table, "south", 7)).commit();
        long old = table.currentSnapshot().snapshotId();
        DataFile later = write(table, "north", 3);
        table.updateSchema().renameColumn("region", "area").commit();
        table.newAppend().appendFile(later).commit();
        TableScan scan = remote.loadTable(ORDERS).newScan();

        assertThat(paths(scan.useSnapshot(old).filter(equal("region", "north"))))
                .containsExactly(first.location());
        assertThat(paths(scan.caseSensitive(false).select("ID").filter(equal("AREA", "north"))))
                .containsExactlyInAnyOrder(first.location(), later.location());
        assertThat(tasks(scan.includeColumnStats(List.of("id")).filter(equal("id", 3))))
                .singleElement()
                .satisfies(task -> assertThat(task.file().lowerBounds())
                        .isEqualTo(Map.of(1, later.lowerBounds().get(1))));
        assertThat(plan("{'snapshot-id':" + old + ",'filter':{'type':'eq','term':'area','value':'north'}}")
                        .body())
                .contains(first.location())
                .doesNotContain(later.location(), "lower-bounds", "plan-tasks");
    }

    @Test
    void pagesStayOnTheirSnapshotOnAnyServerAndNeedTheGrant() throws IOException {
        Table table = local.createTable(ORDERS, SCHEMA);
        appendNames(table, 5003);
        assertThat(paths(remote.loadTable(ORDERS).newScan())).hasSize(5003).doesNotHaveDuplicates();
        Map<?, ?> first = TestServer.json(plan("{}"));
        String next = Json.write(Map.of("plan-task", ((List<?>) first.get("plan-tasks")).get(0)));
        long planned = table.currentSnapshot().snapshotId();
        appendNames(table, 1);
        Object token =
                server.sql("CREATE USER ann; ALTER USER ann ADD TOKEN t").get(0).get(1);
        String[] ann = {"Authorization", "Bearer " + token};

        try (TestServer other = TestServer.on(Store.embedded(folder.resolve("catalog.db")), folder)) {
            assertThat(other.call("POST", PATH + "tasks", next, ann).body()).contains("NoSuchTableException");
            assertThat(other.get(PATH + "plan/" + first.get("plan-id"), ann).body())
                    .contains("NoSuchTableException");
            other.sql("GRANT SELECT ON TABLE sales.orders TO USER ann");
            Map<?, ?> last = TestServer.json(other.call("POST", PATH + "tasks", next, ann));
            assertThat((List<?>) last.get("file-scan-tasks")).hasSize(3);
            assertThat(last.get("plan-tasks")).isNull();
            assertThat(TestServer.json(other.get(PATH + "plan/" + first.get("plan-id"), ann))
                            .get("file-scan-tasks"))
                    .isEqualTo(first.get("file-scan-tasks"));
        }
        assertThat(server.call("DELETE", PATH + "plan/" + first.get("plan-id"), "")
                        .statusCode())
                .isEqualTo(204);
        table.expireSnapshots().expireSnapshotId(planned).commit();
        assertRefused(server.call("POST", PATH + "tasks", next), 404, "NoSuchPlanTaskException");
    }

    @Test
    void readsTheValuesThatClientsSend() {
        Table table = local.createTable(
                ORDERS,
                new Schema(
                        Types.NestedField.optional(1, "at", Types.TimestampType.withZone()),
                        Types.NestedField.optional(2, "x", Types.FloatType.get()),
                        Types.NestedField.optional(3, "price", Types.DecimalType.of(9, 2)),
                        Types.NestedField.optional(4, "raw", Types.BinaryType.get())));
        appendNames(table, 1);
        for (String predicate : List.of(
                "'at','value':'2026-01-01T10:00:00'",
                "'at','value':'2026-01-01T10:00:00+01:00'",
                "'at','value':17",
                "'x','value':'Infinity'",
                "'x','value':0.5",
                "'price','value':'1.50'",
                "'raw','value':'00ff'")) {
            HttpResponse<String> reply = plan("{'filter':{'type':'lt','term':" + predicate + "}}");
            assertThat(reply.body()).as(predicate).contains("0.parquet");
        }
    }

    @Test
    void refusesWhatItCannotPlan() {
        Table table = local.buildTable(ORDERS, SCHEMA)
                .withProperty("format-version", "3")
                .create();
        table.updateSchema()
                .addColumn("exact", Types.TimestampNanoType.withZone())
                .commit();
        appendNames(table, 1);

        assertRefused(plan("{'start-snapshot-id':1,'end-snapshot-id':2}"), 400, "incremental");
        assertRefused(plan("{'snapshot-id':7}"), 400, "no snapshot 7");
        assertRefused(plan("{'filter':{'type':'eq','term':'ID','value':1}}"), 400, "no column ID");
        assertRefused(plan("{'filter':{'type':'is-null','term':'nope'}}"), 400, "nope");
        assertRefused(plan("{'filter':{'type':'eq','term':'id','value':'one'}}"), 400, "does not fit");
        assertRefused(plan("{'filter':{'type':'eq','term':'exact','value':1}}"), 400, "no clear unit");
        assertRefused(
                plan("{'filter':{'type':'eq','term':'region','value':'" + "x".repeat(1 << 20) + "'}}"), 413, "longer");
        assertRefused(plan("{'filter':{'type':'like'}}"), 400, "Malformed");
        assertRefused(plan("{'stats-fields':['nope']}"), 400, "no column nope");
        assertRefused(server.get(PATH + "plan/a.b.c"), 404, "NoSuchPlanIdException");
        assertRefused(server.call("DELETE", PATH + "plan/x", ""), 404, "NoSuchPlanIdException");
        assertRefused(server.call("POST", PATH + "tasks", "{\"plan-task\":\"x\"}"), 404, "NoSuchPlanTaskException");
        assertRefused(server.call("POST", "namespaces/sales/tables/nope/plan", "{}"), 404, "NoSuchTableException");
        assertThat(server.get("/iceberg/v1/config").body())
                .contains("/plan/{plan-id}")
                .doesNotContain("scan-planning-mode");
    }

    @Test
    void plansAMirrorWithDeletionVectorsAsOfItsLastCommit() throws IOException {
        DeltaTable delta = DeltaTable.builder(folder.resolve("lake/events"), "id long, day date")
                .partitionBy("day")
                .create();
        java.time.LocalDate day = java.time.LocalDate.of(2026, 1, 1);
        delta.append(LongStream.range(0, 6)
                .mapToObj(id -> Row.of("id", id, "day", day.plusDays(id % 2)))
                .toList());
        server.sql(
                "CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = '"
                        + folder.resolve("lake") + "'));"
                        + "CREATE CATALOG INTEGRATION i CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = DELTA ENABLED = TRUE;"
                        + "CREATE ICEBERG TABLE sales.\"events\" CATALOG = i EXTERNAL_VOLUME = v BASE_LOCATION = 'events' AUTO_REFRESH = TRUE");
        Table table = remote.loadTable(TableIdentifier.of("sales", "events"));
        delta.deleteByVector(row -> row.get("id").equals(2L) || row.get("id").equals(3L));

        assertThat(ids(table, equal("day", "2026-01-01"))).containsExactly(0L, 4L);
        assertThat(ids(table, Expressions.alwaysTrue())).containsExactly(0L, 1L, 4L, 5L);
    }

    @Test
    void refusesPyIcebergABinaryPartition() {
        Schema schema = new Schema(Types.NestedField.optional(1, "raw", Types.BinaryType.get()));
        appendNames(
                local.createTable(
                        ORDERS,
                        schema,
                        PartitionSpec.builderFor(schema).identity("raw").build()),
                1);

        assertThat(plan("{}").statusCode()).isEqualTo(200);
        assertRefused(
                server.call("POST", PATH + "plan", "{}", "User-Agent", "PyIceberg/0.11.1"), 400, "binary partition");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "2"})
    void plansAfterAPartitionFieldAndItsColumnAreDropped(String version) throws IOException {
        Table table = local.buildTable(ORDERS, SCHEMA)
                .withPartitionSpec(
                        PartitionSpec.builderFor(SCHEMA).identity("region").build())
                .withProperty("format-version", version)
                .create();
        table.newFastAppend().appendFile(write(table, "north", 1)).commit();
        table.updateSpec().removeField("region").commit();
        appendNames(table, 1);
        assertThat(paths(remote.loadTable(ORDERS).newScan())).hasSize(2);
        if (version.equals("2")) {
            table.updateSchema().deleteColumn("region").commit();
            assertThat(paths(remote.loadTable(ORDERS).newScan()))
                    .containsExactlyInAnyOrderElementsOf(paths(table.newScan()));
        }
    }

    private HttpResponse<String> plan(String request) {
        return server.call("POST", PATH + "plan", request.replace('\'', '"'));
    }

    private static void assertRefused(HttpResponse<String> reply, int status, String text) {
        assertThat(reply.body()).contains(text);
        assertThat(reply.statusCode()).isEqualTo(status);
    }

    private static List<Object> ids(Table table, Expression filter) throws IOException {
        List<Object> ids = new ArrayList<>();
        try (CloseableIterable<Record> rows =
                IcebergGenerics.read(table).where(filter).build()) {
            rows.forEach(row -> ids.add(row.getField("id")));
        }
        ids.sort(null);
        return ids;
    }

    private static List<FileScanTask> tasks(TableScan scan) throws IOException {
        List<FileScanTask> all = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
            tasks.forEach(all::add);
        }
        return all;
    }

    private static List<String> paths(TableScan scan) throws IOException {
        return tasks(scan).stream().map(task -> task.file().location()).toList();
    }

    private static void appendNames(Table table, int count) {
        AppendFiles append = table.newFastAppend();
        String stem = table.location() + "/data/" + UUID.randomUUID() + "-";
        for (int i = 0; i < count; i++) {
            append.appendFile(DataFiles.builder(table.spec())
                    .withPath(stem + i + ".parquet")
                    .withFileSizeInBytes(9)
                    .withRecordCount(1)
                    .build());
        }
        append.commit();
    }

    private static DataFile write(Table table, String region, long... ids) throws IOException {
        PartitionData partition =
                table.spec().isPartitioned() ? new PartitionData(table.spec().partitionType()) : null;
        if (partition != null) {
            partition.set(0, region);
        }
        var writer = writers(table).newDataWriter(newFile(table), table.spec(), partition);
        try (writer) {
            for (long id : ids) {
                writer.write(GenericRecord.create(SCHEMA).copy("id", id, "region", region));
            }
        }
        return writer.toDataFile();
    }

    private static GenericFileWriterFactory writers(Table table) {
        return new GenericFileWriterFactory.Builder(table)
                .equalityFieldIds(new int[] {1})
                .equalityDeleteRowSchema(SCHEMA)
                .build();
    }

    private static EncryptedOutputFile newFile(Table table) {
        return EncryptedFiles.plainAsEncryptedOutput(
                table.io().newOutputFile(table.location() + "/data/" + UUID.randomUUID() + ".parquet"));
    }
}
