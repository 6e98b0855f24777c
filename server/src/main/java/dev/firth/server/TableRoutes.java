package dev.firth.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.catalog.Database;
import dev.firth.catalog.LoadedTable;
import dev.firth.formats.Json;
import dev.firth.server.http.Refusal;
import dev.firth.server.http.Reply;
import dev.firth.storage.Lease;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/** The calls on tables that are more than a hand-over to Iceberg's own handlers. */
final class TableRoutes {
    private TableRoutes() {}

    /** The metadata file goes out as its bytes, and is parsed only to trim its history. */
    static Reply load(Target target) {
        String mode = Objects.requireNonNullElse(target.call().query("snapshots"), "all")
                .toLowerCase(Locale.ROOT);
        if (!mode.equals("all") && !mode.equals("refs")) {
            throw Refusal.badRequest("snapshots must be all or refs");
        }
        return load(target, target.relation(), mode);
    }

    static Reply register(Target target) {
        RegisterTableRequest request = target.read(RegisterTableRequest.class);
        TableIdentifier name = TableIdentifier.of(target.namespace(), request.name());
        target.database().register(name, request.metadataLocation(), request.overwrite());
        return load(target, name, "all");
    }

    private static Reply load(Target target, TableIdentifier name, String mode) {
        Database.Opened opened = target.database().load(name);
        LoadedTable table = opened.table();
        List<Lease> leases = Vending.isAsked(target.call()) ? target.database().lease(opened) : List.of();
        String tag = '"' + table.version() + "-" + mode + Vending.tag(leases) + (table.stale() == null ? "" : "-stale")
                + '"';
        if (Objects.requireNonNullElse(target.call().header("If-None-Match"), "")
                .contains(tag)) {
            return new Reply(304, Map.of("ETag", tag), null);
        }
        byte[] metadata = mode.equals("all")
                ? table.json().get()
                : json(TableMetadata.buildFrom(table.parse())
                        .withMetadataLocation(table.location())
                        .suppressHistoricalSnapshots()
                        .build());
        Map<String, @Nullable Object> fields = Vending.fields(target, name, leases);
        if (table.stale() == null) {
            return loaded(table.location(), metadata, fields).with("ETag", tag);
        }
        Map<Object, Object> config = new LinkedHashMap<>((Map<?, ?>) Objects.requireNonNull(fields.get("config")));
        config.put(LoadedTable.STALE, table.stale());
        fields.put("config", config);
        return loaded(table.location(), metadata, fields).with("ETag", tag).stale();
    }

    static Reply credentials(Target target) {
        List<Lease> leases = target.database().lease(target.database().load(target.relation()));
        return Reply.ok(Json.object("storage-credentials", Vending.credentials(leases)))
                .with("Cache-Control", "no-store");
    }

    static Reply exists(Target target) {
        if (!target.database().hasTable(target.relation())) {
            throw new NoSuchTableException("Table does not exist: %s", target.relation());
        }
        return Reply.NO_CONTENT;
    }

    static Reply create(Target target) {
        CreateTableRequest request = target.read(CreateTableRequest.class);
        TableIdentifier name = TableIdentifier.of(target.namespace(), request.name());
        Database.Made made = target.database().create(target.namespace(), request);
        List<Lease> leases = Vending.isAsked(target.call()) ? made.lease() : List.of();
        return loaded(
                made.metadata().metadataFileLocation(), json(made.metadata()), Vending.fields(target, name, leases));
    }

    static Reply commit(Target target) {
        Database.Change change = change(target.relation(), target.read(UpdateTableRequest.class));
        TableMetadata table = target.database().commit(List.of(change)).get(0);
        return loaded(table.metadataFileLocation(), json(table), Json.object());
    }

    static Reply commitAll(Target target) {
        target.database()
                .commit(target.read(CommitTransactionRequest.class).tableChanges().stream()
                        .map(request -> change(request.identifier(), request))
                        .toList());
        return Reply.NO_CONTENT;
    }

    static Reply drop(Target target) {
        if (!target.database()
                .drop(target.relation(), Boolean.parseBoolean(target.call().query("purgeRequested")))) {
            throw new NoSuchTableException("Table does not exist: %s", target.relation());
        }
        return Reply.NO_CONTENT;
    }

    private static Database.Change change(TableIdentifier table, UpdateTableRequest request) {
        return new Database.Change(table, request.requirements(), request.updates());
    }

    private static byte[] json(TableMetadata table) {
        return TableMetadataParser.toJson(table).getBytes(UTF_8);
    }

    /** A staged table has no location. */
    private static Reply loaded(@Nullable String location, byte[] metadata, Map<String, @Nullable Object> fields) {
        fields.put("metadata-location", location);
        String object = Json.write(fields);
        byte[] head = (object.substring(0, object.length() - 1) + ",\"metadata\":").getBytes(UTF_8);
        byte[] body = ByteBuffer.allocate(head.length + metadata.length + 1)
                .put(head)
                .put(metadata)
                .put((byte) '}')
                .array();
        return Reply.of(200, Reply.JSON, body).with("Cache-Control", "no-store");
    }
}
