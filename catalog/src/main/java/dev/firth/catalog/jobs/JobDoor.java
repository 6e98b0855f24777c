package dev.firth.catalog.jobs;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.CatalogNames;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.access.Vault;
import dev.firth.catalog.store.Store;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Secret;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** How jobs reach the store, its secrets and the catalog's tables. */
final class JobDoor {
    private static final Pattern MASKED = Pattern.compile("\\*{4}|(ENV|FILE)\\('.*'\\)");

    private final Catalog catalog;
    private final Store store;
    private final Vault vault;

    /** Work on the store. */
    interface Work<T> {
        T run(JobEntries entries) throws SQLException;
    }

    JobDoor(Catalog catalog, Store store, Vault vault) {
        this.catalog = catalog;
        this.store = store;
        this.vault = vault;
    }

    Catalog catalog() {
        return catalog;
    }

    /** See {@link Store#read}. */
    <T> T read(Work<T> work) {
        return store.read(entries -> work.run(new JobEntries(entries, store.isShared())));
    }

    /** As {@link JobEntries#readable}, of all there is and mostly from memory. Empty for an administrator. */
    Set<String> allReadable(Principal principal) {
        return catalog.overview().readable(principal);
    }

    /** See {@link Store#write}. */
    <T> T write(Work<T> work) {
        return store.write(entries -> work.run(new JobEntries(entries, store.isShared())));
    }

    /** The stored form of a secret, which is given as a text, {@code {"env": NAME}} or {@code {"file": PATH}}. */
    String keep(String field, Object given) {
        if (given instanceof String text && MASKED.matcher(text).matches()) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    field + " is a secret as replies show it, and there is none to keep",
                    "Give it anew");
        } else if (given instanceof String text) {
            return vault.seal(text);
        }
        String stored = null;
        if (given instanceof Map<?, ?> map && map.size() == 1) {
            if (map.get("env") instanceof String name) {
                stored = Vault.reference(true, name);
            } else if (map.get("file") instanceof String path) {
                stored = Vault.reference(false, path);
            }
        }
        if (stored == null) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    field + " is no secret",
                    "Give a text, the name of a variable as env, or an absolute path as file");
        }
        return stored;
    }

    /** {@code owner} starts the message where it cannot be had. */
    Secret reveal(String stored, String owner) {
        return vault.reveal(stored, owner);
    }

    /** Loads a table as a reader would, and returns a text that each commit to its rows or its schema changes. */
    String mark(Principal reader, String table) {

        TableMetadata metadata;
        try {
            metadata = new CatalogNames(catalog, reader, "local").state(table);
        } catch (RuntimeException e) {
            throw FirthException.of(e);
        }
        Snapshot current = metadata.currentSnapshot();
        return metadata.uuid() + " " + metadata.currentSchemaId() + " " + (current == null ? "" : current.snapshotId());
    }
}
