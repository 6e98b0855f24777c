package dev.firth.links;

import dev.firth.formats.iceberg.MetadataFolder;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/**
 * A mirror under a name in another catalog. The catalog is only ever told where the mirror's own metadata file is: it
 * is never asked to commit, which would write a file, nor to purge.
 *
 * <p>The file to publish is always the mirror's newest, looked up after the catalog was read and again after it was
 * written. So publishers that race end at the same file, even where the catalog has no conditional write.
 */
public final class Publication {
    /** The end of the name that the old entry has while a catalog that cannot overwrite takes the new one. */
    static final String ASIDE = "__firth_old";

    private static final int ATTEMPTS = 12;

    private final Remote remote;
    private final TableIdentifier name;
    private final TableIdentifier aside;
    private final ObjectStore store;
    private final MetadataFolder folder;
    private boolean untidy;
    private boolean changed;
    private int unseen;

    /** @param table null if the catalog cannot load it, because the mirror has deleted that file */
    private record Held(String file, RemoteTable.@Nullable Iceberg table) {}

    private Publication(Remote remote, TableIdentifier name, ObjectStore store, Location root) {
        this.remote = remote;
        this.name = name;
        this.aside = TableIdentifier.of(name.namespace(), name.name() + ASIDE);
        this.store = store;
        this.folder = new MetadataFolder(store, root);
    }

    /**
     * Points the name at the mirror's newest metadata, and makes the namespace if need be. It is safe to repeat after
     * any failure, all of which are {@link FirthException}s: {@code ALREADY_EXISTS} if the name is another table's.
     *
     * @param metadata any of the mirror's metadata files, such as the one that a sync reported
     * @return whether the catalog was changed
     */
    public static boolean publish(Remote remote, TableIdentifier name, ObjectStore store, Location metadata) {
        Publication publication =
                new Publication(remote, name, store, metadata.parent().parent());
        publication.converge();
        publication.tidy();
        return publication.changed;
    }

