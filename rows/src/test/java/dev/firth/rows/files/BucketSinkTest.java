package dev.firth.rows.files;

import static dev.firth.rows.files.Sinks.IDS;
import static dev.firth.rows.files.Sinks.expected;
import static dev.firth.rows.files.Sinks.ids;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.ReadOptions;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.storage.servers.AzuriteServer;
import dev.firth.storage.servers.S3Server;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BucketSinkTest {
    @Test
    void aFolderThatPosesAsABucket(@TempDir Path folder) {
        Location bucket = Location.parse("s3://bucket");
        InvocationHandler mapping = (proxy, method, arguments) -> {
            arguments[0] = Location.of(folder).resolve(((Location) arguments[0]).key());
            Object result;
            try {
                result = method.invoke(Storage.local(), arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
            UnaryOperator<Object> back = item -> item instanceof ObjectInfo file
                    ? new ObjectInfo(
                            bucket.resolve(
                                    folder.relativize(file.location().toPath()).toString()),
                            file.size(),
                            file.modifiedMillis())
                    : item;
            return result instanceof List<?> items ? items.stream().map(back).toList() : back.apply(result);
        };
        appendsAndReplaces(
                (ObjectStore) Proxy.newProxyInstance(
                        getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, mapping),
                bucket.resolve("lake"));
    }

    @Test
    @Tag("engines")
    void s3() {
        try (ObjectStore store = Storage.open(S3Server.shared().settings(), null, Map.of())) {
            appendsAndReplaces(store, S3Server.shared().newBucket());
        }
    }

    @Test
    @Tag("engines")
    void azure() {
        try (ObjectStore store = Storage.open(AzuriteServer.shared().settings(), null, Map.of())) {
            appendsAndReplaces(store, AzuriteServer.shared().newContainer());
        }
    }

    private static void appendsAndReplaces(ObjectStore store, Location bucket) {
        for (String name : List.of("out.parquet", "out.csv.gz")) {
            Location out = bucket.resolve(name);
            WriteOptions options = name.endsWith("gz") ? Sinks.options("csv") : Sinks.options("parquet", "by=part");
            Sinks.write(Sinks.open(store, out, options), Start.KEEP, IDS, ids(0, 4));
            try (Load load = Sinks.begin(Sinks.open(store, out, options), Start.KEEP, "s", IDS, ids(4, 8))) {
                load.commit("8");
            }
            assertThat(Sinks.open(store, out, options).cursor("s")).isEqualTo("8");
            assertThat(Sinks.read(store, out, ReadOptions.DEFAULTS, IDS))
                    .containsExactlyInAnyOrderElementsOf(expected(ids(0, 8)));

            Sinks.write(Sinks.open(store, out, options), Start.OVERWRITE, IDS, ids(8, 9));
            assertThat(Sinks.read(store, out, ReadOptions.DEFAULTS, IDS)).isEqualTo(expected(ids(8, 9)));
        }
        assertThat(store.listTree(bucket))
                .noneMatch(file -> file.location().name().endsWith(".staged"));
    }
}
