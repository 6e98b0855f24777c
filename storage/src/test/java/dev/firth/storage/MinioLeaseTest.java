package dev.firth.storage;

import static dev.firth.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.servers.MinioServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Leases as a server that enforces them sees them. Each client has a lease's settings and nothing else. */
@Tag("engines")
class MinioLeaseTest {
    private static final byte[] BYTES = {1, 2, 3};

    private MinioServer minio;
    private ObjectStore store;
    private Location bucket;

    @BeforeEach
    void connect() throws IOException {
        minio = MinioServer.shared();
        store = Storage.open(minio.settings(), null, Map.of());
        bucket = minio.newBucket();
    }

    @AfterEach
    void close() {
        if (store != null) {
            store.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"orders", "a b+c%20/é😀", "cost$", "say \"x\"", "[a-z]"})
    void aLeaseToReadReachesItsFolderAlone(String name) {
        Location folder = bucket.resolve("lake/" + name);
        Location file = folder.resolve("day=1/file");
        List<Location> others = List.of(
                bucket.resolve(folder.key() + "2/file"),
                bucket.resolve("lake/file"),
                minio.newBucket().resolve(file.key()));
        store.put(file, BYTES);
        others.forEach(other -> store.put(other, BYTES));

        try (ObjectStore client = client(store.lease(List.of(folder), false))) {
            assertThat(client.read(file)).isEqualTo(BYTES);
            assertThat(client.listTree(folder)).hasSize(1);
            assertThat(client.stat(folder.resolve("none"))).isNull();
            for (Location other : others) {
                assertFails(ErrorCode.ACCESS_DENIED, () -> client.read(other));
                assertFails(ErrorCode.ACCESS_DENIED, () -> client.listTree(other.parent()));
            }
            assertFails(ErrorCode.ACCESS_DENIED, () -> client.listTree(bucket));
            assertFails(ErrorCode.ACCESS_DENIED, () -> client.put(folder.resolve("new"), BYTES));
            assertFails(ErrorCode.ACCESS_DENIED, () -> client.delete(file));
        }
    }

    @Test
    void oneLeaseWritesInTwoBucketsAndNowhereElse() {
        Location first = bucket.resolve("orders");
        Location second = minio.newBucket();
        try (ObjectStore client = client(store.lease(List.of(first, second), true))) {
            client.put(first.resolve("in-parts"), new byte[6 << 20]);
            client.put(second.resolve("file"), BYTES);
            assertThat(client.listTree(second)).hasSize(1);
            client.delete(second.resolve("file"));
            assertFails(ErrorCode.ACCESS_DENIED, () -> client.put(bucket.resolve("orders2/file"), BYTES));
        }
        assertThat(store.stat(first.resolve("in-parts")).size()).isEqualTo(6 << 20);
        assertThat(store.listTree(second)).isEmpty();
    }

    @Test
    void eachOfManyFoldersIsInALeaseThatTheServerAccepts() {
        List<Location> folders = IntStream.range(0, 40)
                .mapToObj(i -> bucket.resolve("a-table-with-a-long-name-" + i))
                .toList();
        List<Lease> leases = store.lease(folders, true);
        assertThat(leases).hasSizeGreaterThan(1).flatMap(Lease::prefixes).hasSize(40);
        for (Lease lease : leases) {
            try (ObjectStore client = client(List.of(lease))) {
                lease.prefixes().forEach(prefix -> client.put(Location.parse(prefix + "file"), BYTES));
            }
        }
    }

    @Test
    void aBorrowerWorksUnderItsRoleAndVendsFromIt() {
        Location root = bucket.resolve("volume");
        Map<String, Secret> role = Map.of("s3.role-arn", new Secret("arn:aws:iam::123456789012:role/lake"));
        try (ObjectStore volume = Storage.borrow(store, root, role, "the volume");
                ObjectStore client = client(volume.lease(List.of(root), false))) {
            volume.put(root.resolve("file"), BYTES);
            assertThat(client.read(root.resolve("file"))).isEqualTo(BYTES);
        }
    }

    private ObjectStore client(List<Lease> leases) {
        assertThat(leases).hasSize(1);
        Map<String, Secret> config = leases.get(0).config();
        assertThat(config.get("s3.endpoint").reveal()).isEqualTo(minio.endpoint());
        List<String> pairs = new ArrayList<>(List.of("io.part-size-mb=5"));
        config.forEach((key, value) -> pairs.add(key + '=' + value.reveal()));
        pairs.removeIf(pair -> pair.startsWith("client.region") || pair.startsWith("s3.session-token-expires"));
        return Storage.open(pairs, null, Map.of());
    }
}
