package dev.firth.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.catalog.Commits;
import dev.firth.catalog.LoadedTable;
import dev.firth.formats.Json;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.LoadTableResponse;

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
        LoadedTable table = target.database().load(target.relation());
        String tag = '"' + table.version() + "-" + mode + '"';
        if (Objects.requireNonNullElse(target.call().header("If-None-Match"), "")
                .contains(tag)) {
            return new Reply(304, Map.of("ETag", tag), null);
        }
        byte[] metadata = table.json().get();
        if (mode.equals("refs")) {
            TableMetadata whole = TableMetadataParser.fromJson(table.location(), new String(metadata, UTF_8));
            return loaded(TableMetadata.buildFrom(whole)
                            .withMetadataLocation(table.location())
                            .suppressHistoricalSnapshots()
                            .build())
                    .with("ETag", tag);
        }
        byte[] head = ("{\"metadata-location\":" + Json.write(table.location()) + ",\"config\":{},\"metadata\":")
                .getBytes(UTF_8);
        byte[] body = ByteBuffer.allocate(head.length + metadata.length + 1)
                .put(head)
                .put(metadata)
                .put((byte) '}')
                .array();
        return new Reply(200, Map.of("ETag", tag), body);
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
        if (target.database().hasTable(name)) {
            throw new AlreadyExistsException("Table already exists: %s", name);
        }
        CatalogHandlers.namespaceExists(target.database().namespaces(), target.namespace());
        return Wire.reply(
                request.stageCreate()
                        ? CatalogHandlers.stageTableCreate(target.database().relations(), target.namespace(), request)
                        : CatalogHandlers.createTable(target.database().relations(), target.namespace(), request));
    }

    static Reply commit(Target target) {
        Commits.Change change = change(target.relation(), target.read(UpdateTableRequest.class));
        return loaded(target.database().commits().apply(List.of(change)).get(0));
    }

    static Reply commitAll(Target target) {
        target.database()
                .commits()
                .apply(target.read(CommitTransactionRequest.class).tableChanges().stream()
                        .map(request -> change(request.identifier(), request))
                        .toList());
        return Reply.NO_CONTENT;
    }

    static Reply drop(Target target) {
        if (Boolean.parseBoolean(target.call().query("purgeRequested"))) {
            CatalogHandlers.purgeTable(target.database().relations(), target.relation());
        } else {
            CatalogHandlers.dropTable(target.database().relations(), target.relation());
        }
        return Reply.NO_CONTENT;
    }

    private static Commits.Change change(TableIdentifier table, UpdateTableRequest request) {
        return new Commits.Change(table, request.requirements(), request.updates());
    }

    private static Reply loaded(TableMetadata metadata) {
        return Wire.reply(
                LoadTableResponse.builder().withTableMetadata(metadata).build());
    }
}
