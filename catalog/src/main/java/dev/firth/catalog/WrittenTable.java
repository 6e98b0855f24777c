package dev.firth.catalog;

import dev.firth.query.Destination;
import dev.firth.query.Scope;
import dev.firth.query.syntax.Token;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.requests.CreateTableRequest;

/** A table that a statement changes. It is reached as a REST client would reach it, and so under the same grants. */
record WrittenTable(Database database, TableIdentifier name) implements Destination {
    /** Its present state, which the scope then gives for its name too. Refuses one that the principal may not change. */
    Scope.Table open(QueryScope scope, Resolver.Located located, Token at) {
        Database.Opened opened;
        try {
            opened = writable();
        } catch (ForbiddenException e) {
            throw at.error(
                    ErrorCode.READ_ONLY, String.valueOf(e.getMessage()), "Copy its rows with CREATE TABLE … AS SELECT");
        }
        Scope.Table table = database.scope(opened);
        scope.pinned().put(located, table);
        return table;
    }

    /** Its present state, or the reason why the principal may not change it. */
    Database.Opened writable() {
        Database.Opened opened = current();
        if (!opened.writable() || database.isMirror(opened)) {
            database.requireWritable(name);
        }
        return opened;
    }

    /** A table of this name that nobody sees before {@link #create}, with a store that reaches only its folders. */
    Database.Made stage(CreateTableRequest.Builder request) {
        Database.Made made = database.create(
                name.namespace(), request.withName(name.name()).stageCreate().build());
        TableMetadata staged =
                TableMetadata.buildFrom(made.metadata()).discardChanges().build();
        return new Database.Made(
                staged, new Reach(TableFolders.confine(made.files(), TableFolders.of(staged, null)), null));
    }

    /** Publishes a staged table, with the updates that give it its first rows. */
    void create(TableMetadata staged, List<MetadataUpdate> rows) {
        List<MetadataUpdate> updates = new ArrayList<>(List.of(
                new MetadataUpdate.AssignUUID(staged.uuid()),
                new MetadataUpdate.UpgradeFormatVersion(staged.formatVersion()),
                new MetadataUpdate.AddSchema(staged.schema()),
                new MetadataUpdate.SetCurrentSchema(-1),
                new MetadataUpdate.AddPartitionSpec(staged.spec()),
                new MetadataUpdate.SetDefaultPartitionSpec(-1),
                new MetadataUpdate.AddSortOrder(staged.sortOrder()),
                new MetadataUpdate.SetDefaultSortOrder(-1),
                new MetadataUpdate.SetLocation(staged.location()),
                new MetadataUpdate.SetProperties(staged.properties())));
        updates.addAll(rows);
        database.commit(List.of(new Database.Change(name, UpdateRequirements.forCreateTable(updates), updates)));
    }

    @Override
    public TableMetadata load() {
        return database.metadata(current());
    }

    /** On an old state, a statement that finds no row to change would pass for done. */
    private Database.Opened current() {
        Database.Opened opened = database.load(name);
        if (opened.table().stale() != null) {
            throw new FirthException(
                    ErrorCode.CATALOG_FAILED,
                    name + " cannot be changed while its state is stale. "
                            + opened.table().stale(),
                    "Run the statement again once its catalog answers");
        }
        return opened;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
        List<MetadataUpdate> updates = next.changes();
        commit(UpdateRequirements.forUpdateTable(base, updates), base, updates);
    }

    /** Commits only while the table has the rows and the columns of {@code base}. */
    void commit(List<UpdateRequirement> usual, TableMetadata base, List<MetadataUpdate> updates) {
        List<UpdateRequirement> requirements = new ArrayList<>(usual);
        Snapshot current = base.currentSnapshot();
        requirements.removeIf(requirement -> requirement instanceof UpdateRequirement.AssertCurrentSchemaID
                || requirement instanceof UpdateRequirement.AssertRefSnapshotID);
        requirements.add(new UpdateRequirement.AssertCurrentSchemaID(base.currentSchemaId()));
        requirements.add(new UpdateRequirement.AssertRefSnapshotID(
                SnapshotRef.MAIN_BRANCH, current == null ? null : current.snapshotId()));
        database.commit(List.of(new Database.Change(name, requirements, updates)));
    }
}
