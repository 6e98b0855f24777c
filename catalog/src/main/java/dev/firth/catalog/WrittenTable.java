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

/** A table that a statement changes. It is reached as a REST client would reach it, and so under the same grants. */
record WrittenTable(Database database, TableIdentifier name) implements Destination {
    /** Its present state, which the scope then gives for its name too. Refuses one that the principal may not change. */
    Scope.Table open(QueryScope scope, Resolver.Located located, Token at) {
        Database.Opened opened = current();
        if (!opened.writable()) {
            try {
                database.requireWritable(name);
            } catch (ForbiddenException e) {
                throw at.error(
                        ErrorCode.READ_ONLY,
                        String.valueOf(e.getMessage()),
                        "Copy its rows with CREATE TABLE … AS SELECT");
            }
        }
        Scope.Table table = database.scope(opened);
        scope.pinned().put(located, table);
        return table;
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
