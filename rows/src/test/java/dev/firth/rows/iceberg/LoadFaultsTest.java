package dev.firth.rows.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A load fails at each call to the store in turn. It then has happened whole, or has left nothing. */
class LoadFaultsTest {
    private static final String LONG_CURSOR = "x".repeat(2000);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"format-version=2", "format-version=3"})
    void aFaultAtAnyCallLeavesAllOrNothing(String version) {
        PathTable table = new PathTable(folder);
        PathTable.commit(
                PathTable.begin(table.sink(version), PathTable.plan(Start.KEEP, Action.APPEND, "s"), "v0", 1, 2, 3),
                "0");
        int landed = 0;
        for (int call = 0; ; call++) {
            AtomicInteger left = new AtomicInteger(call);
            List<Location> before = table.files();
            String value = "v" + (landed + 1);
            try (Load load = new PathTable(folder, failing(name -> left.getAndDecrement() == 0, true))
                    .sink()
                    .begin(PathTable.plan(Start.KEEP, Action.UPSERT, "s"))) {
                PathTable.write(load, Action.UPSERT, List.<Object[]>of(new Object[] {1L, value}));
                load.commit(LONG_CURSOR + (landed + 1));
                landed++;
            } catch (FirthException e) {
                assertThat(e.code()).as("call %d", call).isEqualTo(ErrorCode.STORAGE_FAILED);
                assertThat(table.files()).as("call %d", call).isEqualTo(before);
            }
            assertThat(table.text()).isEqualTo("1v" + landed + " 2v0 3v0");
            assertThat(table.sink().cursor("s")).isEqualTo(landed == 0 ? "0" : LONG_CURSOR + landed);
            if (left.get() >= 0) {
                assertThat(call).isGreaterThan(15);
                return;
            }
        }
    }

    @Test
    void aCommitInDoubtKeepsItsFiles() {
        PathTable table = new PathTable(folder);
        PathTable unheard = new PathTable(folder, failing("putIfAbsent"::equals, false));

        PathTable.assertRefused(() -> unheard.run(Action.APPEND, "a", 1), ErrorCode.PUBLISH_UNKNOWN, "may not");

        assertThat(table.files()).hasSize(3);
        assertThat(table.sink().columns()).isNull();
        table.run(Action.APPEND, "b", 2);
        assertThat(table.text()).isEqualTo("2b");
    }

    @Test
    void aLoadThatIsNeverCommittedLeavesNothing() {
        PathTable table = new PathTable(folder);
        Sink sink = IcebergSink.open(
                Storage.local(),
                Location.of(folder),
                new dev.firth.rows.sink.WriteOptions(null, Map.of(), List.of(), false, 4000));
        long[] ids = new Random(1).longs(5000).toArray();
        try (Load load = PathTable.begin(sink, PathTable.plan(Start.KEEP, Action.APPEND, null), "a", ids)) {
            assertThat(table.files()).as(load.toString()).isNotEmpty();
        }
        assertThat(table.files()).isEmpty();
    }

    @Test
    void aManifestThatIsCutShortIsNotCommittedAsWhole() throws IOException {
        PathTable table = new PathTable(folder);
        table.run(Action.APPEND, "a", 1, 2);
        Path manifest = table.files().stream()
                .filter(file -> file.name().endsWith("-m0.avro"))
                .findFirst()
                .orElseThrow()
                .toPath();
        byte[] whole = Files.readAllBytes(manifest);
        Files.write(manifest, Arrays.copyOf(whole, whole.length - 30));

        PathTable.assertRefused(() -> table.run(Action.UPSERT, "b", 1), ErrorCode.CORRUPT_FILE, "should have");
    }

    /** With {@code takesEffect}, a write is done and its reply is lost. */
    private static ObjectStore failing(Predicate<String> fails, boolean takesEffect) {
        ObjectStore real = Storage.local();
        return (ObjectStore) Proxy.newProxyInstance(
                ObjectStore.class.getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    boolean failed = method.getDeclaringClass() != Object.class && fails.test(method.getName());
                    Object result;
                    try {
                        result = failed && !(takesEffect && method.getName().matches("put.*|upload"))
                                ? null
                                : method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                    FirthException fault = new FirthException(ErrorCode.STORAGE_FAILED, "Injected", "None");
                    if (failed && !method.getName().equals("putIfAbsent")) {
                        throw fault;
                    }
                    return failed ? new PutOutcome.Unknown(fault) : result;
                });
    }
}
