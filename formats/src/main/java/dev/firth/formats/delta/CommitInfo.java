package dev.firth.formats.delta;

import java.math.BigInteger;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a commit says of itself. Writers may put anything here, so nothing is required.
 *
 * @param operation Delta's name for it, such as {@code MERGE}, or an empty text
 * @param inCommitTimestamp milliseconds, or -1
 * @param fields all of them, as plain values
 */
public record CommitInfo(String operation, String engine, long inCommitTimestamp, Map<?, ?> fields) {
    static final CommitInfo ABSENT = new CommitInfo("", "", -1, Map.of());

    /** Operations whose added files, unless they carry a vector, are new. Others pass on statistics from elsewhere. */
    private static final Set<String> WRITING = Set.of(
            "WRITE",
            "STREAMING UPDATE",
            "MERGE",
            "UPDATE",
            "DELETE",
            "OPTIMIZE",
            "CREATE TABLE AS SELECT",
            "REPLACE TABLE AS SELECT",
            "CREATE OR REPLACE TABLE AS SELECT");

    static CommitInfo parse(Fields action) {
        return new CommitInfo(
                action.text("operation", ""),
                action.text("engineInfo", ""),
                action.get("inCommitTimestamp") instanceof Long time ? time : -1,
                action.values());
    }

    /** The version of a tree table's last commit that wrote a tree, up to this one, or -1 if it does not say. */
    long lastManifestCommit() {
        return inner("lastManifestCommit", "version") instanceof Long version ? version : -1;
    }

    /** The snapshot ID that a manifest commit of Firth's gave to its entries. */
    public @Nullable Long snapshotId() {
        return inner("tags", TreeCommit.SNAPSHOT_TAG) instanceof String id && id.matches("-?\\d{1,19}")
                ? (Long) new BigInteger(id).longValue()
                : null;
    }

    /** The version of the tree that {@link #lastManifestCommit} wrote, or -1. */
    long rootVersion() {
        return inner("lastManifestCommit", "contentRootVersion") instanceof Long version ? version : -1;
    }

    /** Whether a manifest commit promises that it has left out no file action. */
    boolean logsAllFiles() {
        return "true".equals(inner("tags", TreeCommit.LOGGED_TAG));
    }

    boolean mayChangeData() {
        return !Objects.equals(fields.get("dataChange"), false);
    }

    boolean isByFirth() {
        return engine.equals("Firth");
    }

    private @Nullable Object inner(String object, String name) {
        return fields.get(object) instanceof Map<?, ?> values ? values.get(name) : null;
    }

    boolean isVacuum() {
        return operation.startsWith("VACUUM");
    }

    boolean writes() {
        return writes(operation);
    }

    static boolean writes(String operation) {
        return WRITING.contains(operation);
    }

    boolean wroteWithSpark() {
        return (engine.startsWith("Apache-Spark") || engine.startsWith("Databricks-Runtime")) && writes();
    }
}
