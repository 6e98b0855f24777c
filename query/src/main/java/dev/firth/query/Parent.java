package dev.firth.query;

import dev.firth.formats.Json;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.query.child.ForwardedStore;
import dev.firth.query.child.Link;
import dev.firth.query.child.Message;
import dev.firth.rows.iceberg.TableWriter;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** The parent process as its child sees it: the running query's scope. */
final class Parent {
    private final Link link;
    private final BlockingQueue<Message> queries = new LinkedBlockingQueue<>();

    Parent(Link link) {
        this.link = link;
    }

    /** Ends the process once the parent is gone. */
    void listen() {
        link.listen(queries::add);
    }

    ObjectStore files(long table) {
        return new ForwardedStore(link, table);
    }

    Message nextQuery() throws InterruptedException {
        return queries.take();
    }

    void finish(Map<?, ?> outcome) {
        link.tell(new Message(Message.Kind.DONE, 0, outcome));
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
        return Messages.rows(ask(Message.Kind.CALL, "name", name, "arguments", arguments));
    }

    Message ask(Message.Kind kind, @Nullable Object... keysAndValues) {
        return link.ask(kind, Json.object(keysAndValues));
    }
}
