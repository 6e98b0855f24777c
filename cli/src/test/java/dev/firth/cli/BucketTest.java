package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.cluster.InProcessCluster;
import dev.firth.rows.lake.IcebergTable;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.storage.StoreFileIO;
import dev.firth.storage.servers.AzuriteServer;
import dev.firth.storage.servers.S3Server;
import dev.firth.testkit.Checkpoint;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import dev.firth.testkit.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole job on real servers: checkpoint, odd partitions, vectors, mending, a race, a sweep and a proof. */
class BucketTest {
    @TempDir
    Path folder;

    @Test
    void s3() throws IOException {
        S3Server server = S3Server.shared();
        followsATable(server.newBucket(), server.newBucket(), server.settings(), 2);
    }

    @Test
    void gcsWithAnHmacKey() throws IOException {
        S3Server server = S3Server.shared();
        Location bucket = Location.parse("gs://" + server.newBucket().authority());
        followsATable(bucket, bucket.resolve("mirrors"), server.gcsSettings(), 3);
    }

    @Test
    @Tag("engines")
    void azure() throws IOException {
        AzuriteServer server = AzuriteServer.shared();
        followsATable(server.newContainer(), server.newContainer(), server.settings(), 3);
    }

    @Test
    void credentialsComeFromTheEnvironmentAndWrongOnesAreNamedButNotShown() throws IOException {
        S3Server server = S3Server.shared();
        Location table = server.newBucket().resolve("table");
        try (ObjectStore store = Storage.open(server.settings(), null, Map.of())) {
            upload(DeltaTable.create(folder.resolve("table"), "id long"), store, table);
        }

        Invocation right = Invocation.withEnvironment(environment(S3Server.SECRET_KEY), "sync", table, "--json");
        Invocation wrong = Invocation.withEnvironment(environment("hunter2"), "sync", table, "--json", "--debug");

        assertThat(right.metadataLocation()).isEqualTo(table + "/_iceberg/metadata/v1.metadata.json");
        assertThat(wrong.exitCode()).isEqualTo(3);
        assertThat(wrong.error()).containsEntry("code", "ACCESS_DENIED");
        assertThat(wrong.out() + wrong.err()).contains(table.toString()).doesNotContain("hunter2");
    }

    @Test
    void executorsGetTheDriversCredentials() throws IOException {
        S3Server server = S3Server.shared();
        Location lake = server.newBucket();
        DeltaTable table = DeltaTable.create(folder.resolve("table"), "id long");
        table.append(Row.of("id", 1L));
        try (ObjectStore store = Storage.open(server.settings(), null, Map.of())) {
            upload(table, store, lake.resolve("t"));
        }
        Path keys = Files.write(folder.resolve("keys"), server.settings());
        InProcessCluster proving = new InProcessCluster(1, 1);

        Invocation sync =
                Invocation.on(new InProcessCluster(1, 1), environment(S3Server.SECRET_KEY), "sync", "--lake", lake);
        Invocation compare = Invocation.on(
                proving,
                Map.of(),
                "compare",
                lake + "/t",
                "iceberg:" + lake + "/t",
                "--storage-file",
                keys,
                "--home",
                folder);

        assertThat(sync.out()).contains("Mirrored 1 of 1");
        assertThat(compare.exitCode()).as(compare.err()).isZero();
        assertThat(proving.attempts()).isPositive();
    }

    @Test
    void aCopyMakesAndChangesAnIcebergTableInABucket() throws IOException {
        S3Server server = S3Server.shared();
        Location table = server.newBucket().resolve("table");
        for (String rows : List.of("id,v\n1,a\n2,b\n", "id,v\n2,c\n3,d\n")) {
            Invocation run = Invocation.withEnvironment(
                    environment(S3Server.SECRET_KEY),
                    List.of("copy", Files.writeString(folder.resolve("rows.csv"), rows), "iceberg:" + table),
                    List.of("--mode=upsert", "--key=id", "--write=format-version=3", "--home", folder));
            assertThat(run.exitCode()).as(run.err()).isZero();
        }
        try (ObjectStore store = Storage.open(server.settings(), null, Map.of())) {
            assertThat(IcebergReader.open(table + "/metadata/v2.metadata.json", new StoreFileIO(store))
                            .rows())
                    .extracting(row -> row.get("id") + "" + row.get("v"))
                    .containsExactlyInAnyOrder("1a", "2c", "3d");
        }
    }

