package dev.firth.formats.delta;

import java.util.Set;

/**
 * What a commit says of itself. Writers may put anything here, so nothing is required.
 *
 * @param operation Delta's name for it, such as {@code MERGE}, or an empty text
 * @param inCommitTimestamp milliseconds, or -1
 */
public record CommitInfo(String operation, String engine, long inCommitTimestamp) {
    static final CommitInfo ABSENT = new CommitInfo("", "", -1);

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
                action.get("inCommitTimestamp") instanceof Long time ? time : -1);
    }

    public boolean isVacuum() {
        return operation.startsWith("VACUUM");
    }

    boolean writes() {
        return WRITING.contains(operation);
    }

    boolean wroteWithSpark() {
        return (engine.startsWith("Apache-Spark") || engine.startsWith("Databricks-Runtime")) && writes();
    }
}
