package dev.firth.catalog;

import dev.firth.bridge.TreeView;
import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Trail;
import dev.firth.query.Name;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;

/**
 * A mirror to which someone wants to commit, which only a tree table's allows. The store has no part in such a commit:
 * the put of the Delta commit decides, and the mirror then follows as it follows any other.
 */
record TreeTable(Catalog catalog, Tree tree, Trail trail, Definition definition) {
    /** Null unless the name is a mirror's, in a database that is not linked. */
    static @Nullable TreeTable find(Catalog catalog, Tree tree, TableIdentifier name) {
        return catalog.store().find(entries -> {
            Trail trail = tree.relation(entries, name, ObjectType.TABLE);
            return trail == null || trail.last().kind() != Entry.Kind.MIRROR || LinkRules.isLinked(tree.database())
                    ? null
                    : new TreeTable(catalog, tree, trail, Definition.read(entries, trail.last()));
        });
    }

    /** Why a mirror of this definition takes no commits whatever its table is, with the way out. Null if it may. */
    static @Nullable String obstacle(Definition mirror) {
        Entry volume = mirror.volume();
        if (mirror.isRemote()) {
            return "another catalog holds it. Write to it there, or link its folder";
        } else if (mirror.table().optional(Definition.MIRRORS) != null) {
            return "its lake is served with --to, and so is only read. Link it through a volume that allows writes";
        } else if (volume != null && !volume.is(Volume.WRITABLE)) {
            return "its volume allows no writes. Run ALTER EXTERNAL VOLUME " + Name.of(volume.name())
                    + " SET ALLOW_WRITES = TRUE";
        } else if (!mirror.isEnabled()) {
            return "its catalog integration is disabled. Enable it";
        }
        return mirror.standsStill() ? "it stands still at one version. Give it REFRESH_ON_LOAD = TRUE" : null;
    }

    /**
     * Returns the view with the change.
     *
     * @param alone whether it is the only change of its transaction
     */
    TableMetadata commit(Database.Change change, boolean alone) {
        require(Set.of(Privilege.SELECT));
        for (int attempt = 1; attempt <= Commits.ATTEMPTS; attempt++) {
            LoadedTable view = obstacle(definition) == null
                    ? followed().refresh(Refreshes.Trigger.LOAD)
                    : followed().load();
            TableMetadata before = view.parse();
            requireWritable(before, alone);
            if (hasLanded(change, before)) {
                return before;
            }
            change.requirements().forEach(requirement -> requirement.validate(before));
            TableMetadata after = Commits.updated(before, change.updates());
            if (after.changes().isEmpty()) {
                return before;
            } else if (TreeView.commit(view.files(), before, view.json().get(), after)) {
                return committed();
            }
        }
        throw new CommitFailedException("Cannot commit to %s: other commits kept coming first", trail.identifier());
    }

    /** The view, with every Delta commit so far. */
    TableMetadata catchUp() {
        return followed()
                .run(Refreshes.Trigger.COMMIT, UnaryOperator.identity())
                .table()
                .parse();
    }

    /** A client that is told of a refusal deletes its data files, so from here on no failure may look like one. */
    private TableMetadata committed() {
        try {
            return catchUp();
        } catch (RuntimeException e) {
            throw new FirthException(
                    ErrorCode.PUBLISH_UNKNOWN,
                    "The commit to " + trail.identifier() + " is in its Delta log, but its view is still behind: "
                            + FirthException.of(e).getMessage(),
                    "Do not repeat it. The next load that works shows it",
                    e);
        }
    }

    /** A request that was sent twice would lose to itself, and its client would then give up files that the table has. */
    private static boolean hasLanded(Database.Change change, TableMetadata view) {
        return change.updates().stream().anyMatch(update -> {
            Snapshot sent = update instanceof MetadataUpdate.AddSnapshot add ? add.snapshot() : null;
            Snapshot known = sent == null ? null : view.snapshot(sent.snapshotId());
            return sent != null && known != null && known.sequenceNumber() == sent.sequenceNumber();
        });
    }

    private void requireWritable(TableMetadata view, boolean alone) {
        if (!TreeView.isOfTree(view)) {
            throw CatalogErrors.followedIsReadOnly(trail.identifier(), trail.last());
        }
        require(Privilege.write());
        String obstacle = obstacle(definition);
        if (obstacle == null && TreeView.writeFolders(view).isEmpty()) {
            obstacle = "its mirror has format version " + view.formatVersion() + ". Give it FORMAT_VERSION = 3";
        }
        if (obstacle != null) {
            throw new ForbiddenException(
                    "The tree table %s takes no commits here, since %s", trail.identifier(), obstacle);
        } else if (!alone) {
            throw new FirthException(
                    ErrorCode.UNSUPPORTED_FEATURE,
                    "The tree table " + trail.identifier()
                            + " commits through its own log, and so not together with another table",
                    "Commit to it by itself");
        }
    }

    private void require(Set<Privilege> privileges) {
        catalog.store().read(entries -> {
            Rights.require(entries, tree.principal(), trail, privileges);
            return true;
        });
    }

    private Followed followed() {
        return catalog.followers().of(definition);
    }
}
