package dev.firth.rows.servers.snowflake;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs statements one at a time, in transactions, by a clock that moves by a millisecond with each. Every write locks
 * its table until the transaction ends.
 */
final class Warehouse implements AutoCloseable {
    private static final Pattern WRITE = Pattern.compile(
            "(?is)(INSERT INTO|UPDATE|DELETE FROM|MERGE INTO|TRUNCATE(?: TABLE)?) (" + Translator.NAME + ").*");
    private static final Pattern LAST_COMMIT = Pattern.compile("SYSTEM\\$LAST_CHANGE_COMMIT_TIME\\(('.*')\\)");

    final Stages stages;
    private final Path folder;
    private final Duck duck;
    private final Tables tables;
    private final List<Table> read = new ArrayList<>();
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private int waiting;

    /** Told of a statement that defines something, and so commits the open transaction. */
    interface Definition {
        void begins() throws SQLException;
    }

    Warehouse() throws IOException, SQLException {
        folder = Files.createTempDirectory("snowflake").toRealPath();
        duck = new Duck(folder);
        stages = new Stages(folder);
        tables = new Tables(duck, this);
    }

    synchronized void advance(Duration time) {
        now = now.plus(time);
    }

    synchronized Instant now() {
        return now;
    }

    synchronized boolean hasWaiters() {
        return waiting > 0;
    }

    synchronized List<String> tableNames() {
        return tables.all.keySet().stream().map(name -> name.get(2)).toList();
    }

    synchronized Answer run(String sql, Client client) {
        now = now.plusMillis(1);
        read.clear();
        try {
            Definition definition = () -> finish(client, true);
            Answer answer = tables.run(sql, client, definition);
            answer = answer == null ? stages.run(sql, client, definition) : answer;
            return answer == null ? work(sql, client) : answer;
        } catch (SQLException e) {
            throw Refusal.syntax(e.getMessage());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Rolls back, and drops what is temporary. */
    synchronized void end(Client client) throws IOException, SQLException {
        client.ended = true;
        finish(client, false);
        tables.all.values().removeIf(table -> table.owner == client);
        stages.end(client);
    }

    private Answer work(String sql, Client client) throws IOException, SQLException {
        Matcher parts = WRITE.matcher(sql);
        if (sql.matches("(?i)BEGIN(?: TRANSACTION)?")) {
            client.inTransaction = true;
            return Answer.DONE;
        } else if (sql.matches("(?i)COMMIT|ROLLBACK")) {
            finish(client, sql.equalsIgnoreCase("COMMIT"));
            return Answer.DONE;
        } else if (parts.matches() || parts.usePattern(Loading.STATEMENT).matches()) {
            return write(sql, parts, client);
        } else if (parts.usePattern(Unloading.STATEMENT).matches()) {
            String rest = parts.group(2);
            int end = Options.end(rest, 0, ')');
            return new Unloading(duck, stages, Options.parse(rest.substring(end + 1)))
                    .run(translate(rest.substring(0, end), client), stages.prefix(parts.group(1), client));
        }
        Answer answer = duck.query(translate(sql, client));
        // The digits of a second are known only to the declaration.
        for (Map<String, Object> column : answer.columns()) {
            read.stream()
                    .flatMap(table -> table.fields.stream())
                    .filter(field -> field.name().equals(column.get("name")))
                    .filter(field -> field.base().startsWith("TIME")
                            && column.get("type").toString().startsWith("time"))
                    .forEach(field -> column.put("scale", field.size()));
        }
        return answer;
    }

    private Answer write(String sql, Matcher parts, Client client) throws IOException, SQLException {
        boolean loads = parts.pattern() == Loading.STATEMENT;
        Table table = unlocked(client.complete(parts.group(loads ? 1 : 2)), client);
        table.lockedBy = client;
        boolean done = false;
        try {
            Answer answer = loads
                    ? new Loading(duck, stages, table, parts).from(stages.prefix(parts.group(4), client))
                    : change(sql, parts.group(1).toUpperCase(Locale.ROOT), table, client);
            done = true;
            return answer;
        } finally {
            if (!client.inTransaction) {
                finish(client, done);
            }
        }
    }

    private Answer change(String sql, String verb, Table table, Client client) throws SQLException {
        if (verb.startsWith("TRUNCATE")) {
            duck.update("DELETE FROM " + table.stored);
            table.loaded.clear();
            return Answer.DONE;
        }
        Map<String, Long> counts = new LinkedHashMap<>();
        if (verb.startsWith("MERGE")) {
            List<List<String>> actions = duck.query(translate(sql, client) + " RETURNING merge_action")
                    .rows();
            for (String action : List.of("INSERT", "UPDATE", "DELETE")) {
                if (sql.contains("THEN " + action)) {
                    counts.put(action, (long) Collections.frequency(actions, List.of(action)));
                }
            }
        } else {
            counts.put(verb.split(" ")[0], duck.update(translate(sql, client)));
        }
        return Answer.ofCounts(counts);
    }

    /** The table of this name, once no other transaction holds it. */
    Table unlocked(List<String> name, Client client) {
        while (tables.get(name).lockedBy != null && tables.get(name).lockedBy != client) {
            waiting++;
            try {
                wait();
            } catch (InterruptedException e) {
                throw new Refusal(604, "57014", "SQL execution canceled");
            } finally {
                waiting--;
            }
            now = now.plusMillis(1);
        }
        return tables.get(name);
    }

    private void finish(Client client, boolean commit) throws SQLException {
        client.inTransaction = false;
        for (Table table : tables.all.values()) {
            if (table.lockedBy == client && commit) {
                table.commit(duck, now);
            } else if (table.lockedBy == client) {
                table.rollBack(duck);
            }
        }
        notifyAll();
    }

    String translate(String sql, Client client) {
        String known = LAST_COMMIT.matcher(sql).replaceAll(call -> {
            Table table = tables.get(client.complete(Translator.string(call.group(1))));
            return table.versions.lastKey().toEpochMilli() + "000000";
        });
        known = known.replace("CURRENT_DATABASE()", text(client.database))
                .replace("CURRENT_SCHEMA()", text(client.schema))
                .replace("CURRENT_ROLE()", text(client.role))
                .replace(
                        "CURRENT_TIMESTAMP()",
                        "TIMESTAMP_LTZ '"
                                + now.toString().replaceAll("[TZ]", " ").strip() + "'");
        return Translator.translate(known, (name, at, end) -> {
            Table table = tables.get(client.complete(name));
            read.add(table);
            if (at == null) {
                return table.latest(client);
            }
            table.requireKept(at, now);
            return end == null ? table.rows(at) : table.changes(at, end);
        });
    }

    private static String text(String value) {
        return value == null ? "CAST(NULL AS VARCHAR)" : "'" + value + "'";
    }

    @Override
    public void close() throws SQLException {
        duck.close();
        try (Stream<Path> all = Files.walk(folder)) {
            all.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
