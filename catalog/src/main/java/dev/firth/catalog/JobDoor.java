package dev.firth.catalog;

import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Parser;
import dev.firth.catalog.sql.Statement;
import dev.firth.query.syntax.Token;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Secret;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** All that the package {@code jobs} may use of this one beyond its public API. Only a catalog makes one. */
public final class JobDoor {
    private static final Pattern MASKED = Pattern.compile("\\*{4}|(ENV|FILE)\\('.*'\\)");

    private final Catalog catalog;

    /** Work on the store. */
    public interface Work<T> {
        T run(JobEntries entries) throws SQLException;
    }

    JobDoor(Catalog catalog) {
        this.catalog = catalog;
    }

    public Catalog catalog() {
        return catalog;
    }

    /** See {@link Store#read}. */
    public <T> T read(Work<T> work) {
        return catalog.store().read(entries -> work.run(new JobEntries(entries, isShared())));
    }

    /** As {@link JobEntries#readable}, of all there is and mostly from memory. Empty for an administrator. */
    public Set<String> allReadable(Principal principal) {
        return catalog.overview().readable(principal);
    }

    /** See {@link Store#write}. */
    public <T> T write(Work<T> work) {
        return catalog.store().write(entries -> work.run(new JobEntries(entries, isShared())));
    }

    /** The stored form of a secret, which is given as a text, {@code {"env": NAME}} or {@code {"file": PATH}}. */
    public String keep(String field, Object given) {
        if (given instanceof String text && MASKED.matcher(text).matches()) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    field + " is a secret as replies show it, and there is none to keep",
                    "Give it anew");
        } else if (given instanceof String text) {
            return catalog.vault().seal(text);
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
    public Secret reveal(String stored, String owner) {
        return catalog.vault().reveal(stored, owner);
    }

    /** What may be shown of a stored secret. */
    public static String shown(String stored) {
        return Vault.shown(stored);
    }

    public static String digest(String text) {
        return Vault.digest(text);
    }

    /** Loads a table as a reader would, and returns a text that each commit to its rows or its schema changes. */
    public String mark(Principal reader, String table) {
        Statement.Target target = table(table);
        TableMetadata metadata;
        try {
            metadata = new QueryScope(catalog, new Resolver(reader, SqlSession.Place.START), target.at())
                    .table(target.name())
                    .state();
        } catch (RuntimeException e) {
            throw FirthException.of(e);
        }
        Snapshot current = metadata.currentSnapshot();
        return metadata.uuid() + " " + metadata.currentSchemaId() + " " + (current == null ? "" : current.snapshotId());
    }

    static Statement.Target table(String name) {
        return Parser.target(ObjectType.TABLE, name, new Token(Token.Kind.STRING, name, 1, 1));
    }

    private boolean isShared() {
        return catalog.store().isShared();
    }
}
