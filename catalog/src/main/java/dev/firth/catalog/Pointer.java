package dev.firth.catalog;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.access.Vault;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Trail;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/**
 * A native table's or a view's name, with the entry that it had when it was read.
 *
 * @param entry null where the name was free, or taken by something of another kind or that the principal does not see
 * @param volume where its files are or will be; null for the server's own storage
 */
record Pointer(
        Tree tree,
        TableIdentifier name,
        Entry.Kind kind,
        @Nullable Entry entry,
        @Nullable Entry volume) {
    private static final String DIGEST = "metadata-sha256";
    private static final Pattern NUMBERED = Pattern.compile("v?(\\d{1,9})[-.].*");

    /** Refuses a mirror or a link where a table is asked for, since all who read a pointer go on to move it. */
    static Pointer read(Entries entries, Tree tree, TableIdentifier name, Entry.Kind kind) throws SQLException {
        Trail trail = tree.relation(entries, name, kind.type);
        if (trail == null) {
            // Not the tree's own entry of the database, which may be old.
            Entry database =
                    Objects.requireNonNullElse(entries.withId(tree.database().id()), tree.database());
            String inherited = new Tree(database, tree.principal())
                    .nearest(entries, name.namespace())
                    .inherited(Entry.VOLUME);
            return new Pointer(tree, name, kind, null, entries.withId(inherited));
        } else if (trail.last().kind().isFollowed()) {
            throw CatalogErrors.followedIsReadOnly(name, trail.last());
        }
        Rights.require(entries, tree.principal(), trail, Privilege.SELECT);
        return new Pointer(
                tree, name, kind, trail.last(), entries.withId(trail.last().optional(Entry.VOLUME)));
    }

    static String metadataOf(Entry entry) {
        return entry.required(Definition.METADATA);
    }

    /**
     * The text of an entry's metadata file, if it is the one that was committed. The table's writers can replace that
     * file, and it tells which folders they get.
     */
    static byte[] verified(Entry entry, byte[] json) {
        if (!Vault.digest(json).equals(entry.required(DIGEST))) {
            throw new FirthException(
                    ErrorCode.CORRUPT_FILE,
                    "The metadata file " + metadataOf(entry) + " has been changed since it was committed",
                    "Restore it, or have an administrator register the table again, with overwrite");
        }
        return json;
    }

    static String digestOf(Entry entry) {
        return entry.required(DIGEST);
    }

    @Nullable
    String metadata() {
        return entry == null ? null : metadataOf(entry);
    }

    /** One that can only create. */
    Pointer asFree() {
        return new Pointer(tree, name, kind, null, volume);
    }

    /** A name that no other commit has, numbered after the present file. */
    String nextFileName() {
        Matcher present = NUMBERED.matcher(
                entry == null ? "" : Location.parse(metadataOf(entry)).name());
        int number = present.matches() ? Integer.parseInt(present.group(1)) + 1 : 0;
        return String.format(Locale.ROOT, "%05d-%s.metadata.json", number, UUID.randomUUID());
    }

    /** Refuses a principal that may not move it. */
    boolean requireGranted(Entries entries) throws SQLException {
        Principal principal = tree.principal();
        if (LinkRules.isLinked(tree.database())) {
            throw new FirthException(
                    ErrorCode.UNSUPPORTED_FEATURE, "A linked database holds no views", "Make it in another database");
        } else if (entry == null) {
            Trail parent = tree.requireNamespace(entries, name.namespace());
            Rights.require(entries, principal, parent, Privilege.toCreate(kind.type));
        } else if (!principal.administrator()) {
            Set<Privilege> needed = kind == Entry.Kind.VIEW ? Set.of(Privilege.OWNERSHIP) : Privilege.write();
            Rights.require(entries, principal, entries.trail(entry), needed);
        }
        return true;
    }

    /** Fails unless the name is as it was when it was read. */
    void move(Entries entries, String metadata, String digest) throws SQLException {
        if (entry == null) {
            Map<String, String> body = new TreeMap<>(Map.of(Definition.METADATA, metadata, DIGEST, digest));
            if (volume != null) {
                if (entries.withId(volume.id()) == null) {
                    throw new CommitFailedException("Cannot create %s: its volume was just dropped", name);
                }
                body.put(Entry.VOLUME, volume.id());
            }
            tree.addRelation(entries, name, kind, body);
        } else if (!entries.replace(entry.with(Definition.METADATA, metadata).with(DIGEST, digest))) {
            throw tree.occupant(entries, name) == null
                    ? CatalogErrors.missing(kind, name)
                    : new CommitFailedException("Cannot commit to %s: another commit came first", name);
        }
    }
}
