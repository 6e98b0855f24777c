package dev.firth.rows.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.iceberg.MetadataFolder;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/** A table that no catalog holds: the highest {@code metadata/vN.metadata.json} is its state. */
final class PathPointer implements TablePointer {
    private final ObjectStore store;
    private final Location root;
    private final MetadataFolder folder;
    private boolean trustsStore;

    PathPointer(ObjectStore store, Location root) {
        this.store = store;
        this.root = root;
        this.folder = new MetadataFolder(store, root);
        this.trustsStore = root.isLocal();
    }

    @Override
    public String name() {
        return root.toString();
    }

    @Override
    public @Nullable TableMetadata load() {
        TableRoot.Newest newest = TableRoot.newest(store, root);
        if (newest == null) {
            requireVacant();
            return null;
        } else if (!newest.certain()) {
            throw LoadErrors.heldByCatalog(root, newest.file());
        }
        TableMetadata table = TableRoot.parse(newest.file(), store.read(newest.file()));
        if (table.properties().containsKey(MirrorKeys.DELTA_LOCATION)) {
            throw LoadErrors.mirror(name(), table.property(MirrorKeys.DELTA_LOCATION, ""));
        } else if (newest.file().name().contains(".gz") || compressesMetadata(table)) {
            throw LoadErrors.compressedMetadata(root);
        } else if (MetadataFolder.versionOf(newest.file().name()) < 0) {
            throw LoadErrors.heldByCatalog(root, newest.file());
        } else if (!Location.parse(table.location()).real().equals(root.real())) {
            throw LoadErrors.moved(root, table.location());
        }
        return table;
    }

    @Override
    public ObjectStore files() {
        return store;
    }

    @Override
    public TableMetadata stage(TableMetadata draft) {
        return draft.updateLocation(root.toString());
    }

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata next) {
        if (compressesMetadata(next)) {
            throw LoadErrors.compressedMetadata(root);
        } else if (!trustsStore) {
            folder.requireConditionalPut(folder.location().resolve(".probe-" + UUID.randomUUID()));
            trustsStore = true;
        }
        long version = base == null ? 1 : versionOf(base.metadataFileLocation()) + 1;
        MetadataFolder.Outcome outcome =
                folder.publish(version, TableMetadataParser.toJson(next).getBytes(UTF_8));
        if (outcome == MetadataFolder.Outcome.LOST) {
            throw new CommitFailedException("Another writer made version %d of %s", version, root);
        } else if (outcome == MetadataFolder.Outcome.OVERTAKEN) {
            throw LoadErrors.inDoubt(name(), null);
        } else if (base != null
                && next.propertyAsBoolean(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, false)) {
            dropOldVersions(base, next);
        }
    }

    /** The log is in ascending order, which is the one that {@link MetadataFolder} needs. */
    private void dropOldVersions(TableMetadata base, TableMetadata next) {
        try {
            for (TableMetadata.MetadataLogEntry old : base.previousFiles()) {
                if (!next.previousFiles().contains(old) && versionOf(old.file()) > 0) {
                    store.delete(folder.file(versionOf(old.file())));
                }
            }
        } catch (FirthException e) {
            // The commit stands, and an old version does no harm.
        }
    }

    /** A table would hide the files that are there. What a killed first load left is no obstacle. */
    private void requireVacant() {
        boolean taken = store.stat(root) != null
                || Stream.concat(
                                store.list(root, "").stream()
                                        .map(file -> file.location().name()),
                                store.listFolders(root).stream())
                        .anyMatch(name -> !name.matches("(?s)data|metadata|[._].*"));
        if (taken) {
            throw LoadErrors.occupied(root);
        }
    }

    /** Other writers would then call the next version {@code vN.gz.metadata.json}, and no put would stop a race. */
    private static boolean compressesMetadata(TableMetadata table) {
        return !table.property(TableProperties.METADATA_COMPRESSION, "none").equalsIgnoreCase("none");
    }

    private static long versionOf(String file) {
        return MetadataFolder.versionOf(file.substring(file.lastIndexOf('/') + 1));
    }
}
