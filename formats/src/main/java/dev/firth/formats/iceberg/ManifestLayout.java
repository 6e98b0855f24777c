package dev.firth.formats.iceberg;

import dev.firth.formats.Json;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;

/** What the manifests of one format version, schema and partition spec share. Safe for many threads. */
public final class ManifestLayout {
    private final int formatVersion;
    private final IdentitySpec spec;
    private final int schemaId;
    private final String schemaJson;
    private final String avroSchema;

    public ManifestLayout(int formatVersion, Schema schema, IdentitySpec spec) {
        this.formatVersion = formatVersion;
        this.spec = spec;
        this.schemaId = schema.schemaId();
        this.schemaJson = SchemaParser.toJson(schema);
        this.avroSchema = AvroSchemas.manifest(formatVersion, spec);
    }

    public IdentitySpec spec() {
        return spec;
    }

    /** Decodes all entries, the deleted ones too. */
    public List<ManifestEntry> read(ManifestFile manifest, byte[] content) {
        Location location = manifest.location();
        List<ManifestEntry> entries = new ArrayList<>();
        try {
            Partition previous = null;
            for (AvroCursor block : AvroFile.read(content)) {
                while (block.hasMore()) {
                    ManifestEntry entry = new ManifestEntry(this, block, previous);
                    previous = entry.partition();
                    entries.add(entry);
                }
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw IcebergErrors.damaged(location, e);
        }
        if (entries.size() != manifest.liveFiles() + manifest.deleted().files()) {
            throw IcebergErrors.damaged(location, null);
        }
        return entries;
    }

    boolean hasRowIds() {
        return formatVersion >= 3;
    }

    AvroFile newFile(Content content) {
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put("schema", schemaJson);
        properties.put("schema-id", Integer.toString(schemaId));
        properties.put("partition-spec", Json.write(spec.fieldsAsJson()));
        properties.put("partition-spec-id", Integer.toString(spec.specId()));
        properties.put("format-version", Integer.toString(formatVersion));
        properties.put("content", content.label);
        return new AvroFile(avroSchema, properties);
    }
}
