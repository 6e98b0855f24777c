package dev.firth.testkit;

import dev.firth.testkit.DeltaType.Struct;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.parquet.schema.MessageType;

/** The files of {@code _delta_log}: commits, checksums and checkpoints. */
final class DeltaLog {
    private static final int PARTS = 2;
    private static final String FILE_FIELDS =
            "path string, partitionValues map<string, string>, size long, dataChange boolean,"
                    + " deletionVector struct<storageType string, pathOrInlineDv string, offset int, sizeInBytes int, cardinality long>,"
                    + " baseRowId long, defaultRowCommitVersion long";
    private static final Struct FILE_ACTIONS = Struct.parse(
            "add struct<" + FILE_FIELDS + ", modificationTime long, tags map<string, string>, stats string>,"
                    + " remove struct<" + FILE_FIELDS + ", deletionTimestamp long, extendedFileMetadata boolean>");
    private static final Struct TABLE_ACTIONS = Struct.parse("""
            txn struct<appId string, version long, lastUpdated long>,
            metaData struct<id string, name string, description string,
              format struct<provider string, options map<string, string>>, schemaString string,
              partitionColumns array<string>, configuration map<string, string>, createdTime long>,
            protocol struct<minReaderVersion int, minWriterVersion int,
              readerFeatures array<string>, writerFeatures array<string>>,
            domainMetadata struct<domain string, configuration string, removed boolean>
            """);
    private static final Struct V2_ACTIONS = Struct.parse("""
            checkpointMetadata struct<version long, tags map<string, string>>,
            sidecar struct<path string, sizeInBytes long, modificationTime long, tags map<string, string>>
            """);

    private final Path folder;
    private long newestCheckpoint;
    private long earliestVersion;

    DeltaLog(Path root) {
        this.folder = root.resolve("_delta_log");
    }

    Path commitFile(long version) {
        return file(version, "json");
    }

    long earliestVersion() {
        return earliestVersion;
    }

    void commit(long version, List<String> lines, long modified) {
        if (Files.exists(commitFile(version))) {
            throw new IllegalStateException(commitFile(version) + " exists already");
        }
        Disk.publishLines(commitFile(version), lines, modified);
    }

    void checksum(long version, Version.State state, long time) {
        Map<String, Object> checksum = Json.object(
                "tableSizeBytes",
                state.files().values().stream().mapToLong(AddFile::size).sum(),
                "numFiles",
                state.files().size(),
                "numMetadata",
                1,
                "numProtocol",
                1,
                "inCommitTimestampOpt",
                state.metadata().enabled(Metadata.COMMIT_TIMESTAMPS) ? time : null,
                "setTransactions",
                List.of(),
                "domainMetadata",
                state.domains(),
                "metadata",
                state.metadata().action(),
                "protocol",
                state.protocol().action());
        Disk.publishLines(file(version, "crc"), List.of(Json.text(checksum)), time);
    }

    void checkpoint(long version, Version.State state, Checkpoint layout, boolean parsedStats, long time) {
        boolean v2 = layout == Checkpoint.V2_JSON || layout == Checkpoint.V2_PARQUET;
        if (layout != Checkpoint.CLASSIC && v2 != state.protocol().features().contains("v2Checkpoint")) {
            throw new IllegalStateException(
                    "V2 checkpoints need delta.checkpointPolicy=v2, which forbids multi-part ones");
        }
        List<Row> actions = new ArrayList<>();
        actions.add(Row.of("protocol", state.protocol().action()));
        actions.add(Row.of("metaData", state.metadata().action()));
        state.domains().forEach(domain -> actions.add(Row.of("domainMetadata", domain)));
        List<Row> files = fileActions(state, parsedStats);
        Struct fileSchema = parsedStats ? withParsedStats(state.metadata()) : FILE_ACTIONS;
        if (v2) {
            actions.add(Row.of("checkpointMetadata", Map.of("version", version)));
            for (int part = 0; part < PARTS; part++) {
                Path sidecar = folder.resolve("_sidecars").resolve(UUID.randomUUID() + ".parquet");
                writeParquet(sidecar, part(files, part), fileSchema);
                actions.add(Row.of(
                        "sidecar",
                        Json.object(
                                "path",
                                sidecar.getFileName().toString(),
                                "sizeInBytes",
                                Disk.size(sidecar),
                                "modificationTime",
                                time)));
            }
        } else {
            actions.addAll(files);
        }
        switch (layout) {
            case CLASSIC -> writeParquet(file(version, "checkpoint.parquet"), actions, fileSchema, TABLE_ACTIONS);
            case MULTI_PART -> {
                for (int part = 0; part < PARTS; part++) {
                    String name = String.format(Locale.ROOT, "checkpoint.%010d.%010d.parquet", part + 1, PARTS);
                    writeParquet(file(version, name), part(actions, part), fileSchema, TABLE_ACTIONS);
                }
            }
            case V2_JSON ->
                Disk.publishLines(
                        file(version, "checkpoint." + UUID.randomUUID() + ".json"),
                        actions.stream()
                                .map(action -> Json.text(action.values()))
                                .toList(),
                        time);
            case V2_PARQUET ->
                writeParquet(
                        file(version, "checkpoint." + UUID.randomUUID() + ".parquet"),
                        actions,
                        fileSchema,
                        TABLE_ACTIONS,
                        V2_ACTIONS);
        }
        Map<String, Object> hint = Json.object(
                "version",
                version,
                "size",
                actions.size() + (v2 ? files.size() : 0),
                "parts",
                layout == Checkpoint.MULTI_PART ? PARTS : null);
        Disk.publishLines(folder.resolve("_last_checkpoint"), List.of(Json.text(hint)), time);
        newestCheckpoint = version;
    }

    /** Deletes every commit, checksum and checkpoint below the newest checkpoint, oldest first. */
    void clean() {
        for (Path file : Disk.list(folder)) {
            String name = file.getFileName().toString();
            if (Character.isDigit(name.charAt(0)) && Long.parseLong(name.substring(0, 20)) < newestCheckpoint) {
                Disk.delete(file);
            }
        }
        earliestVersion = newestCheckpoint;
    }

    private static List<Row> fileActions(Version.State state, boolean parsedStats) {
        List<Row> actions = new ArrayList<>();
        for (AddFile file : state.files().values()) {
            Map<String, Object> add = file.add(false);
            if (parsedStats && file.stats() != null) {
                add.put("stats_parsed", file.stats().parsed(state.metadata().dataSchema()));
            }
            actions.add(Row.of("add", add));
        }
        state.tombstones().values().forEach(remove -> actions.add(Row.of("remove", remove)));
        return actions;
    }

    private static Struct withParsedStats(Metadata metadata) {
        return Schemas.editField(
                FILE_ACTIONS,
                "add.stats",
                stats -> new Field("stats_parsed", Stats.parsedType(metadata.dataSchema()), true));
    }

    private static List<Row> part(List<Row> actions, int part) {
        return actions.subList(actions.size() * part / PARTS, actions.size() * (part + 1) / PARTS);
    }

    private static void writeParquet(Path file, List<Row> actions, Struct... columns) {
        Struct all = new Struct(Arrays.stream(columns)
                .flatMap(struct -> struct.fields().stream())
                .toList());
        MessageType schema = new ParquetSchemas(WriteOptions.Timestamps.INT96).message(all);
        Disk.publish(file, hidden -> ParquetFiles.write(hidden, schema, Map.of(), actions, Integer.MAX_VALUE));
    }

    private Path file(long version, String suffix) {
        return folder.resolve(String.format(Locale.ROOT, "%020d.%s", version, suffix));
    }
}