    private void converge() {
        FirthException unknown = null;
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            try {
                if (step()) {
                    return;
                }
            } catch (CommitFailedException
                    | AlreadyExistsException
                    | NoSuchTableException
                    | NoSuchNamespaceException raced) {
                pause(attempt);
            } catch (FirthException e) {
                // One more look tells how a lost write ended. If that fails too, the doubt is the news.
                if (unknown != null && e.code().retryable()) {
                    throw unknown;
                } else if (e.code() != ErrorCode.PUBLISH_UNKNOWN) {
                    throw e;
                }
                unknown = e;
                changed = true;
            }
        }
        throw PublishErrors.contended(name);
    }

    /** Returns whether the catalog is known to have the newest file. */
    private boolean step() {
        Held held = look(name);
        Location newest = newest();
        if (held == null) {
            register(newest);
        } else if (isCurrent(held, newest)) {
            return true;
        } else if (!remote.repoint(name, held.file, newest.toString(), store)) {
            replace(held);
        }
        changed = true;
        return newest.equals(newest());
    }

    private void register(Location file) {
        untidy = true;
        try {
            remote.register(name, file.toString(), store);
        } catch (NoSuchNamespaceException e) {
            createNamespace();
            remote.register(name, file.toString(), store);
        } catch (AlreadyExistsException e) {
            // A name that is taken, time after time, and never loads is a view's or a table's of another format.
            if (++unseen == 5) {
                throw PublishErrors.taken(name);
            }
            throw e;
        }
    }

    private void createNamespace() {
        String[] levels = name.namespace().levels();
        for (int depth = 1; depth <= levels.length; depth++) {
            Namespace namespace = Namespace.of(Arrays.copyOf(levels, depth));
            try {
                remote.properties(namespace);
            } catch (NoSuchNamespaceException missing) {
                remote.createNamespace(namespace, Map.of());
            }
        }
    }

    /**
     * For a catalog that cannot overwrite. The old entry is renamed rather than dropped, so that it can be checked once
     * nobody else can change it, and put back if the new one is refused. The name is free for two requests.
     */
    private void replace(Held held) {
        if (held.table == null || !moveAside()) {
            remote.drop(name, false, store);
            register(newest());
            return;
        }
        try {
            Held taken = look(aside);
            if (taken != null && !taken.file.equals(held.file)) {
                throw new CommitFailedException("The table %s has changed", name);
            }
            remote.register(name, newest().toString(), store);
        } catch (RuntimeException e) {
            try {
                remote.rename(aside, name);
            } catch (RuntimeException again) {
                e.addSuppressed(again);
            }
            throw e;
        }
    }

    /** Returns false if the catalog cannot rename. */
    private boolean moveAside() {
        untidy = true;
        try {
            remote.rename(name, aside);
            return true;
        } catch (AlreadyExistsException e) {
            dropAside();
            throw e;
        } catch (FirthException e) {
            if (e.code() != ErrorCode.UNSUPPORTED_FEATURE) {
                throw e;
            }
            return false;
        }
    }

    private void dropAside() {
        Held left = look(aside);
        if (left != null) {
            if (!isMirrorFile(left.file)) {
                requireOwn(aside, left, read(newest()));
            }
            remote.drop(aside, false, store);
        }
    }

    private void tidy() {
        try {
            if (untidy) {
                dropAside();
            }
        } catch (FirthException | NoSuchTableException e) {
            // The mirror is published. The next replacement meets what is left, and drops it or says why not.
        }
    }

    private @Nullable Held look(TableIdentifier table) {
        RemoteTable found;
        try {
            found = remote.load(table, null);
        } catch (FirthException e) {
            // A REST catalog that reads the file on each load can only say which one it misses.
            String place = folder.location().toString().replaceFirst("^file://", "");
            Matcher missed = Pattern.compile("(?<![\\w./-])(?:file:/{0,2})?" + Pattern.quote(place + "/v")
                            + "(\\d{1,18})\\.metadata\\.json")
                    .matcher(e.getMessage());
            if (missed.find() && !folder.exists(Long.parseLong(missed.group(1)))) {
                return new Held(missed.group(), null);
            }
            throw e;
        }
        if (found == null) {
            return null;
        } else if (found instanceof RemoteTable.Iceberg iceberg) {
            unseen = 0;
            return new Held(Objects.requireNonNull(iceberg.metadataLocation()), iceberg);
        }
        throw PublishErrors.taken(table);
    }

    /** Refuses an entry that must not be replaced. */
    private boolean isCurrent(Held held, Location newest) {
        RemoteTable.Iceberg table = held.table;
        if (isMirrorFile(held.file)) {
            // A mirror that was deleted and made again uses the same names, and a catalog may hold the old content.
            return Location.parse(held.file).equals(newest)
                    && table != null
                    && (table.metadata() == null || isSame(table.read(store), read(newest)));
        }
        TableMetadata mirror = read(newest);
        return isSame(requireOwn(name, held, mirror), mirror);
    }

    /** For an entry whose file is not the mirror's: a catalog's copy of one, an engine's commit, or another mirror's. */
    private TableMetadata requireOwn(TableIdentifier table, Held held, TableMetadata mirror) {
        TableMetadata theirs;
        try {
            theirs = Objects.requireNonNull(held.table).read(store);
        } catch (FirthException e) {
            throw e.code().retryable() ? e : PublishErrors.taken(table);
        }
        String source = mirror.property(MirrorKeys.DELTA_LOCATION, "");
        if (!mirror.uuid().equals(theirs.uuid()) && !source.equals(theirs.property(MirrorKeys.DELTA_LOCATION, null))) {
            throw PublishErrors.taken(table);
        }
        for (Snapshot snapshot : theirs.snapshots()) {
            if (snapshot.summary() == null || !snapshot.summary().containsKey(MirrorKeys.DELTA_VERSION)) {
                throw PublishErrors.writtenTo(table);
            }
        }
        if (!theirs.location().equals(mirror.location()) && deltaVersion(theirs) > deltaVersion(mirror)) {
            throw PublishErrors.ahead(table, theirs.location());
        }
        return theirs;
    }

    private boolean isMirrorFile(String file) {
        try {
            Location location = Location.parse(file);
            return MetadataFolder.versionOf(location.name()) > 0
                    && location.parent().equals(folder.location());
        } catch (FirthException notOurs) {
            return false;
        }
    }

    private Location newest() {
        long version = folder.head().version();
        if (version == 0) {
            throw PublishErrors.noMirror(folder.location());
        }
        return folder.file(version);
    }

    private TableMetadata read(Location file) {
        TableMetadata mirror = new RemoteTable.Iceberg(file.toString(), null, null, List.of()).read(store);
        if (!mirror.properties().containsKey(MirrorKeys.DELTA_LOCATION)) {
            throw PublishErrors.noMirror(folder.location());
        }
        return mirror;
    }

    private static boolean isSame(TableMetadata one, TableMetadata other) {
        return other.uuid().equals(one.uuid())
                && one.location().equals(other.location())
                && Objects.equals(one.refs(), other.refs())
                && one.schema().sameSchema(other.schema())
                && deltaVersion(one) == deltaVersion(other);
    }

    private static long deltaVersion(TableMetadata table) {
        String version = table.property(MirrorKeys.DELTA_VERSION, "");
        return version.matches("[0-9]{1,18}") ? Long.parseLong(version) : -1;
    }

    private static void pause(int attempt) {
        try {
            Thread.sleep(ThreadLocalRandom.current().nextLong(25L * attempt));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FirthException(ErrorCode.INTERRUPTED, "Publishing was interrupted", "Run it again");
        }
    }
}
