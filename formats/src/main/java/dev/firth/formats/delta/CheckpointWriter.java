package dev.firth.formats.delta;

import dev.firth.formats.Json;
import dev.firth.formats.parquet.ZstdPages;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Streams a version's actions into a checkpoint of one Parquet file. */
public final class CheckpointWriter {
    private static final int USUAL_INTERVAL = 10;
    private static final long ROW_GROUP_BYTES = 16L << 20;

    private static final String FILE_FIELDS = """
            optional binary path (STRING); optional group partitionValues $MAP optional int64 size;
            optional boolean dataChange; optional group tags $MAP
            optional group deletionVector {
              optional binary storageType (STRING); optional binary pathOrInlineDv (STRING); optional int32 offset;
              optional int32 sizeInBytes; optional int64 cardinality;
            }
            optional int64 baseRowId; optional int64 defaultRowCommitVersion;
            """;
    private static final String ACTIONS = """
            optional group txn { optional binary appId (STRING); optional int64 version; optional int64 lastUpdated; }
            optional group add {
              $FILE optional int64 modificationTime; optional binary stats (STRING);
              optional binary clusteringProvider (STRING);
            }
            optional group remove { $FILE optional int64 deletionTimestamp; optional boolean extendedFileMetadata; }
            optional group metaData {
              optional binary id (STRING); optional binary name (STRING); optional binary description (STRING);
              optional group format { optional binary provider (STRING); optional group options $MAP }
              optional binary schemaString (STRING); optional group partitionColumns $LIST
              optional group configuration $MAP optional int64 createdTime;
            }
            optional group protocol {
              optional int32 minReaderVersion; optional int32 minWriterVersion;
              optional group readerFeatures $LIST optional group writerFeatures $LIST
            }
            optional group domainMetadata {
              optional binary domain (STRING); optional binary configuration (STRING); optional boolean removed;
            }
            """;
    private static final String VERSION_2 =
            "optional group checkpointMetadata { optional int64 version; optional group tags $MAP }";

    private final MessageType schema;
    private final ParquetWriter<Group> writer;
    private long actions;
    private long files;

    private CheckpointWriter(MessageType schema, ParquetWriter<Group> writer) {
        this.schema = schema;
        this.writer = writer;
    }

    /**
     * Writes the checkpoint of a version that falls on the table's interval, and tells whether it did. A table that asks
     * for statistics in another form than JSON alone gets none, and nor does a tree table.
     */
    public static boolean writeIfDue(ObjectStore store, Location table, long version, TableDefinition definition) {
        if (version == 0
                || version % interval(definition) != 0
                || definition.isOn("delta.checkpoint.writeStatsAsStruct")
                || definition.property("delta.checkpoint.writeStatsAsJson").equalsIgnoreCase("false")) {
            return false;
        }
        TableHead head = TableHead.at(store, table, version);
        if (head.state().isTree()) {
            return false;
        }
        write(store, head);
        return true;
    }

    static long interval(TableDefinition definition) {
        long interval = definition.number("delta.checkpointInterval", USUAL_INTERVAL);
        return interval > 0 ? interval : USUAL_INTERVAL;
    }

    static boolean wantsVersion2(TableDefinition definition) {
        return definition.property("delta.checkpointPolicy").equalsIgnoreCase("v2");
    }

    /** Writes the checkpoint of any version, and returns how many files it lists. */
    public static long write(ObjectStore store, TableHead head) {
        try {
            Path draft = Files.createTempFile("firth-checkpoint-", ".tmp");
            try {
                return write(store, head, draft);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long write(ObjectStore store, TableHead head, Path draft) throws IOException {
        boolean version2 = wantsVersion2(head.definition()) && WriterFeature.V2_CHECKPOINT.isIn(head.protocol());
        MessageType schema = MessageTypeParser.parseMessageType(
                ("message checkpoint {" + ACTIONS + (version2 ? VERSION_2 : "") + "}")
                        .replace("$FILE", FILE_FIELDS)
                        .replace(
                                "$MAP",
                                "(MAP) { repeated group key_value { required binary key (STRING); optional binary value (STRING); } }")
                        .replace("$LIST", "(LIST) { repeated group list { optional binary element (STRING); } }"));
        CheckpointWriter checkpoint;
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(draft))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .withCodecFactory(new ZstdPages())
                .withCompressionCodec(CompressionCodecName.ZSTD)
                .withRowGroupSize(ROW_GROUP_BYTES)
                .withStatisticsTruncateLength(256)
                .build()) {
            checkpoint = new CheckpointWriter(schema, writer);
            if (version2) {
                checkpoint.put("checkpointMetadata", Map.of("version", head.version()));
            }
            checkpoint.putAll(head);
        }
        Location pointer = Hint.file(head.table());
        store.upload(pointer.parent().resolve(LogListing.pad(head.version()) + ".checkpoint.parquet"), draft);
        Hint.write(
                store,
                head.table(),
                Json.object(
                        "version",
                        head.version(),
                        "size",
                        checkpoint.actions,
                        "sizeInBytes",
                        Files.size(draft),
                        "numOfAddFiles",
                        checkpoint.files));
        return checkpoint.files;
    }

    private void putAll(TableHead head) {
        head.otherActions().forEach(action -> put(action.owner(), action.values()));
        long expired = System.currentTimeMillis() - head.state().fileRetention().toMillis();
        head.replayFiles(action -> {
            if (action.owner().equals("add")) {
                files++;
                put("add", FileEntry.parse(action).toAdd(false));
            } else if (action.number("deletionTimestamp", 0) > expired) {
                Map<Object, @Nullable Object> tombstone = new HashMap<>(action.values());
                tombstone.put("dataChange", false);
                put("remove", tombstone);
            }
            return true;
        });
    }

    private void put(String kind, Map<?, ?> fields) {
        Group row = new SimpleGroup(schema);
        set(row, kind, fields);
        try {
            writer.write(row);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        actions++;
    }

    static void set(Group parent, String name, @Nullable Object value) {
        if (value == null) {
            return;
        }
        Type type = parent.getType().getType(name);
        if (type.isPrimitive()) {
            switch (type.asPrimitiveType().getPrimitiveTypeName()) {
                case INT32 -> parent.add(name, ((Number) value).intValue());
                case INT64 -> parent.add(name, ((Number) value).longValue());
                case BOOLEAN -> parent.add(name, (boolean) value);
                default -> parent.add(name, value.toString());
            }
            return;
        }
        Group group = parent.addGroup(name);
        if (value instanceof List<?> items) {
            items.forEach(item -> set(group.addGroup(0), "element", item));
        } else if (LogicalTypeAnnotation.mapType().equals(type.getLogicalTypeAnnotation())) {
            ((Map<?, ?>) value)
                    .forEach((key, item) -> set(group.addGroup(0).append("key", String.valueOf(key)), "value", item));
        } else {
            type.asGroupType()
                    .getFields()
                    .forEach(field -> set(group, field.getName(), ((Map<?, ?>) value).get(field.getName())));
        }
    }
}
