package dev.firth.formats.iceberg;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.types.Types;

/**
 * The content of a {@code metadata.json} with one line of history.
 *
 * @param snapshots oldest first, and never empty; the last is current, and its schema is the table's
 * @param previousFiles earlier metadata files, oldest first
 */
public record TableMetadataFile(
        int formatVersion,
        String uuid,
        Location location,
        long updatedMillis,
        int lastColumnId,
        List<Schema> schemas,
        List<IdentitySpec> specs,
        int defaultSpecId,
        Map<String, String> properties,
        List<Snapshot> snapshots,
        List<PreviousFile> previousFiles,
        long nextRowId) {
    /** The ID of a table's first partition field. */
    public static final int FIRST_PARTITION_ID = 1000;

    /** A row of the metadata log. */
    public record PreviousFile(long timeMillis, String location) {}

    public TableMetadataFile {
        schemas = List.copyOf(schemas);
        specs = List.copyOf(specs);
        properties = Collections.unmodifiableMap(new TreeMap<>(properties));
        snapshots = List.copyOf(snapshots);
        previousFiles = List.copyOf(previousFiles);
    }

    /** Parses and validates with Iceberg's library. */
    public static TableMetadataFile parse(Location file, byte[] json) {
        try {
            return of(TableRoot.fromJson(file, new String(json, StandardCharsets.UTF_8)));
        } catch (RuntimeException e) {
            throw e instanceof FirthException known && known.code() == ErrorCode.UNSUPPORTED_FEATURE
                    ? known
                    : IcebergErrors.damaged(file, e);
        }
    }

    /** Has the library's parsers start up now, so that a later {@link #parse} or {@link #toJson} does not wait. */
    public static void preload() {
        SchemaParser.fromJson(
                SchemaParser.toJson(new Schema(Types.NestedField.optional(1, "a", Types.LongType.get()))));
    }

    public Snapshot current() {
        return snapshots.get(snapshots.size() - 1);
    }

    /** Encodes it, and throws if Iceberg's library would not load the result, or for a tree its usual shape. */
    public byte[] toJson() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = Json.FACTORY.createGenerator(bytes)) {
            out.writeStartObject();
            writeFields(out, head());
            out.writeArrayFieldStart("schemas");
            for (Schema schema : schemas) {
                SchemaParser.toJson(schema, out);
            }
            out.writeEndArray();
            writeFields(out, body());
            out.writeEndObject();
            out.flush();
            String text = bytes.toString(StandardCharsets.UTF_8);
            TableMetadataParser.fromJson(text);
            return formatVersion == TreeMirror.FORMAT_VERSION ? TreeMirror.encode(text) : bytes.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void writeFields(JsonGenerator out, Map<String, ?> fields) throws IOException {
        for (Map.Entry<String, ?> field : fields.entrySet()) {
            out.writeFieldName(field.getKey());
            Json.write(out, field.getValue());
        }
    }

    private Map<String, ?> head() {
        return Json.object(
                "format-version", formatVersion,
                "table-uuid", uuid,
                "location", location,
                "last-sequence-number", current().sequence(),
                "last-updated-ms", updatedMillis,
                "last-column-id", lastColumnId,
                "current-schema-id", current().schemaId());
    }

    private Map<String, ?> body() {
        List<Object> specsJson = new ArrayList<>();
        int lastPartitionId = FIRST_PARTITION_ID - 1;
        for (IdentitySpec spec : specs) {
            specsJson.add(Json.object("spec-id", spec.specId(), "fields", spec.fieldsAsJson()));
            for (IdentitySpec.Field field : spec.fields()) {
                lastPartitionId = Math.max(lastPartitionId, field.fieldId());
            }
        }
        List<Object> snapshotsJson = new ArrayList<>();
        List<Object> snapshotLog = new ArrayList<>();
        for (Snapshot snapshot : snapshots) {
            snapshotsJson.add(toJson(snapshot));
            snapshotLog.add(Json.object("timestamp-ms", snapshot.timeMillis(), "snapshot-id", snapshot.id()));
        }
        List<Object> metadataLog = new ArrayList<>();
        for (PreviousFile file : previousFiles) {
            metadataLog.add(Json.object("timestamp-ms", file.timeMillis(), "metadata-file", file.location()));
        }
        var body = Json.object(
                "default-spec-id", defaultSpecId,
                "partition-specs", specsJson,
                "last-partition-id", lastPartitionId,
                "default-sort-order-id", 0,
                "sort-orders", List.of(Json.object("order-id", 0, "fields", List.of())),
                "properties", properties,
                "current-snapshot-id", current().id(),
                "refs", Json.object("main", Json.object("snapshot-id", current().id(), "type", "branch")),
                "snapshots", snapshotsJson,
                "snapshot-log", snapshotLog,
                "metadata-log", metadataLog);
        if (formatVersion >= 3) {
            body.put("next-row-id", nextRowId);
        }
        return body;
    }

    private Object toJson(Snapshot snapshot) {
        var json = Json.object(
                "sequence-number", snapshot.sequence(),
                "snapshot-id", snapshot.id(),
                "timestamp-ms", snapshot.timeMillis(),
                "summary", snapshot.summary(),
                "manifest-list", snapshot.manifestList(),
                "schema-id", snapshot.schemaId());
        if (snapshot.parentId() != null) {
            json.put("parent-snapshot-id", snapshot.parentId());
        }
        if (formatVersion >= 3) {
            json.put("first-row-id", snapshot.firstRowId());
            json.put("added-rows", snapshot.addedRows());
        }
        return json;
    }

    /** A mirror's partition specs. */
    public static List<IdentitySpec> specsOf(TableMetadata table) {
        List<IdentitySpec> specs = new ArrayList<>();
        for (PartitionSpec spec : table.specs()) {
            List<IdentitySpec.Field> fields = new ArrayList<>();
            for (PartitionField field : spec.fields()) {
                fields.add(new IdentitySpec.Field(
                        field.sourceId(),
                        field.fieldId(),
                        field.name(),
                        table.schema().findType(field.sourceId())));
            }
            specs.add(new IdentitySpec(spec.specId(), fields));
        }
        return specs;
    }

    private static TableMetadataFile of(TableMetadata table) {
        List<Snapshot> snapshots = new ArrayList<>();
        for (org.apache.iceberg.Snapshot snapshot : table.snapshots()) {
            snapshots.add(of(snapshot));
        }
        if (table.currentSnapshot().snapshotId()
                != snapshots.get(snapshots.size() - 1).id()) {
            throw new IllegalArgumentException("The current snapshot is not the newest");
        }
        List<PreviousFile> previousFiles = new ArrayList<>();
        for (TableMetadata.MetadataLogEntry entry : table.previousFiles()) {
            previousFiles.add(new PreviousFile(entry.timestampMillis(), entry.file()));
        }
        return new TableMetadataFile(
                table.formatVersion(),
                table.uuid(),
                Location.parse(table.location()),
                table.lastUpdatedMillis(),
                table.lastColumnId(),
                table.schemas(),
                specsOf(table),
                table.defaultSpecId(),
                table.properties(),
                snapshots,
                previousFiles,
                table.nextRowId());
    }

    private static Snapshot of(org.apache.iceberg.Snapshot snapshot) {
        Map<String, String> summary = new LinkedHashMap<>();
        summary.put("operation", snapshot.operation());
        summary.putAll(snapshot.summary());
        return new Snapshot(
                snapshot.snapshotId(),
                snapshot.parentId(),
                snapshot.sequenceNumber(),
                snapshot.timestampMillis(),
                snapshot.schemaId(),
                Location.parse(snapshot.manifestListLocation()),
                summary,
                Objects.requireNonNullElse(snapshot.firstRowId(), 0L),
                Objects.requireNonNullElse(snapshot.addedRows(), 0L));
    }
}
