package dev.firth.bridge;

import dev.firth.formats.Json;
import dev.firth.formats.delta.CommitInfo;
import dev.firth.formats.delta.TableState;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.iceberg.DataOperations;
import org.jspecify.annotations.Nullable;

/**
 * What a Delta commit keeps of the Iceberg snapshot that it was made from, so that every mirror shows that snapshot as
 * its writer knows it. Stored in the commit's {@code commitInfo}.
 *
 * @param summary the writer's own entries, by which streaming jobs find their last commit
 */
record ClientSnapshot(long id, String operation, Map<String, String> summary) {
    static final String FIELD = "firthIcebergSnapshot";

    private static final long VERSION = 1;
    private static final int LONGEST_SUMMARY = 64 << 10;

    private static final Set<String> OPERATIONS =
            Set.of(DataOperations.APPEND, DataOperations.OVERWRITE, DataOperations.DELETE, DataOperations.REPLACE);

    /** What a mirror counts for itself, and what describes manifests that it does not have. */
    private static final Pattern NOT_KEPT =
            Pattern.compile("(?s)operation|entries-processed|changed-partition-count|partition-summaries-included"
                    + "|((added|deleted|removed|total|manifests)-|(partitions|firth)\\.).*");

    static ClientSnapshot of(long id, String operation, Map<?, ?> summary) {
        Map<String, String> kept = new TreeMap<>();
        summary.forEach((key, value) -> {
            if (!NOT_KEPT.matcher(String.valueOf(key)).matches()) {
                kept.put(String.valueOf(key), String.valueOf(value));
            }
        });
        return new ClientSnapshot(id, operation, kept);
    }

    /** Null for a commit from the Delta side. Writers may put anything in a commit, so a malformed one is none. */
    static @Nullable ClientSnapshot in(CommitInfo info, TableState state) {
        Map<?, ?> fields = info.fields().get(FIELD) instanceof Map<?, ?> stored ? stored : Map.of();
        if (fields.get("version") instanceof Long version && version > VERSION) {
            throw BridgeErrors.newerRecord(state, FIELD, version);
        }
        return fields.get("id") instanceof Long id
                        && id > 0
                        && fields.get("operation") instanceof String operation
                        && OPERATIONS.contains(operation)
                        && fields.get("summary") instanceof Map<?, ?> summary
                ? of(id, operation, summary)
                : null;
    }

    Map<String, @Nullable Object> toFields() {
        if (Json.write(summary).length() > LONGEST_SUMMARY) {
            throw ViewErrors.unsupported(
                    "has a snapshot summary of more than " + LONGEST_SUMMARY + " characters", "Put less in it");
        }
        return Json.object("version", VERSION, "id", id, "operation", operation, "summary", summary);
    }
}
