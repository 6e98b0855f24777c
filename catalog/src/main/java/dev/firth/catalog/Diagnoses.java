package dev.firth.catalog;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.runner.Check;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.States;
import dev.firth.formats.Json;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.jspecify.annotations.Nullable;

/** What the {@code SYSTEM$} functions report, under Snowflake's field names. Any process on the store can tell. */
final class Diagnoses {
    private Diagnoses() {}

    /** Of its last refresh, discovery or publication. */
    static @Nullable String lastError(Entries entries, Definition definition) throws SQLException {
        Entry table = definition.table();
        String refresh =
                definition.isSwept() ? null : Refreshes.last(entries, table).get(Refreshes.ERROR);
        boolean hasState = definition.isSwept() || table.optional(Publications.CATALOG) != null;
        return refresh != null || !hasState
                ? refresh
                : entries.states().of(table.id()).get(States.ERROR);
    }

    static Map<String, ?> refresh(Catalog catalog, Entry table) {
        if (!table.kind().isFollowed()) {
            throw new FirthException(
                    ErrorCode.QUERY_REFUSED, table.name() + " is a native table", "It is always current");
        }
        Definition definition = catalog.store().read(entries -> Definition.read(entries, table));
        Map<String, String> last = new Refreshes(catalog.store()).last(table);
        String problem = catalog.store().find(entries -> {
            String own = lastError(entries, definition);
            return own != null || !definition.isSwept()
                    ? own
                    : LinkStatus.outage(entries, entries.trail(table).database());
        });
        Map<String, @Nullable Object> facts = Json.object();
        boolean published = true;
        try {
            Origin origin = catalog.followers().of(definition).origin();
            LoadedTable loaded = origin.published();
            published = loaded != null;
            if (loaded != null) {
                TableMetadata metadata = loaded.parse();
                facts.putAll(facts(metadata));
                facts.put("pendingSnapshotCount", origin.pending(metadata));
            }
        } catch (FirthException e) {
            problem = problem == null ? e.getMessage() : problem;
        }
        boolean polled = definition.isPolled() || definition.isSwept();
        String state = !polled
                ? "STOPPED"
                : problem != null ? "STALLED" : published ? "RUNNING" : "ICEBERG_TABLE_NOT_INITIALIZED";
        if (problem == null && !polled) {
            problem = definition.isEnabled() ? "AUTO_REFRESH is not on" : "The catalog integration is disabled";
        }
        Map<String, @Nullable Object> status = Json.object(
                "executionState", state,
                "invalidExecutionStateReason", problem,
                "lastUpdatedTime", last.get(Refreshes.STARTED));
        status.putAll(facts);
        return status;
    }

    static Map<String, ?> link(Catalog catalog, Entry database, Principal principal) {
        if (!LinkRules.isLinked(database)) {
            throw new FirthException(
                    ErrorCode.QUERY_REFUSED, database.name() + " is not linked to a catalog", "Name one that is");
        }
        return catalog.store().read(entries -> LinkStatus.report(entries, database, principal));
    }

    /** Signs in, and lists the top namespaces. */
    static Map<String, ?> integration(Catalog catalog, Entry integration) {
        try {
            if (IntegrationRules.isRemote(integration)) {
                catalog.origins().remotes().open(integration).client().namespaces(Namespace.empty());
            }
            return Json.object("success", true, "errorCode", "", "errorMessage", "");
        } catch (FirthException e) {
            return Json.object(
                    "success", false, "errorCode", e.code(), "errorMessage", e.getMessage() + ". " + e.hint());
        }
    }

    /** A check that was skipped never shows as passed. */
    static Map<String, ?> volume(List<Check> checks) {
        Map<String, @Nullable Object> report = Json.object("success", true);
        for (Check check : checks) {
            boolean failed = check.status() == Check.Status.FAILED;
            String reason = failed ? ": " + check.detail() + ". " + check.hint() : "";
            report.put(check.name() + "Result", check.status().name() + reason);
            if (failed) {
                report.put("success", false);
            }
        }
        return report;
    }

    private static Map<String, @Nullable Object> facts(TableMetadata table) {
        Snapshot snapshot = table.currentSnapshot();
        String version = table.properties().get(MirrorKeys.DELTA_VERSION);
        return Json.object(
                "currentSnapshotId", snapshot == null ? null : snapshot.snapshotId(),
                "currentSnapshotSummary", snapshot == null ? null : snapshot.summary(),
                "lastSnapshotTime", snapshot == null ? null : Instant.ofEpochMilli(snapshot.timestampMillis()),
                "currentMetadataFile", table.metadataFileLocation(),
                "currentSchemaId", table.currentSchemaId(),
                "currentDeltaVersion", version == null ? null : Long.valueOf(version));
    }
}
