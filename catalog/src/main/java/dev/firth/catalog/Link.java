package dev.firth.catalog;

import dev.firth.catalog.access.StoredSettings;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.States;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.links.RemoteTable;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Lease;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import dev.firth.storage.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The way to the tables of another catalog. Their files are reached only inside the volume, or with credentials that
 * the catalog vends.
 */
record Link(
        Entry integration, RemoteCatalog remote, @Nullable Volume volume, MetadataCache cache) {
    static final String VENDS = StoredSettings.PLAIN + "vended-credentials";

    /**
     * A table as the catalog has just given it.
     *
     * @param expires when the first of its vended credentials does
     */
    record Seen(
            TableMetadata metadata,
            @Nullable String tag,
            Reach reach,
            @Nullable Instant expires) {
        Map<String, String> state() {
            Map<String, String> state = new TreeMap<>();
            state.put(States.METADATA, metadata.metadataFileLocation());
            state.compute(States.TAG, (key, absent) -> tag);
            if (metadata.properties().containsKey(MirrorKeys.DELTA_LOCATION)) {
                state.put(States.IS_MIRROR, "true");
            }
            return state;
        }
    }

    boolean vends() {
        return integration.is(VENDS);
    }

    /** The volume's, or a store that refuses everything. */
    Reach reach() {
        return volume == null ? new Reach(noFiles(), List.of()) : new Reach(volume.files(), null);
    }

    Seen see(RemoteTable.Iceberg table) {
        // A catalog that vends also sends the metadata, so reading it needs no credentials.
        TableMetadata metadata = table.read(reach().files());
        Instant expires = table.credentials().stream()
                .map(RemoteTable.Vended::expires)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
        return new Seen(metadata, table.tag(), reach(table, metadata), expires);
    }

    /** Refuses a table outside the volume. Where there is none, only the metadata that the catalog sends is served. */
    Seen requireInside(Seen seen) {
        if (volume != null) {
            Location file = Location.parse(seen.metadata.metadataFileLocation());
            TableFolders.of(seen.metadata, file).forEach(seen.reach.files()::requireReachable);
        }
        return seen;
    }

    /** The folder of a Delta table that the catalog names, which must lie in the volume. */
    Location delta(RemoteTable.Delta table) {
        Location location = Location.parse(table.location());
        reach().files().requireReachable(location);
        return location;
    }

    private Reach reach(RemoteTable.Iceberg table, TableMetadata metadata) {
        if (table.credentials().isEmpty()) {
            return reach();
        }
        Map<Location, ObjectStore> mounts = new HashMap<>();
        if (volume != null) {
            mounts.put(volume.root(), volume.files());
        }
        Map<Location, RemoteTable.Vended> byFolder = new LinkedHashMap<>();
        table.credentials().forEach(vended -> byFolder.put(vended.prefix(), vended));
        String file = table.metadataLocation();
        for (Location folder : TableFolders.of(metadata, file == null ? null : Location.parse(file))) {
            // A prefix is the start of a text, and need not end where a folder's name does. A lone one serves all.
            table.credentials().stream()
                    .filter(vended -> vended.prefix().scheme() == folder.scheme())
                    .filter(vended -> table.credentials().size() == 1
                            || folder.toString()
                                    .startsWith(vended.prefix().toString().replaceFirst("/$", "")))
                    .max(Comparator.comparingInt(
                            vended -> vended.prefix().toString().length()))
                    .ifPresent(vended -> byFolder.putIfAbsent(folder, vended));
        }
        String origin = "what " + Remotes.origin(integration) + " vends";
        byFolder.forEach(
                (folder, vended) -> mounts.put(folder, Storage.openRoot(folder, vended.settings(), origin, Map.of())));
        List<Lease> lent = new ArrayList<>();
        for (RemoteTable.Vended vended : table.credentials()) {
            if (vended.prefix().scheme() == Location.Scheme.S3 && vended.expires() != null) {
                Map<String, Secret> config = new TreeMap<>(vended.settings());
                config.put(
                        "s3.session-token-expires-at-ms",
                        new Secret(Long.toString(vended.expires().toEpochMilli())));
                config.compute(
                        "client.region", (key, absent) -> vended.settings().get("s3.region"));
                lent.add(new Lease(
                        List.of(vended.prefix().toString().replaceFirst("/$", "")), config, vended.expires()));
            }
        }
        return new Reach(Storage.mount(mounts), lent);
    }

    private ObjectStore noFiles() {
        return Storage.refusing(new FirthException(
                ErrorCode.OUTSIDE_ROOT,
                "Firth may read no file of " + Remotes.origin(integration) + ", since the link names no volume",
                "Give it an EXTERNAL_VOLUME, or the integration ACCESS_DELEGATION_MODE = VENDED_CREDENTIALS"));
    }
}
