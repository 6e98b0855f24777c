package dev.firth.rows.servers.snowflake;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tables with all their versions, and a clock that moves by a millisecond with each statement. */
final class Warehouse implements AutoCloseable {
    private static final Pattern WRITE = Pattern.compile(
            "(?is)(CREATE (?:OR REPLACE )?(?:TABLE|VIEW)|INSERT INTO|UPDATE|DELETE FROM) (" + Translator.NAME + ").*");
    private static final Pattern RETENTION =
            Pattern.compile("(?i)ALTER TABLE (" + Translator.NAME + ") SET DATA_RETENTION_TIME_IN_DAYS = (\\d+)");
    private static final Pattern SHOW =
            Pattern.compile("SHOW (?:TERSE )?(DATABASES|OBJECTS|TABLES) LIKE ('.*')(?: IN (?:DATABASE|SCHEMA) ("
                    + Translator.NAME + "))?");
    private static final Pattern LAST_COMMIT = Pattern.compile("SYSTEM\\$LAST_CHANGE_COMMIT_TIME\\(('.*')\\)");

    private final java.sql.Connection duck;
    private final Map<List<String>, Table> tables = new LinkedHashMap<>();
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private int made;

    /** A session's database, schema and role. The first two may be null. */
    record Context(String database, String schema, String role) {
        List<String> complete(List<String> name) {
            List<String> whole = new ArrayList<>(Arrays.asList(database, schema).subList(0, 3 - name.size()));
            whole.addAll(name);
            return whole;
        }
    }

    private final class Table {
        final String stored = "t" + made++;
        final Instant created = now;
        final NavigableMap<Instant, String> versions = new TreeMap<>();
        int retentionDays = 1;

        boolean isView() {
            return versions.isEmpty();
        }
    }

    Warehouse() throws SQLException {
        Properties locked = new Properties();
        for (String off :
                List.of("enable_external_access", "autoinstall_known_extensions", "autoload_known_extensions")) {
            locked.setProperty(off, "false");
        }
        locked.setProperty("threads", "1");
        duck = new org.duckdb.DuckDBDriver().connect("jdbc:duckdb:", locked);
        // Its optimizer takes longer over a wide proof than all else together.
        update(Translator.MACROS + "PRAGMA disable_optimizer");
    }

    synchronized void advance(Duration time) {
        now = now.plus(time);
    }

    synchronized Instant now() {
        return now;
    }

    synchronized Answer run(String sql, Context context) {
        now = now.plusMillis(1);
        Matcher write = WRITE.matcher(sql);
        Matcher retention = RETENTION.matcher(sql);
        Matcher show = SHOW.matcher(sql);
        try {
            if (show.matches()) {
                return show(show.group(1), Translator.string(show.group(2)), Objects.toString(show.group(3), ""));
            } else if (write.matches()) {
                write(sql, write.group(1).toUpperCase(Locale.ROOT), Translator.name(write.group(2)), context);
            } else if (retention.matches()) {
                table(Translator.name(retention.group(1)), context).retentionDays =
                        Integer.parseInt(retention.group(2));
            } else if (!sql.equalsIgnoreCase("rollback")) {
                try (Statement statement = duck.createStatement();
                        ResultSet result = statement.executeQuery(translate(sql, context))) {
                    return Answer.of(result);
                }
            }
        } catch (SQLException e) {
            throw new Refusal(1003, "42000", "SQL compilation error: " + e.getMessage());
        }
        return Answer.ofTexts(List.of("status"), List.of(List.of("Statement executed successfully.")));
    }

    private void write(String sql, String verb, List<String> name, Context context) throws SQLException {
        if (verb.startsWith("CREATE")) {
            tables.put(context.complete(name), new Table());
        }
        Table table = table(name, context);
        update(translate(sql, context));
        if (!verb.endsWith("VIEW")) {
            String version = table.stored + "_" + table.versions.size();
            update("CREATE TABLE " + version + " AS FROM " + table.stored);
            table.versions.put(now, version);
        }
    }

    private String translate(String sql, Context context) {
        String known = LAST_COMMIT.matcher(sql).replaceAll(call -> {
            Table table = table(Translator.name(Translator.string(call.group(1))), context);
            return table.versions.lastKey().toEpochMilli() + "000000";
        });
        known = known.replace("CURRENT_DATABASE()", text(context.database))
                .replace("CURRENT_SCHEMA()", text(context.schema))
                .replace("CURRENT_ROLE()", text(context.role))
                .replace(
                        "CURRENT_TIMESTAMP()",
                        "TIMESTAMP_LTZ '"
                                + now.toString().replaceAll("[TZ]", " ").strip() + "'");
        return Translator.translate(known, (name, at) -> resolve(table(name, context), name, at));
    }

    private static String text(String value) {
        return value == null ? "CAST(NULL AS VARCHAR)" : "'" + value + "'";
    }

    private String resolve(Table table, List<String> name, Instant at) {
        if (at == null) {
            return table.stored;
        } else if (at.isAfter(now)) {
            throw new Refusal(708, "02000", "Future data is not yet available for table " + name + ".");
        } else if (!at.isAfter(table.created) || at.isBefore(now.minus(Duration.ofDays(table.retentionDays)))) {
            throw new Refusal(707, "02000", "Time travel data is not available for table " + name + ".");
        }
        return table.versions.floorEntry(at).getValue();
    }

    private Table table(List<String> name, Context context) {
        Table table = tables.get(context.complete(name));
        if (table == null) {
            throw new Refusal(2003, "42S02", "Object '" + name + "' does not exist or not authorized.");
        }
        return table;
    }

    private Answer show(String what, String like, String within) {
        Pattern pattern = Pattern.compile(
                Pattern.quote(like).replace("_", "\\E.\\Q").replace("%", "\\E.*\\Q"),
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        List<String> scope = Translator.name(within);
        Set<List<String>> rows = new LinkedHashSet<>();
        boolean databases = what.equals("DATABASES");
        tables.forEach((name, table) -> {
            if (pattern.matcher(name.get(databases ? 0 : 2)).matches()
                    && name.subList(0, scope.size()).equals(scope)
                    && !(what.equals("TABLES") && table.isView())) {
                rows.add(
                        databases
                                ? List.of(name.get(0))
                                : List.of(
                                        table.created.toString(), name.get(2), name.get(1), "" + table.retentionDays));
            }
        });
        return Answer.ofTexts(
                databases ? List.of("name") : List.of("created_on", "name", "schema_name", "retention_time"),
                List.copyOf(rows));
    }

    private void update(String sql) throws SQLException {
        try (Statement statement = duck.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        duck.close();
    }
}
