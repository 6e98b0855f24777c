package dev.firth.query;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.firth.formats.Json;
import dev.firth.query.syntax.Token;
import dev.firth.storage.FirthException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The child process. It ends when its parent closes the pipe, or dies. */
final class Engine {
    /** The status with which a JVM leaves on {@code ExitOnOutOfMemoryError}. */
    static final int OUT_OF_MEMORY = 3;

    /** The folder, within the child's, of the files that it has written for its parent to upload. */
    static final String WRITTEN = "written";

    /** The JVM's own memory, and DuckDB's code. */
    private static final long OVERHEAD = 384L << 20;

    private static final long STACK = 64L << 20;
    private static final Path STATUS = Path.of("/proc/self/status");

    private Engine() {}

    public static void main(String[] arguments) {
        long memory = Long.parseLong(arguments[0]);
        Path folder = Path.of(System.getProperty("java.io.tmpdir"));
        Parent parent = new Parent(new Channel(System.in, new FileOutputStream(FileDescriptor.out)));
        System.setOut(System.err);
        // Ctrl-C reaches the child too.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
        Thread queries = new Thread(null, () -> serve(parent, memory, folder), "queries", STACK);
        queries.setUncaughtExceptionHandler((thread, failure) -> {
            System.err.println(failure);
            Runtime.getRuntime().halt(1);
        });
        queries.start();
        Worker.daemon(() -> watch(memory + heap(memory) + OVERHEAD)).start();
        try {
            parent.listen();
        } finally {
            delete(folder);
            Runtime.getRuntime().halt(0);
        }
    }

    /** For reading files and holding the result, beside what DuckDB gets. */
    static long heap(long memory) {
        return Math.max(384L << 20, memory / 2) >> 20 << 20;
    }

    static void delete(Path folder) {
        try (Stream<Path> paths = Files.walk(folder)) {
            paths.sorted(Comparator.reverseOrder())
                    .forEach(path -> path.toFile().delete());
        } catch (IOException | UncheckedIOException gone) {
            // Parent and child both clean up, since either may be killed.
        }
    }

    private static void serve(Parent parent, long memory, Path folder) {
        boolean ready = true;
        while (ready) {
            // Opened before its query comes, which then need not wait for it.
            try (Database database = new Database(memory, folder.resolve("spill"))) {
                Message query = parent.nextQuery();
                Map<String, @Nullable Object> outcome;
                try {
                    outcome = answer(query, database, parent, folder);
                } catch (RuntimeException | StackOverflowError e) {
                    outcome = Message.of(FirthException.of(e));
                }
                // Memory that the allocator keeps would count against the next query.
                ready = resident() < heap(memory) + OVERHEAD;
                if (ready) {
                    outcome.put("ready", true);
                }
                parent.finish(outcome);
            } catch (SQLException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private static Map<String, @Nullable Object> answer(Message query, Database database, Parent parent, Path folder) {
        List<Token> tokens = query.each("tokens", Message::token);
        Planner planner = new Planner(database, parent);
        if (Modification.begins(tokens)) {
            return Rewrite.run(new Modification(tokens), database, parent, folder.resolve(WRITTEN));
        } else if (tokens.get(0).is("EXPLAIN")) {
            return Message.of(Explanation.of(database, planner, new Syntax(Explanation.query(tokens))));
        }
        Sql sql = planner.plan(new Syntax(tokens));
        return query.fields().get("names") instanceof List<?> names
                ? Json.object("schema", Results.schema(database, sql, names))
                : Message.of(Results.of(database, sql));
    }

    /** DuckDB's limit leaves out long values, lists and results. */
    private static void watch(long ceiling) {
        while (resident() <= ceiling) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        }
        Runtime.getRuntime().halt(OUT_OF_MEMORY);
    }

    /** In bytes, or 0 where the system does not tell. */
    private static long resident() {
        try {
            for (String line : Files.readAllLines(STATUS, ISO_8859_1)) {
                if (line.startsWith("RssAnon:")) {
                    return Long.parseLong(line.replaceAll("\\D", "")) << 10;
                }
            }
            return 0;
        } catch (IOException notLinux) {
            return 0;
        }
    }
}
