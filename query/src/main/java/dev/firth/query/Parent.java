package dev.firth.query;

import dev.firth.formats.Json;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.rows.iceberg.TableWriter;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The parent process as its child sees it: the running query's scope. */
final class Parent {
    private final Channel channel;
    private final BlockingQueue<Message> queries = new LinkedBlockingQueue<>();
    private final Map<Long, CompletableFuture<Message>> awaited = new ConcurrentHashMap<>();
    private final AtomicLong ids = new AtomicLong();

    Parent(Channel channel) {
        this.channel = channel;
    }

    /** Returns once the parent is gone. */
    void listen() {
        for (Message message = channel.receive(); message != null; message = channel.receive()) {
            CompletableFuture<Message> asker = awaited.remove(message.id());
            if (message.kind() == Message.Kind.QUERY) {
                queries.add(message);
            } else if (asker != null) {
                asker.complete(message);
            }
        }
    }

    Message nextQuery() throws InterruptedException {
        return queries.take();
    }

    void finish(Map<?, ?> outcome) {
        channel.send(new Message(Message.Kind.DONE, 0, outcome));
    }

    RemoteTable table(List<Name> name) {
        List<?> parts = name.stream()
                .map(part -> List.<Object>of(part.text(), part.quoted()))
                .toList();
        return table(ask(Message.Kind.TABLE, "name", parts));
    }

    /** The table that the statement changes. */
    RemoteTable destination() {
        return table(ask(Message.Kind.DESTINATION));
    }

    /** The parent takes files only from that folder, by number. Any thread may call this. */
    synchronized void upload(TableWriter.Written file, Path folder) {
        try {
            Path link = Files.createLink(Files.createDirectories(folder).resolve("0"), file.file());
            ask(Message.Kind.UPLOAD, "name", 0L, "file", FileMessages.of(file));
            Files.delete(link);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private RemoteTable table(Message answer) {
        Location metadata = Message.location(answer.list("metadata"));
        return new RemoteTable(
                this,
                answer.number("table"),
                metadata,
                answer.fields().get("delta") instanceof List<?> delta ? Message.location(delta) : null,
                TableRoot.parse(metadata, answer.body()));
    }

    Rows call(String name, List<String> arguments) {
        return ask(Message.Kind.CALL, "name", name, "arguments", arguments).rows();
    }

    Message ask(Message.Kind kind, @Nullable Object... keysAndValues) {
        long id = ids.incrementAndGet();
        CompletableFuture<Message> answer = new CompletableFuture<>();
        awaited.put(id, answer);
        try {
            channel.send(new Message(kind, id, Json.object(keysAndValues)));
            return answer.get().orThrow();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw QueryErrors.cancelled();
        } catch (ExecutionException e) {
            throw FirthException.of(e);
        } finally {
            awaited.remove(id);
        }
    }
}
