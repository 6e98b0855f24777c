package dev.firth.catalog;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.States;
import dev.firth.catalog.store.Store;
import dev.firth.catalog.store.Trail;
import dev.firth.formats.Json;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** How a linked database's last discovery went, under Snowflake's field names. Any process on the store can tell. */
final class LinkStatus {
    private static final String STARTED = "started";
    private static final String SUCCEEDED = "succeeded";
    private static final String FAILURES = "failures";
    private static final int MOST_FAILURES = 1000;

    private final Store store;
    private final Entry database;
    private final Instant started = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    private final Queue<Map<String, ?>> failures = new ConcurrentLinkedQueue<>();

    /** For a discovery that starts now. */
    LinkStatus(Store store, Entry database) {
        this.store = store;
        this.database = database;
    }

    /** The beginning of time if there was none. */
    static Instant lastAttempt(Store store, Entry database) {
        String started =
                store.read(entries -> entries.states().of(database.id())).get(STARTED);
        return started == null ? Instant.EPOCH : Instant.parse(started);
    }

    /** When the last discovery that worked began, by the database's state. */
    static @Nullable Instant lastSuccess(Map<String, String> state) {
        String started = state.get(SUCCEEDED);
        return started == null ? null : Instant.parse(started);
    }

    /** Why the names may be out of date, or null. */
    static @Nullable String outage(Entries entries, Entry database) throws SQLException {
        return entries.states().of(database.id()).get(States.ERROR);
    }

    /** It lists only the tables that the principal sees, and other failures only to an administrator. */
    static Map<String, ?> report(Entries entries, Entry database, Principal principal) throws SQLException {
        Map<String, String> state = entries.states().of(database.id());
        List<Object> details = new ArrayList<>(
                principal.administrator() ? Entry.parseList(state.getOrDefault(FAILURES, "[]")) : List.of());
        Rights rights = Rights.of(entries, principal);
        Map<String, Map<String, String>> states = new HashMap<>();
        for (Trail trail : entries.below(Trail.of(database))) {
            Entry entry = trail.last();
            if (entry.kind().isContainer()) {
                states.putAll(entries.states().in(entry.id()));
            } else if (rights.sees(trail)) {
                Map<String, String> own = states.getOrDefault(entry.id(), Map.of());
                Map<String, String> refresh =
                        entry.kind() == Entry.Kind.MIRROR ? Refreshes.last(entries, entry) : Map.of();
                String error = own.getOrDefault(States.ERROR, refresh.get(Refreshes.ERROR));
                if (error != null) {
                    String code = own.getOrDefault(States.ERROR_CODE, refresh.get(Refreshes.ERROR_CODE));
                    details.add(detail("TABLE", Definition.remoteName(entry), String.valueOf(code), error));
                }
            }
        }
        String error = state.get(States.ERROR);
        Map<String, @Nullable Object> report = Json.object(
                "executionState",
                database.is(LinkRules.SUSPENDED) ? "SUSPENDED" : error == null ? "RUNNING" : "FAILED",
                "stale",
                error != null,
                "lastLinkAttemptStartTime",
                state.get(STARTED),
                "lastSuccessfulLinkStartTime",
                state.get(SUCCEEDED),
                "failureDetails",
                details);
        if (error != null) {
            report.put("failedExecutionStateReason", error);
            report.put("failedExecutionStateErrorCode", state.get(States.ERROR_CODE));
        }
        return report;
    }

    /** Of something that has no entry to hold its failure. */
    void failed(String domain, Object name, FirthException cause) {
        failures.add(detail(domain, name, cause.code().name(), cause.getMessage() + ". " + cause.hint()));
    }

    /** {@code failure} is that of the whole discovery. */
    void save(@Nullable FirthException failure) {
        store.write(entries -> {
            Map<String, String> state = new TreeMap<>(entries.states().of(database.id()));
            state.put(STARTED, started.toString());
            state.compute(
                    States.ERROR, (key, old) -> failure == null ? null : failure.getMessage() + ". " + failure.hint());
            state.compute(
                    States.ERROR_CODE,
                    (key, old) -> failure == null ? null : failure.code().name());
            if (failure == null) {
                state.put(SUCCEEDED, started.toString());
                state.put(
                        FAILURES,
                        Json.write(failures.stream()
                                .sorted(Comparator.comparing(Object::toString))
                                .limit(MOST_FAILURES)
                                .toList()));
            }
            return entries.withId(database.id()) != null && entries.states().put(database.id(), state);
        });
    }

    private static Map<String, ?> detail(String domain, Object name, String code, String message) {
        return Json.object(
                "qualifiedEntityName", name.toString(),
                "entityDomain", domain,
                "operation", "DISCOVERY",
                "errorCode", code,
                "errorMessage", message);
    }
}