    @Test
    void aTreeTableLivesInABucket() throws IOException, InterruptedException {
        S3Server server = S3Server.shared();
        Location lake = server.newBucket().resolve("my lake");
        Location table = lake.resolve("t");
        Path rows = Files.writeString(folder.resolve("rows.csv"), "id,p\n1,a b\n2,50%+é\n3,a b\n");
        Path all = Files.writeString(folder.resolve("all.csv"), "id,p\n1,a b\n2,50%+é\n3,c\n4,c\n");
        succeed("copy", rows, table, "--sink-format=delta", "--write=tree=native", "--partition-by=p");
        succeed("tree", "compact", table);
        succeed("copy", Files.writeString(rows, "id,p\n3,c\n4,c\n"), table, "--mode=upsert", "--key=id", "--verify");
        succeed("sync", table, "--format-version=4", "--to", lake.parent().resolve("v4"));
        succeed("inspect", "--tree", lake.parent().resolve("v4"));
        succeed("compare", all, lake.parent().resolve("v4"));
        assertThat(succeed("tree", "compact", table)).containsEntry("changed", true);
        assertThat(succeed("tree", "expire", table, "--retain=0", "--grace=0", "--data-files")
                        .get("manifests_deleted"))
                .isNotEqualTo(0L);
        succeed("compare", all, table);
        try (ObjectStore store = Storage.open(server.settings(), null, Map.of());
                ServerThread served = new ServerThread(
                        environment(S3Server.SECRET_KEY), "--lake", lake, "--home", folder.resolve("home"))) {
            String view = (String) Invocation.parse(served.get("/iceberg/v1/firth/namespaces/default/tables/t"))
                    .get("metadata-location");
            assertThat(IcebergReader.open(view, new StoreFileIO(store)).rows())
                    .extracting(row -> row.get("id") + "" + row.get("p"))
                    .containsExactlyInAnyOrder("1a b", "250%+é", "3c", "4c");
        }
        assertThat(succeed("tree", "disable", table)).containsEntry("tree", null);
        succeed("tree", "expire", table, "--retain=0", "--grace=0");
        succeed("compare", all, table);
    }

    private Map<String, Object> succeed(Object... arguments) {
        Map<String, String> environment = new HashMap<>(environment(S3Server.SECRET_KEY));
        environment.put("FIRTH_HOME", folder.toString());
        Invocation run = Invocation.withEnvironment(environment, Invocation.words(arguments), "--json");
        assertThat(run.exitCode()).as(run.out() + run.err()).isZero();
        return run.json();
    }

    @Test
    void anIcebergTableInABucketGetsADeltaLog() throws IOException {
        S3Server server = S3Server.shared();
        Location table = server.newBucket().resolve("my table");
        List<String> flags = flags(server.settings());
        try (ObjectStore store = Storage.open(server.settings(), null, Map.of())) {
            IcebergTable.withDeletes(table.toString(), new StoreFileIO(store));
        }
        assertThat(Invocation.of("sync", table.resolve("metadata/v2.metadata.json"), flags, "--json")
                        .json())
                .containsEntry("delete_files", 0L);

        assertThat(Invocation.of("sync", table, flags, "--json").json())
                .containsEntry("metadata_location", table + "/_delta")
                .containsEntry("commits", 2L)
                .containsEntry("delete_files", 1L);

        Path left = Files.writeString(folder.resolve("left.csv"), "id\n1\n");
        assertThat(Invocation.of("compare", left, table.resolve("_delta"), flags, "--home", folder)
                        .exitCode())
                .isZero();
    }

