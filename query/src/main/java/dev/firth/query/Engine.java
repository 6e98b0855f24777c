package dev.firth.query;

import dev.firth.formats.Json;
import dev.firth.query.child.Child;
import dev.firth.query.child.Link;
import dev.firth.query.child.Message;
import dev.firth.query.syntax.Token;
import dev.firth.storage.FirthException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The child process. It ends when its parent closes the pipe, or dies. */
final class Engine {
    /** The folder, within the child's, of the files that it has written for its parent to upload. */
    static final String WRITTEN = "written";

    private static final long STACK = 64L << 20;

    private Engine() {}

    public static void main(String[] arguments) {
        long memory = Long.parseLong(arguments[0]);
        // DuckDB's limit leaves out long values, lists and results.
        Link link = Link.open(memory + heap(memory) + Link.OVERHEAD);
        Path folder = link.folder();
        Parent parent = new Parent(link);
        // Ctrl-C reaches the child too.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Child.delete(folder)));
        Thread queries = new Thread(null, () -> serve(parent, memory, folder), "queries", STACK);
        queries.setUncaughtExceptionHandler((thread, failure) -> {
            System.err.println(failure);
            Runtime.getRuntime().halt(1);
        });
        queries.start();
        parent.listen();
    }

    /** For reading files and holding the result, beside what DuckDB gets. */
    static long heap(long memory) {
        return Math.max(384L << 20, memory / 2) >> 20 << 20;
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
                ready = Link.resident() < heap(memory) + Link.OVERHEAD;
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
        List<Token> tokens = query.each("tokens", Messages::token);
        Planner planner = new Planner(database, parent);
        if (Modification.begins(tokens)) {
            return Rewrite.run(new Modification(tokens), database, parent, folder.resolve(WRITTEN));
        } else if (tokens.get(0).is("EXPLAIN")) {
            return Messages.of(Explanation.of(database, planner, new Syntax(Explanation.query(tokens))));
        }
        Sql sql = planner.plan(new Syntax(tokens));
        return query.fields().get("names") instanceof List<?> names
                ? Json.object("schema", Results.schema(database, sql, names))
                : Messages.of(Results.of(database, sql));
    }
}
