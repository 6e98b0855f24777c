package dev.firth.catalog.store;

import dev.firth.catalog.status.Problem;
import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What was last seen of things in other catalogs, which lets reads go on while those are down. */
public record States(Jdbc jdbc) {
    /** Of a table: its metadata file, the catalog's tag for that, and whether it is some Firth's mirror. */
    public static final String METADATA = "metadata";

    public static final String TAG = "tag";
    public static final String IS_MIRROR = "is-mirror";
    public static final String ERROR_CODE = "error-code";
    public static final String ERROR = "error";

    /** Empty if there is none. */
    public Map<String, String> of(String id) throws SQLException {
        return jdbc
                .select(row -> Jdbc.texts(row.getString(1)), "SELECT body FROM firth_states WHERE entry = ?", id)
                .stream()
                .findFirst()
                .orElse(Map.of());
    }

    public boolean has(String id) throws SQLException {
        return !jdbc.select(row -> true, "SELECT 1 FROM firth_states WHERE entry = ?", id)
                .isEmpty();
    }

    /** Of all that a namespace holds, by their ids. */
    public Map<String, Map<String, String>> in(String parent) throws SQLException {
        return select(
                "SELECT entry, firth_states.body FROM firth_states JOIN firth_entries ON id = entry WHERE parent = ?",
                parent);
    }

    /** By their ids. */
    public Map<String, Map<String, String>> ofDatabasesAndFailures() throws SQLException {
        return select(
                "SELECT entry, body FROM firth_states"
                        + " WHERE body LIKE ? OR entry IN (SELECT id FROM firth_entries WHERE kind = 'database')",
                "%\"" + ERROR + "\":%");
    }

    /** Null where a state tells of none. */
    public static @Nullable Problem problem(@Nullable Map<String, String> state) {
        String text = state == null ? null : state.get(ERROR);
        return state == null || text == null
                ? null
                : Problem.ofText(state.getOrDefault(ERROR_CODE, ErrorCode.CATALOG_FAILED.name()), text);
    }

    public boolean put(String id, Map<String, String> state) throws SQLException {
        remove(id);
        return jdbc.change("INSERT INTO firth_states VALUES (?, ?)", id, Json.write(new TreeMap<>(state)));
    }

    /** False if there was none. */
    public boolean remove(String id) throws SQLException {
        return jdbc.change("DELETE FROM firth_states WHERE entry = ?", id);
    }

    private Map<String, Map<String, String>> select(String sql, String value) throws SQLException {
        Map<String, Map<String, String>> states = new HashMap<>();
        jdbc.select(row -> Map.entry(row.getString(1), Jdbc.texts(row.getString(2))), sql, value)
                .forEach(state -> states.put(state.getKey(), state.getValue()));
        return states;
    }
}
