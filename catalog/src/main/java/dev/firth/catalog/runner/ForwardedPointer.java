package dev.firth.catalog.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.catalog.CatalogSink;
import dev.firth.formats.Json;
import dev.firth.query.child.ForwardedStore;
import dev.firth.query.child.Link;
import dev.firth.query.child.Message;
import dev.firth.rows.Pin;
import dev.firth.rows.iceberg.TablePointer;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.MetadataUpdateParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/** A catalog's table that the parent loads and commits to for its child. */
final class ForwardedPointer implements TablePointer {
    private final Link parent;
    private final long handle;
    private final String name;
    private volatile @Nullable ObjectStore files;

    private ForwardedPointer(Link parent, long handle, String name) {
        this.parent = parent;
        this.handle = handle;
        this.name = name;
    }

    static CatalogSink sink(Link parent, String address, @Nullable String format) {
        Message found = parent.ask(Message.Kind.DESTINATION, Json.object("address", address, "format", format));
        ForwardedPointer pointer = new ForwardedPointer(parent, found.number("sink"), found.text("name"));
        Location tree = found.fields().get("tree") instanceof List<?> parts ? Message.location(parts) : null;
        return new CatalogSink(pointer, tree, version -> {
            Message pin = pointer.ask(Message.Kind.CATCH_UP, "", "version", version);
            return new Pin(pin.text("kind"), pin.text("value"));
        });
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public @Nullable TableMetadata load() {
        Message answer = ask(Message.Kind.LOAD, "");
        return answer.body().length == 0 ? null : state(answer);
    }

    @Override
    public ObjectStore files() {
        return Objects.requireNonNull(files);
    }

    @Override
    public TableMetadata stage(TableMetadata draft) {
        return state(ask(Message.Kind.STAGE, TableMetadataParser.toJson(draft)));
    }

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata next) {
        Message answer = ask(
                Message.Kind.COMMIT,
                "",
                "creates",
                base == null,
                "file",
                base == null ? null : base.metadataFileLocation(),
                "changes",
                next.changes().stream().map(MetadataUpdateParser::toJson).toList());
        if (answer.fields().containsKey("lost")) {
            throw new CommitFailedException("%s has changed meanwhile", name);
        }
    }

    private TableMetadata state(Message answer) {
        files = new ForwardedStore(parent, answer.number("store"));
        return TableMetadataParser.fromJson((String) answer.fields().get("file"), new String(answer.body(), UTF_8));
    }

    private Message ask(Message.Kind kind, String body, @Nullable Object... keysAndValues) {
        Map<String, @Nullable Object> fields = Json.object(keysAndValues);
        fields.put("sink", handle);
        return parent.insist(kind, fields, body.getBytes(UTF_8));
    }
}
