package dev.firth.testkit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Gathers one commit's changes, and works out its actions and its true operation. */
final class Transaction {
    final long version;
    final long time;
    Metadata metadata;
    Protocol protocol;

    private final Version.State base;
    private final boolean dataChange;
    private final Map<String, AddFile> added = new LinkedHashMap<>();
    private final List<AddFile> removed = new ArrayList<>();
    private final List<Map<String, Object>> changeFiles = new ArrayList<>();
    private long rowIdWatermark;

    Transaction(Version.State base, long version, long time, boolean dataChange) {
        this.base = base;
        this.version = version;
        this.time = time;
        this.dataChange = dataChange;
        this.metadata = base.metadata();
        this.protocol = base.protocol();
        this.rowIdWatermark = base.rowIdWatermark();
    }

    /** The files that were live before this commit. */
    Collection<AddFile> files() {
        return base.files().values();
    }

    void add(AddFile file) {
        AddFile tracked = file;
        if (metadata.enabled(Metadata.ROW_TRACKING) && file.lineage() == null) {
            tracked = file.withLineage(new AddFile.Lineage(rowIdWatermark + 1, version));
            rowIdWatermark += file.rows().size();
        }
        added.put(file.path(), tracked);
    }

    void addChangeFile(Map<String, Object> action) {
        changeFiles.add(action);
    }

    void remove(AddFile file) {
        removed.add(file);
    }

    /** Sets a property, with what Spark does besides when it turns a feature on. */
    void setProperty(String name, String value) {
        Metadata before = metadata;
        metadata = metadata.withProperty(name, value);
        if (before.mapped() && !metadata.mapped()) {
            throw new IllegalArgumentException("Column mapping cannot be turned off by a property alone");
        } else if (!before.mapped() && metadata.mapped()) {
            metadata = metadata.assignIds(field -> version == 0 ? "col-" + UUID.randomUUID() : field.name());
        } else if (metadata.enabled(Metadata.ROW_TRACKING)
                && !metadata.properties().containsKey(Metadata.ROW_ID_COLUMN)) {
            metadata = metadata.withProperty(Metadata.ROW_ID_COLUMN, "_row-id-col-" + UUID.randomUUID())
                    .withProperty(Metadata.ROW_VERSION_COLUMN, "_row-commit-version-col-" + UUID.randomUUID());
        } else if (version > 0
                && !before.enabled(Metadata.COMMIT_TIMESTAMPS)
                && metadata.enabled(Metadata.COMMIT_TIMESTAMPS)) {
            metadata = metadata.withProperty("delta.inCommitTimestampEnablementVersion", Long.toString(version))
                    .withProperty("delta.inCommitTimestampEnablementTimestamp", Long.toString(time));
        }
        if (metadata.enabled(Metadata.ROW_TRACKING)) {
            files().stream().filter(file -> file.lineage() == null).forEach(this::add);
        }
    }

    Version.State result() {
        Map<String, AddFile> files = new LinkedHashMap<>(base.files());
        Map<String, Map<String, Object>> tombstones = new LinkedHashMap<>(base.tombstones());
        for (AddFile file : removed) {
            files.remove(file.path());
            tombstones.put(file.key(), file.remove(false, time));
        }
        files.putAll(added);
        added.values().forEach(file -> tombstones.remove(file.key()));
        return new Version.State(protocol.supporting(metadata), metadata, files, tombstones, rowIdWatermark);
    }

    List<String> lines(String command, Version.State result) {
        List<Object> actions = new ArrayList<>();
        // Delta does not travel by commitInfo.timestamp, so it is off by a little to catch a reader that does.
        actions.add(Map.of(
                "commitInfo",
                Json.object(
                        "inCommitTimestamp",
                        metadata.enabled(Metadata.COMMIT_TIMESTAMPS) ? time : null,
                        "timestamp",
                        time - 137,
                        "operation",
                        command,
                        "operationParameters",
                        Map.of(),
                        "isBlindAppend",
                        operation() == Operation.APPEND,
                        "operationMetrics",
                        Map.of(),
                        "engineInfo",
                        "firth-testkit",
                        "txnId",
                        UUID.randomUUID().toString())));
        if (version == 0 || !metadata.equals(base.metadata())) {
            actions.add(Map.of("metaData", metadata.action()));
        }
        if (version == 0 || !result.protocol().equals(base.protocol())) {
            actions.add(Map.of("protocol", result.protocol().action()));
        }
        // The protocol sets no order for a file's remove and add, so versions take turns.
        int start = actions.size();
        removed.forEach(file -> actions.add(Map.of("remove", file.remove(dataChange, time))));
        actions.addAll(
                version % 2 == 0 ? start : actions.size(),
                added.values().stream()
                        .map(file -> Map.of("add", file.add(dataChange)))
                        .toList());
        changeFiles.forEach(file -> actions.add(Map.of("cdc", file)));
        if (rowIdWatermark != base.rowIdWatermark()) {
            result.domains().forEach(domain -> actions.add(Map.of("domainMetadata", domain)));
        }
        return actions.stream().map(Json::text).toList();
    }

    Operation operation() {
        if (added.isEmpty() && removed.isEmpty()) {
            return Operation.NONE;
        } else if (!dataChange) {
            return Operation.REPLACE;
        } else if (removed.isEmpty()
                && Collections.disjoint(added.keySet(), base.files().keySet())) {
            return Operation.APPEND;
        }
        return added.values().stream().allMatch(this::growsVector) ? Operation.DELETE : Operation.OVERWRITE;
    }

    private boolean growsVector(AddFile file) {
        AddFile before = base.files().get(file.path());
        return before != null
                && file.deleted().size() > before.deleted().size()
                && file.deleted().containsAll(before.deleted());
    }
}
