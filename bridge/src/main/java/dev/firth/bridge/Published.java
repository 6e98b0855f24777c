package dev.firth.bridge;

import dev.firth.formats.Json;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.iceberg.IcebergErrors;
import dev.firth.formats.iceberg.ManifestList;
import dev.firth.formats.iceberg.MetadataFolder;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.formats.iceberg.Snapshot;
import dev.firth.formats.iceberg.TableMetadataFile;
import dev.firth.formats.iceberg.TreeMirror;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * A mirror as one metadata file holds it. All its progress is in the table properties, so it is published with the
 * snapshots or not at all. {@code docs/mirror-format.md} describes the properties.
 *
 * @param table the Delta table at the mirrored version
 * @param fingerprint of that version's commit, unless the log had been cleaned of it
 * @param sweptMillis when files that are no longer needed were last looked for
 */
record Published(
        TableMetadataFile metadata,
        Settings settings,
        TableState table,
        @Nullable String fingerprint,
        List<FileIndex.Run> indexRuns,
        int nextTag,
        boolean inDoubt,
        List<Location> outsideFolders,
        long sweptMillis) {
    static final String TRANSLATOR_VERSION = "firth.translator-version";

    /** Raised when mirrors change so that older code would misread them. */
    private static final String CURRENT_TRANSLATOR = "1";

    private static final String DELTA_TABLE_ID = "firth.delta-table-id";
    private static final String DELTA_STATE = "firth.delta-state";
    private static final String FINGERPRINT = "firth.delta-fingerprint";
    private static final String SNAPSHOT_ID = "firth.snapshot-id";
    private static final String INDEX = "firth.index";
    private static final String NEXT_TAG = "firth.index-next-tag";
    /** In a tree: the table's location as the index's keys have it. */
    private static final String INDEXED_AT = "firth.index-location";

    private static final String IN_DOUBT = "firth.footers-in-doubt";
    private static final String SWEPT = "firth.swept-ms";

    /**
     * Loads a version. A damaged one is an error unless the mirror is being rebuilt: then the newest that still shows
     * the mirror's settings stands in for it, and null if none does. Someone else's table is never replaced.
     */
    static @Nullable Published load(ObjectStore store, Location root, long version, boolean rebuilding) {
        MetadataFolder folder = new MetadataFolder(store, root);
        MirrorFiles files = new MirrorFiles(store, root, version);
        for (long tried = version; tried == version || (tried > 0 && folder.exists(tried)); tried--) {
            try {
                return parse(folder.file(tried), files.read(folder.file(tried)), rebuilding);
            } catch (FirthException e) {
                if (e.code() != ErrorCode.MIRROR_DAMAGED) {
                    throw e;
                } else if (tried == version
                        && store.list(folder.location(), "").stream()
                                .noneMatch(object ->
                                        MirrorFiles.versionOf(object.location().name()) >= 0)) {
                    throw BridgeErrors.notAMirror(root);
                } else if (!rebuilding) {
                    throw e;
                }
            }
        }
        return null;
    }

    static Published parse(Location file, byte[] json) {
        return parse(file, json, false);
    }

    private static Published parse(Location file, byte[] json, boolean evenIfAltered) {
        Location root = file.parent().parent();
        TableMetadataFile metadata = TableMetadataFile.parse(file, json);
        Map<String, String> properties = metadata.properties();
        String translator = properties.get(TRANSLATOR_VERSION);
        if (translator == null) {
            throw BridgeErrors.notAMirror(root);
        } else if (!translator.equals(CURRENT_TRANSLATOR)) {
            throw BridgeErrors.newerMirror(root, translator);
        } else if (!evenIfAltered
                && (!Long.toString(metadata.current().id()).equals(properties.get(SNAPSHOT_ID))
                        || metadata.current().schemaId() != newestSchema(metadata))) {
            throw BridgeErrors.foreignCommit(file);
        }
        try {
            List<FileIndex.Run> runs = new ArrayList<>();
            for (String run : required(properties, INDEX).split(",", -1)) {
                int colon = run.indexOf(':');
                if (colon > 0) {
                    runs.add(new FileIndex.Run(run.substring(0, colon), Integer.parseInt(run.substring(colon + 1))));
                }
            }
            return new Published(
                    metadata,
                    Settings.parse(properties),
                    TableState.parse(
                            Location.parse(required(properties, MirrorKeys.DELTA_LOCATION)),
                            metadata.current().sequence(),
                            required(properties, DELTA_STATE)),
                    properties.get(FINGERPRINT),
                    runs,
                    Integer.parseInt(required(properties, NEXT_TAG)),
                    Boolean.parseBoolean(properties.get(IN_DOUBT)),
                    OutsideFolders.parse(properties.get(MirrorKeys.OUTSIDE_FOLDERS)),
                    Long.parseLong(required(properties, SWEPT)));
        } catch (IOException | IllegalArgumentException | DateTimeException e) {
            throw IcebergErrors.damaged(file, e);
        }
    }

    /** The properties that record a state. {@code schemas} are those that are published with it. */
    static Map<String, String> properties(
            Attempt attempt, MirrorState state, List<Schema> schemas, @Nullable String fingerprint, long sweptMillis) {
        TableState table = state.layout().state();
        Map<String, String> properties = new TreeMap<>(attempt.settings().toProperties());
        properties.put(TRANSLATOR_VERSION, CURRENT_TRANSLATOR);
        properties.put(MirrorKeys.DELTA_LOCATION, table.table().toString());
        properties.put(DELTA_TABLE_ID, table.tableId());
        properties.put(MirrorKeys.DELTA_VERSION, Long.toString(table.version()));
        properties.put(DELTA_STATE, table.toJson());
        if (fingerprint != null) {
            properties.put(FINGERPRINT, fingerprint);
        }
        properties.put(SNAPSHOT_ID, Long.toString(state.current().id()));
        List<String> runs = new ArrayList<>();
        for (FileIndex.Run run : attempt.index().save(state.files().tags())) {
            runs.add(run.name() + ":" + run.entries());
        }
        properties.put(INDEX, String.join(",", runs));
        properties.put(NEXT_TAG, Integer.toString(attempt.index().nextTag()));
        if (state.layout().isTree()) {
            properties.put(INDEXED_AT, table.table().toString());
        }
        properties.put(IN_DOUBT, Boolean.toString(state.inDoubt()));
        properties.put(SWEPT, Long.toString(sweptMillis));
        List<String> outside = attempt.outside().names();
        if (!outside.isEmpty()) {
            properties.put(MirrorKeys.OUTSIDE_FOLDERS, Json.write(outside));
        }
        properties.put(
                TableProperties.DEFAULT_NAME_MAPPING, state.layout().names().toJson());
        // With this, Iceberg refuses to expire snapshots, remove orphans or purge, any of which would delete Delta's
        // data.
        properties.put(TableProperties.GC_ENABLED, "false");
        MetricsModes.put(properties, state.layout(), schemas);
        properties.putAll(ViewProperties.of(state.layout(), attempt.files().root()));
        return properties;
    }

    /** Whether a mirror's properties are those of a tree table. */
    static boolean isOfTree(Map<String, String> properties, long version) {
        try {
            return TableState.parse(
                            Location.parse(required(properties, MirrorKeys.DELTA_LOCATION)),
                            version,
                            required(properties, DELTA_STATE))
                    .isTree();
        } catch (IOException | IllegalArgumentException e) {
            return false;
        }
    }

    FieldNames names() {
        try {
            return FieldNames.parse(required(metadata.properties(), TableProperties.DEFAULT_NAME_MAPPING));
        } catch (IllegalArgumentException | UncheckedIOException e) {
            throw IcebergErrors.damaged(metadata.location(), e);
        }
    }

    /** Where a tree's relative paths start. Null for any other mirror. */
    @Nullable
    Location base() {
        return TreeMirror.base(metadata.formatVersion(), metadata.properties());
    }

    /** Whether its paths lead elsewhere than to the table and the mirror at these places. */
    boolean hasMoved(Location tableNow, Location rootNow) {
        Location base = base();
        return !metadata.location().equals(rootNow)
                || !table.table().equals(tableNow)
                || (base != null && !base.equals(TreeMirror.base(tableNow, rootNow)));
    }

    /** Whether it is a tree that has moved together with its table since it was published. */
    boolean isRelocated() {
        return base() != null
                && !table.table().toString().equals(metadata.properties().get(INDEXED_AT));
    }

    /** Reads the manifest list or the root, to go on from here. */
    MirrorState load(MirrorFiles files) {
        Snapshot current = metadata.current();
        Layout layout = Evolution.published(table, names(), metadata);
        Location base = base();
        return new MirrorState(
                layout,
                metadata.snapshots(),
                base != null
                        ? TreeList.load(files, base, layout, current)
                        : new Manifests(ManifestList.decode(
                                metadata.formatVersion(), current.manifestList(), files.read(current.manifestList()))),
                metadata.nextRowId(),
                inDoubt);
    }

    private static int newestSchema(TableMetadataFile metadata) {
        return metadata.schemas().get(metadata.schemas().size() - 1).schemaId();
    }

    private static String required(Map<String, String> properties, String key) {
        String value = properties.get(key);
        if (value == null) {
            throw new IllegalArgumentException("The property " + key + " is missing");
        }
        return value;
    }
}
