package dev.firth.catalog;

import dev.firth.catalog.status.Freshness;
import dev.firth.catalog.status.Refresh;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Jdbc;
import dev.firth.catalog.store.Store;
import dev.firth.formats.Json;
import dev.firth.query.Rows;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each table's last refreshes. One that changed nothing, or failed as the one before it did, is kept only if asked for. */
record Refreshes(Store store) {
    static final int KEPT = 100;
    private static final String OUTCOME = "outcome";
    static final String FAILED = "failed";
    static final String STARTED = "started_on";
    static final String ERROR_CODE = "error_code";
    static final String ERROR = "error_message";
    private static final String DURATION = "duration_ms";
    private static final String VERSION = "delta_version";
    private static final String COMMITS = "commits";
    private static final String LAG = "lag_ms";
    static final List<String> COLUMNS =
            List.of(STARTED, DURATION, "trigger", OUTCOME, VERSION, "metadata_location", ERROR_CODE, ERROR);

    /** What set a refresh off. */
    enum Trigger {
        POLL,
        LOAD,
        COMMIT,
        STATEMENT
    }

    /** What every refresh tells. {@code after} goes into the ledger in the same transaction. */
    record Line(
            Entry table,
            Trigger trigger,
            Instant started,
            @Nullable Duration lag,
            Freshness after) {}

    void succeeded(Line line, Origin.State state) {
        Map<String, String> row = row(line, state.changed() ? "published" : "unchanged");
        row.put("metadata_location", state.table().location());
        if (state.deltaVersion() != null) {
            row.put(VERSION, state.deltaVersion().toString());
            row.put(COMMITS, Long.toString(state.commits()));
        }
        add(line, row, last -> !state.changed() && line.trigger != Trigger.STATEMENT && !last.containsKey(ERROR));
    }

    void failed(Line line, FirthException cause) {
        Map<String, String> row = row(line, FAILED);
        String message = cause.getMessage() + ". " + cause.hint();
        row.put(ERROR_CODE, cause.code().name());
        row.put(ERROR, message);
        add(line, row, last -> line.trigger != Trigger.STATEMENT && message.equals(last.get(ERROR)));
    }

    /** The newest first. */
    List<Refresh> lines(Entry table) {
        return store.read(entries -> of(entries, table, KEPT)).stream()
                .map(row -> new Refresh(
                        Instant.parse(row.get(STARTED)).plusMillis(number(row, DURATION)),
                        row.containsKey(ERROR),
                        row.containsKey(LAG) ? Duration.ofMillis(number(row, LAG)) : null,
                        number(row, VERSION),
                        number(row, COMMITS)))
                .toList();
    }

    /** The newest first. */
    static List<Map<String, String>> of(Entries entries, Entry table, int limit) throws SQLException {
        return entries.jdbc()
                .select(
                        row -> Jdbc.texts(row.getString(1)),
                        "SELECT body FROM firth_refreshes WHERE entry = ? ORDER BY ordinal DESC LIMIT ?",
                        table.id(),
                        limit);
    }

    /** Empty if there is none. */
    Map<String, String> last(Entry table) {
        return store.read(entries -> last(entries, table));
    }

    static Map<String, String> last(Entries entries, Entry table) throws SQLException {
        return of(entries, table, 1).stream().findFirst().orElse(Map.of());
    }

    Rows show(Entry table, int limit) {
        List<Map<String, Object>> rows = new ArrayList<>();
        for (Map<String, String> stored : store.read(entries -> of(entries, table, limit))) {
            Map<String, Object> row = new HashMap<>(stored);
            Stream.of(DURATION, VERSION)
                    .forEach(key -> row.computeIfPresent(key, (same, text) -> Long.valueOf(text.toString())));
            rows.add(row);
        }
        return Results.of(COLUMNS, rows);
    }

    private void add(Line line, Map<String, String> row, Predicate<Map<String, String>> isNoNews) {
        Entry table = line.table;
        try {
            if (!isNoNews.test(last(table))) {
                store.write(entries -> entries.withId(table.id()) != null
                        && insert(entries.jdbc(), table, row)
                        && Ledger.write(entries.jdbc(), Map.of(table.id(), line.after)));
            }
        } catch (FirthException e) {
            // The refresh stands without its record.
        }
    }

    private static boolean insert(Jdbc jdbc, Entry table, Map<String, String> row) throws SQLException {
        long ordinal = 1
                + jdbc.select(
                                last -> last.getLong(1),
                                "SELECT max(ordinal) FROM firth_refreshes WHERE entry = ?",
                                table.id())
                        .get(0);
        jdbc.change("DELETE FROM firth_refreshes WHERE entry = ? AND ordinal <= ?", table.id(), ordinal - KEPT);
        return jdbc.change("INSERT INTO firth_refreshes VALUES (?, ?, ?)", table.id(), ordinal, Json.write(row));
    }

    private static long number(Map<String, String> row, String key) {
        return Long.parseLong(row.getOrDefault(key, "0"));
    }

    private static Map<String, String> row(Line line, String outcome) {
        Instant started = line.started;
        Map<String, String> row = new TreeMap<>();
        row.put(STARTED, started.truncatedTo(ChronoUnit.MILLIS).toString());
        row.put(DURATION, Long.toString(Duration.between(started, Instant.now()).toMillis()));
        row.put("trigger", line.trigger.name().toLowerCase(Locale.ROOT));
        row.put(OUTCOME, outcome);
        if (line.lag != null) {
            row.put(LAG, Long.toString(line.lag.toMillis()));
        }
        return row;
    }
}
