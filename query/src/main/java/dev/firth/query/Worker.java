package dev.firth.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.overlay.Plan;
import dev.firth.overlay.Scan;
import dev.firth.query.child.Child;
import dev.firth.query.child.Message;
import dev.firth.query.child.StoreCalls;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.expressions.ExpressionParser;
import org.jspecify.annotations.Nullable;

/** A child process as its parent sees it. It runs one query at a time. */
final class Worker implements AutoCloseable {
    private static final int READERS = 16;

    private final Queries.Limits limits;
    private final Child child;

    /** Never repeats, so that a late read of one query cannot reach a table of the next. */
    private long nextHandle;

    private volatile boolean ready = true;
    private volatile boolean closed;

    private Worker(Queries.Limits limits, Child child) {
        this.limits = limits;
        this.child = child;
    }

    static Worker start(Queries.Limits limits) {
        List<String> flags = List.of("-Xmx" + Engine.heap(limits.memory()), "-Xms32m", "-XX:+UseSerialGC");
        return new Worker(limits, Child.start("query", flags, Map.of(), Engine.class, Long.toString(limits.memory())));
    }

    /** Whether it can take another query. */
    boolean isReady() {
        return ready && !closed && child.isAlive();
    }

    /** The deadline is on the clock of {@code System.nanoTime}. */
    Message run(Map<?, ?> request, Scope scope, @Nullable Commit commit, long deadline) throws InterruptedException {
        ready = false;
        Map<Long, Scope.Table> tables = new HashMap<>();
        ExecutorService readers = Executors.newFixedThreadPool(READERS, Child::daemon);
        try {
            child.send(new Message(Message.Kind.TASK, 0, request));
            while (true) {
                long left = deadline - System.nanoTime();
                Message message = left <= 0 ? null : child.next(left);
                if (message == null) {
                    throw QueryErrors.tooSlow(limits.time());
                } else if (message.id() == Child.GONE.id()) {
                    throw death();
                }
                switch (message.kind()) {
                    case DONE -> {
                        ready = message.fields().containsKey("ready");
                        return message.orThrow();
                    }
                    case TABLE, CALL -> child.answer(message, () -> fromScope(message, scope, tables));
                    case DESTINATION ->
                        child.answer(
                                message,
                                () -> offer(
                                        message, Objects.requireNonNull(commit).table(), tables));
                    // On this thread, so that none is under way when a failed statement's files are deleted.
                    case UPLOAD -> child.answer(message, () -> upload(message, Objects.requireNonNull(commit)));
                    case PLAN -> plan(message, tables.get(message.number("table")), commit, readers);
                    case STORE -> {
                        Scope.Table table = tables.get(message.number("store"));
                        readers.execute(() -> child.answer(message, () -> fromStore(message, table)));
                    }
                    default -> throw new IllegalStateException("A child sent " + message.kind());
                }
            }
        } finally {
            // Reads under way may finish: an interrupt could close a channel that the store shares.
            readers.shutdown();
        }
    }

    @Override
    public void close() {
        closed = true;
        child.close();
    }

    private Message fromScope(Message question, Scope scope, Map<Long, Scope.Table> tables) {
        if (question.kind() == Message.Kind.CALL) {
            List<String> arguments =
                    question.list("arguments").stream().map(String::valueOf).toList();
            return question.reply(Messages.of(scope.call(question.text("name"), arguments)));
        }
        List<Name> name = question.each("name", part -> new Name((String) part.get(0), (Boolean) part.get(1)));
        return offer(question, scope.table(name), tables);
    }

    private Message offer(Message question, Scope.Table table, Map<Long, Scope.Table> tables) {
        long handle = nextHandle++;
        tables.put(handle, table);
        Location delta = table.delta();
        return new Message(
                Message.Kind.ANSWER,
                question.id(),
                Json.object(
                        "table",
                        handle,
                        "metadata",
                        Message.of(table.metadata()),
                        "delta",
                        delta == null ? null : Message.of(delta)),
                TableMetadataParser.toJson(table.state()).getBytes(UTF_8));
    }

    private Message upload(Message question, Commit commit) {
        commit.upload(
                child.folder().resolve(Engine.WRITTEN).resolve(Long.toString(question.number("name"))),
                question.list("file"));
        return question.reply(Map.of());
    }

    private void plan(Message question, Scope.@Nullable Table table, @Nullable Commit commit, ExecutorService readers) {
        if (table == null) {
            child.send(question.reply(Message.of(QueryErrors.cancelled())));
            return;
        }
        TableMetadata state = table.state();
        Scan scan = new Scan(
                question.fields().get("snapshot") instanceof Long id ? state.snapshot(id) : null,
                state.schemasById().getOrDefault((int) question.number("schema"), state.schema()),
                ExpressionParser.fromJson(question.text("filter")),
                true,
                Set.of(),
                commit != null);
        long from = question.number("from");
        if (commit != null && from == Plan.START) {
            commit.scanned(table, scan);
        }
        readers.execute(() -> child.answer(
                question,
                () -> question.reply(
                        FileMessages.of(table.overlay().plan(table.files(), state, scan, from, Commit.PAGE)))));
    }

    private static Message fromStore(Message question, Scope.@Nullable Table table) {
        if (table == null) {
            throw QueryErrors.cancelled();
        }
        return StoreCalls.read(question, table.files());
    }

    private FirthException death() throws InterruptedException {
        int status = child.exitStatus();
        if (closed) {
            return QueryErrors.cancelled();
        }
        return status == Child.OUT_OF_MEMORY
                ? QueryErrors.outOfMemory(limits.memory())
                : QueryErrors.died(status, child.lastWords());
    }
}
