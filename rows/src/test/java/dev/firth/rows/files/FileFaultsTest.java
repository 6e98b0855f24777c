package dev.firth.rows.files;

import static dev.firth.rows.files.Sinks.IDS;
import static dev.firth.rows.files.Sinks.expected;
import static dev.firth.rows.files.Sinks.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.firth.rows.ReadOptions;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import dev.firth.storage.Storage;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Fails each call to the store in turn, and then runs the copy again. */
class FileFaultsTest {
    private static final ObjectStore LOCAL = Storage.local();

    @TempDir
    Path folder;

    private enum Fault {
        ONCE,
        LOST_REPLY,
        /** No later call gets through either. */
        KILL
    }

    private static final class Faulty implements InvocationHandler {
        private final AtomicInteger left;
        private final Fault fault;

        Faulty(int calls, Fault fault) {
            this.left = new AtomicInteger(calls);
            this.fault = fault;
        }

        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            int turn = left.getAndDecrement();
            FirthException failure = new FirthException(ErrorCode.STORAGE_FAILED, "Injected", "None");
            if (turn <= 0 && (fault == Fault.KILL || (turn == 0 && fault == Fault.ONCE))) {
                if (fault == Fault.KILL && turn == 0 && method.getName().equals("upload")) {
                    Location file = (Location) arguments[0];
                    LOCAL.put(file.parent().resolve(file.name() + ".1f.tmp"), new byte[1]);
                }
                throw failure;
            }
            try {
                Object result = method.invoke(LOCAL, arguments);
                if (turn == 0 && !(result instanceof PutOutcome)) {
                    throw failure;
                }
                return turn == 0 ? new PutOutcome.Unknown(failure) : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"out,KEEP,s", "out,KEEP,", "out,OVERWRITE,", "out.csv,KEEP,s", "out.csv,KEEP,", "out.csv,OVERWRITE,s"})
    void aRerunNeitherLosesNorRepeatsARow(String name, Start start, String stream) {
        WriteOptions options = name.equals("out") ? Sinks.options("parquet", "by=part") : Sinks.options("csv");
        Set<Object> before = Set.copyOf(expected(ids(0, 4)));
        List<Object> after = expected(ids(start == Start.KEEP ? 0 : 4, 8));
        boolean everyFault =
                Boolean.getBoolean("thorough") || (name.equals("out") && start == Start.KEEP && stream == null);
        for (Fault fault : everyFault ? List.of(Fault.values()) : List.of(Fault.KILL)) {
            for (int calls = 0; ; calls++) {
                Path home = folder.resolve(fault + "-" + calls);
                Location out = Location.of(home.resolve(name));
                copy(LOCAL, out, options, Start.KEEP, stream, 0);
                Faulty faulty = new Faulty(calls, fault);
                ObjectStore store = (ObjectStore)
                        Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, faulty);
                FirthException failure =
                        catchThrowableOfType(FirthException.class, () -> copy(store, out, options, start, stream, 4));

                String where = fault + " at call " + calls + ": " + failure;
                boolean inDoubt = failure != null && failure.code() == ErrorCode.PUBLISH_UNKNOWN;
                List<Object> seen = readOrNull(out);
                boolean landed = seen != null && Set.copyOf(seen).equals(Set.copyOf(after));
                assertThat(
                                seen == null
                                        ? inDoubt
                                        : landed
                                                ? failure == null || inDoubt
                                                : failure != null
                                                        && Set.copyOf(seen).equals(before))
                        .as("%s, read %s", where, seen)
                        .isTrue();
                assertThat(inDoubt && fault != Fault.KILL).as(where).isFalse();
                // Nothing tells an append with no cursor from a second one, once its rows can be seen.
                if (!landed || stream != null || start != Start.KEEP) {
                    copy(LOCAL, out, options, start, stream, 4);
                }
                assertThat(readOrNull(out)).as(where).containsExactlyInAnyOrderElementsOf(after);
                assertThat(Sinks.tree(home))
                        .as(where)
                        .noneMatch(file -> file.endsWith(".tmp") && !file.contains("_firth"));
                if (faulty.left.get() >= 0) {
                    break;
                }
            }
        }
    }

    /** Four rows, unless the stream already has them. */
    private static void copy(
            ObjectStore store, Location out, WriteOptions options, Start start, String stream, int from) {
        Sink sink = Sinks.open(store, out, options);
        String cursor = stream == null ? null : "after " + from;
        boolean there = start == Start.KEEP && stream != null && cursor.equals(sink.cursor(stream));
        try (Load load = Sinks.begin(sink, start, stream, IDS, ids(from, there ? from : from + 4))) {
            load.commit(cursor);
        }
    }

    private static List<Object> readOrNull(Location out) {
        try {
            return Sinks.read(LOCAL, out, ReadOptions.DEFAULTS, IDS);
        } catch (FirthException e) {
            assertThat(e).hasMessageContaining("published only some");
            return null;
        }
    }
}
