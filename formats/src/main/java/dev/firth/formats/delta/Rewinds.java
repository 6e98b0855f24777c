package dev.firth.formats.delta;

import dev.firth.storage.ObjectStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Tells whether a table was set back or replaced since an application's last commit. Neither takes a {@code txn} back, so
 * the application would go on as if its rows were still there.
 */
public enum Rewinds {
    NONE,
    FOUND,
    /** None was seen, but the log no longer has every commit since. */
    UNKNOWN;

    /** Looks at the commits after a version, the first of the application's among them being its last. */
    public static Rewinds since(ObjectStore store, TableHead head, String application, long after) {
        LogListing listing = new DeltaLog(store, head.table()).listFrom(after + 1);
        Map<Long, Rewinds> states = new HashMap<>();
        Rewinds state = NONE;

        long own = -1;
        for (long version = after + 1; version <= head.version(); version++) {
            LogFile commit = listing.commit(version);
            if (commit == null) {
                state = state == NONE ? UNKNOWN : state;
                continue;
            }
            Map<String, Fields> found = new HashMap<>();
            boolean seeking = own < 0;
            ActionReader.read(store, commit, List.of("commitInfo", "txn"), action -> {
                if (action.owner().equals("commitInfo") || action.text("appId").equals(application)) {
                    found.put(action.owner(), action);
                }
                return !found.containsKey(seeking ? "txn" : "commitInfo");
            });
            Fields info = found.get("commitInfo");
            if (found.containsKey("txn")) {
                own = version;

                state = NONE;
                states.clear();
            } else if (info != null && discardsRows(info)) {
                state = states.getOrDefault(restoredVersion(info), FOUND);
            }
            states.put(version, state);
        }
        return state;
    }

    static boolean discardsRows(Fields info) {
        String operation = info.text("operation", "");
        return operation.matches("RESTORE|CLONE|TRUNCATE|(CREATE OR )?REPLACE TABLE.*")
                || (parameter(info, "mode").equalsIgnoreCase("Overwrite")
                        && parameter(info, "predicate").matches("(\\[])?"));
    }

    private static long restoredVersion(Fields info) {
        String version = parameter(info, "version");
        return info.text("operation").equals("RESTORE") && version.matches("\\d{1,18}") ? Long.parseLong(version) : -1;
    }

    private static String parameter(Fields info, String name) {
        return info.get("operationParameters") instanceof Map<?, ?> parameters
                ? Objects.toString(parameters.get(name), "")
                : "";
    }
}
