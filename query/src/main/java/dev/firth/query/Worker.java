package dev.firth.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.overlay.Plan;
import dev.firth.overlay.Scan;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.expressions.ExpressionParser;
import org.jspecify.annotations.Nullable;

/** A child process as its parent sees it. It runs one query at a time. */
final class Worker implements AutoCloseable {
    private static final Message GONE = new Message(Message.Kind.DONE, -1, Map.of());
    private static final int READERS = 16;

    private final Queries.Limits limits;
    private final Path folder;
    private final Process process;
    private final Channel channel;
    private final BlockingQueue<Message> inbox = new LinkedBlockingQueue<>();

    /** Never repeats, so that a late read of one query cannot reach a table of the next. */
    private long nextHandle;

    private volatile boolean ready = true;
    private volatile boolean closed;

    private Worker(Queries.Limits limits, Path folder, Process process) {
        this.limits = limits;
        this.folder = folder;
        this.process = process;
        this.channel = new Channel(process.getInputStream(), process.getOutputStream());
    }

    static Worker start(Queries.Limits limits) {
        try {
            Path folder = Files.createTempDirectory("firth-query-").toAbsolutePath();
            String classPath = Arrays.stream(
                            System.getProperty("java.class.path").split(File.pathSeparator, -1))
                    .map(entry -> new File(entry).getAbsolutePath())
                    .collect(Collectors.joining(File.pathSeparator));
            // In a file, since a class path may be longer than one argument may.
            Files.writeString(
                    folder.resolve("flags"),
                    "-cp \"" + classPath.replace("\\", "\\\\").replace("\"", "\\\"") + "\"");
            ProcessBuilder builder = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "@flags",
                            "-Xmx" + Engine.heap(limits.memory()),
                            "-Xms32m",
                            "-XX:+UseSerialGC",
                            "-XX:+ExitOnOutOfMemoryError",
                            "-XX:-UsePerfData",
                            "-XX:+DisplayVMOutputToStderr",
                            "-Xlog:disable",
                            "-Duser.timezone=UTC",
                            "-Djava.io.tmpdir=" + folder,
                            Engine.class.getName(),
                            Long.toString(limits.memory()))
                    .directory(folder.toFile())
                    .redirectError(folder.resolve("log").toFile());
            builder.environment().keySet().removeIf(name -> !name.equalsIgnoreCase("SystemRoot"));
            builder.environment().put("LC_ALL", "C.UTF-8");
            Worker worker = new Worker(limits, folder, builder.start());
            daemon(worker::listen).start();
            return worker;
        } catch (IOException e) {
            throw FirthException.of(new UncheckedIOException(e));
        }
    }

    static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "firth-query");
        thread.setDaemon(true);
        // DuckDB's own threads have none to pass on, and Iceberg loads classes through it.
        thread.setContextClassLoader(Worker.class.getClassLoader());
        return thread;
    }

    /** Whether it can take another query. */
    boolean isReady() {
        return ready && !closed && process.isAlive();
    }

    /** The deadline is on the clock of {@code System.nanoTime}. */
    Message run(Map<?, ?> request, Scope scope, @Nullable Commit commit, long deadline) throws InterruptedException {
        ready = false;
        Map<Long, Scope.Table> tables = new HashMap<>();
        ExecutorService readers = Executors.newFixedThreadPool(READERS, Worker::daemon);
        try {
            channel.send(new Message(Message.Kind.QUERY, 0, request));
            while (true) {
                long left = deadline - System.nanoTime();
                Message message = left <= 0 ? null : inbox.poll(left, TimeUnit.NANOSECONDS);
                if (message == null) {
                    throw QueryErrors.tooSlow(limits.time());
                } else if (message.id() == GONE.id()) {
                    throw death();
                }
                switch (message.kind()) {
                    case DONE -> {
                        ready = message.fields().containsKey("ready");
                        return message.orThrow();
                    }
                    case TABLE, CALL -> answer(message, () -> fromScope(message, scope, tables));
                    case DESTINATION ->
                        answer(
                                message,
                                () -> offer(
                                        message, Objects.requireNonNull(commit).table(), tables));
                    // On this thread, so that none is under way when a failed statement's files are deleted.
                    case UPLOAD -> answer(message, () -> upload(message, Objects.requireNonNull(commit)));
                    case PLAN -> plan(message, tables.get(message.number("table")), commit, readers);
                    case STAT, LIST, READ -> {
                        Scope.Table table = tables.get(message.number("table"));
                        readers.execute(() ->
                                answer(message, () -> fromStore(message, table == null ? null : table.files())));
                    }
                    case QUERY, ANSWER -> throw new IllegalStateException("A child sent " + message.kind());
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
        process.destroyForcibly();
        process.onExit().join();
        Engine.delete(folder);
    }

    private void listen() {
        try {
            for (Message message = channel.receive(); message != null; message = channel.receive()) {
                inbox.add(message);
            }
        } finally {
            inbox.add(GONE);
        }
    }

    private void answer(Message question, Supplier<Message> answer) {
        Message reply;
        try {
            reply = answer.get();
        } catch (RuntimeException e) {
            reply = reply(question, Message.of(FirthException.of(e)));
        }
        channel.send(reply);
    }

    private Message fromScope(Message question, Scope scope, Map<Long, Scope.Table> tables) {
        if (question.kind() == Message.Kind.CALL) {
            List<String> arguments =
                    question.list("arguments").stream().map(String::valueOf).toList();
            return reply(question, Message.of(scope.call(question.text("name"), arguments)));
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
                folder.resolve(Engine.WRITTEN).resolve(Long.toString(question.number("name"))), question.list("file"));
        return reply(question, Map.of());
    }

    private void plan(Message question, Scope.@Nullable Table table, @Nullable Commit commit, ExecutorService readers) {
        if (table == null) {
            channel.send(reply(question, Message.of(QueryErrors.cancelled())));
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
        readers.execute(() -> answer(
                question,
                () -> reply(
                        question,
                        FileMessages.of(table.overlay().plan(table.files(), state, scan, from, Commit.PAGE)))));
    }

    private static Message fromStore(Message question, @Nullable ObjectStore store) {
        if (store == null) {
            throw QueryErrors.cancelled();
        }
        Location location = Message.location(question.list("location"));
        if (question.kind() == Message.Kind.READ) {
            int length = (int) Math.min(question.number("length"), Message.LONGEST_READ);
            return new Message(
                    Message.Kind.ANSWER,
                    question.id(),
                    Map.of(),
                    store.read(location, question.number("offset"), length));
        }
        Stream<ObjectInfo> found = question.kind() == Message.Kind.STAT
                ? Stream.ofNullable(store.stat(location))
                : store.list(location, question.text("after")).stream();
        return reply(question, Json.object("objects", found.map(Message::of).toList()));
    }

    private static Message reply(Message question, Map<?, ?> fields) {
        return new Message(Message.Kind.ANSWER, question.id(), fields);
    }

    private FirthException death() throws InterruptedException {
        if (!process.waitFor(5, TimeUnit.SECONDS)) {
            process.destroyForcibly();
        }
        int status = process.waitFor();
        if (closed) {
            return QueryErrors.cancelled();
        } else if (status == Engine.OUT_OF_MEMORY) {
            return QueryErrors.outOfMemory(limits.memory());
        }
        try (InputStream log = Files.newInputStream(folder.resolve("log"))) {
            return QueryErrors.died(
                    status, new String(log.readNBytes(300), UTF_8).strip().replaceAll("\\s+", " "));
        } catch (IOException e) {
            return QueryErrors.died(status, "");
        }
    }
}