    @Test
    void aTableInABucketMayNotNameALocalFile() throws IOException {
        S3Server server = S3Server.shared();
        Location location = server.newBucket().resolve("table");
        DeltaTable table = DeltaTable.create(folder.resolve("table"), "id long");
        table.commitRaw("{\"add\":{\"path\":\"" + folder.toUri() + "private.parquet\",\"size\":1}}");
        try (ObjectStore store = Storage.open(server.settings(), null, Map.of())) {
            upload(table, store, location);
        }

        assertThat(Invocation.of("sync", location, flags(server.settings()), "--json")
                        .error())
                .containsEntry("code", "INVALID_LOCATION");
    }

    private void followsATable(Location bucket, Location root, List<String> settings, int formatVersion)
            throws IOException {
        Location location = bucket.resolve("lake/my table");
        DeltaTable table = DeltaTable.create(folder.resolve("table"), "id long, t timestamp, p string", "p");
        table.append(row(1, "a b"), row(2, "a b"), row(3, "50%+é"), row(4, null));
        table.deleteByVector(row -> row.getLong("id") == 1);
        table.checkpoint(Checkpoint.CLASSIC);
        List<Object> sync = List.of(
                "sync", location, "--to", root.resolve("m"), "--mend", "--format-version", formatVersion, "--json");
        try (ObjectStore store = Storage.open(settings, null, Map.of())) {
            upload(table, store, location);
            assertRows(Invocation.of(sync, flags(settings)), store, table);

            table.options().timestamps(WriteOptions.Timestamps.MILLIS);
            table.append(row(5, "x"), row(6, "x"));
            table.deleteByVector(row -> row.getLong("id") % 2 == 0);
            table.restore(3);
            upload(table, store, location);
            CompletableFuture<Invocation> rival =
                    CompletableFuture.supplyAsync(() -> Invocation.of(sync, flags(settings)));
            Invocation own = Invocation.of(sync, flags(settings));
            assertThat(own.metadataLocation()).isEqualTo(rival.join().metadataLocation());
            assertThat(own.json()).containsEntry("mended_files", 1L);
            assertRows(own, store, table);

            assertRows(Invocation.of(sync, flags(settings), "--grace", "0"), store, table);
            assertThat(Invocation.of("compare", location, root.resolve("m"), flags(settings), "--json")
                            .json())
                    .containsEntry("status", "pass_clean");
            assertThat(Invocation.of("compare", table.root(), location, "--right-at=1", flags(settings), "--json")
                            .json())
                    .containsEntry("status", "fail_count");
            assertThat(store.stat(root.resolve("m/metadata/v1.metadata.json"))).isNull();
        }
    }

    private static void assertRows(Invocation sync, ObjectStore store, DeltaTable table) {
        assertThat(IcebergReader.open(sync.metadataLocation(), new StoreFileIO(store))
                        .rows())
                .containsExactlyInAnyOrderElementsOf(table.latest().rows());
    }

    private static void upload(DeltaTable table, ObjectStore store, Location location) throws IOException {
        try (Stream<Path> files = Files.walk(table.root())) {
            files.filter(Files::isRegularFile)
                    .forEach(file -> store.upload(
                            location.resolve(table.root().relativize(file).toString()), file));
        }
    }

    private static List<String> flags(List<String> settings) {
        return settings.stream().map(setting -> "--storage=" + setting).toList();
    }

    private static Map<String, String> environment(String secret) {
        return Map.of(
                "AWS_ENDPOINT_URL",
                S3Server.shared().endpoint(),
                "AWS_ACCESS_KEY_ID",
                S3Server.ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY",
                secret);
    }

    private static Row row(long id, String partition) {
        return Row.of("id", id, "t", Instant.ofEpochSecond(id), "p", partition);
    }
}
