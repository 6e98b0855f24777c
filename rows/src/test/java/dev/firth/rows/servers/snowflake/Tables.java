package dev.firth.rows.servers.snowflake;

import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The tables by their names, and the statements that define or list them. */
final class Tables {
    private static final String NAME = "(" + Translator.NAME + ")";
    private static final Pattern CREATE =
            Pattern.compile("(?is)CREATE (OR REPLACE )?(TEMPORARY )?(TABLE|VIEW) (IF NOT EXISTS )?" + NAME
                    + "\\s*(.*?)( COPY GRANTS)?");
    private static final Pattern ALTER = Pattern.compile("(?is)ALTER TABLE " + NAME
            + " (SWAP WITH|RENAME TO|ADD COLUMN|ALTER COLUMN|SET CHANGE_TRACKING =|SET DATA_RETENTION_TIME_IN_DAYS =)"
            + " (.*)");
    private static final Pattern DROP = Pattern.compile("(?i)DROP TABLE (?:IF EXISTS )?" + NAME);
    private static final Pattern GRANT = Pattern.compile("(?i)GRANT SELECT ON " + NAME + " TO ROLE (\\w+)");
    private static final Pattern DESCRIBE = Pattern.compile("(?i)(DESCRIBE|SHOW GRANTS ON) TABLE " + NAME);
    private static final Pattern SHOW = Pattern.compile(
            "SHOW (?:TERSE )?(DATABASES|SCHEMAS|OBJECTS|TABLES) LIKE ('.*')(?: IN (?:DATABASE|SCHEMA) " + NAME + ")?");

    final Map<List<String>, Table> all = new LinkedHashMap<>();
    private final Set<List<String>> schemas = new LinkedHashSet<>(List.of(List.of("SALES", "PUBLIC")));
    private final Duck duck;
    private final Warehouse warehouse;
    private int made;

    Tables(Duck duck, Warehouse warehouse) {
        this.duck = duck;
        this.warehouse = warehouse;
    }

    Table get(List<String> name) {
        Table table = all.get(name);
        if (table == null) {
            throw new Refusal(2003, "42S02", "Object '" + name + "' does not exist or not authorized.");
        }
        return table;
    }

    /** Null for a statement of another kind. */
    Answer run(String sql, Client client, Warehouse.Definition definition) throws SQLException {
        Matcher parts = SHOW.matcher(sql);
        if (parts.matches()) {
            return show(parts.group(1), Translator.string(parts.group(2)), Objects.toString(parts.group(3), ""));
        } else if (parts.usePattern(DESCRIBE).matches()) {
            return describe(
                    get(client.complete(parts.group(2))), !parts.group(1).equals("DESCRIBE"));
        } else if (parts.usePattern(CREATE).matches()) {
            definition.begins();
            create(parts, client);
        } else if (parts.usePattern(ALTER).matches()) {
            definition.begins();
            alter(client.complete(parts.group(1)), parts.group(2).toUpperCase(Locale.ROOT), parts.group(3), client);
        } else if (parts.usePattern(DROP).matches()) {
            definition.begins();
            all.remove(client.complete(parts.group(1)));
        } else if (parts.usePattern(GRANT).matches()) {
            get(client.complete(parts.group(1))).grants.add(parts.group(2));
        } else {
            return null;
        }
        return Answer.DONE;
    }

    private void create(Matcher parts, Client client) throws SQLException {
        List<String> name = client.complete(parts.group(5));
        Table old = all.get(name);
        if (old != null && parts.group(4) != null) {
            return;
        } else if (parts.group(1) == null) {
            requireFree(name);
        }
        Table table = new Table("t" + made++, warehouse.now());
        String body = parts.group(6);
        boolean view = parts.group(3).equalsIgnoreCase("VIEW");
        if (body.regionMatches(true, 0, "AS", 0, 2)) {
            duck.update("CREATE " + parts.group(3) + " " + table.stored + " " + warehouse.translate(body, client));
            duck.query("FROM " + table.stored + " LIMIT 0").columns().forEach(c -> table.fields.add(Field.of(c)));
        } else {
            if (body.startsWith("LIKE ")) {
                old = get(client.complete(body.substring("LIKE ".length())));
                table.fields.addAll(old.fields);
            } else {
                Options.items(body.substring(1, body.length() - 1)).forEach(c -> table.fields.add(Field.parse(c)));
            }
            duck.update(table.fields.stream()
                    .map(Field::duckDeclaration)
                    .collect(Collectors.joining(", ", "CREATE TABLE " + table.stored + " (", ")")));
        }
        if (parts.group(7) != null && old != null) {
            table.grants.addAll(old.grants);
        }
        if (!view) {
            table.commit(duck, warehouse.now());
        }
        table.owner = parts.group(2) == null ? null : client;
        schemas.add(name.subList(0, 2));
        all.put(name, table);
    }

    private void alter(List<String> name, String verb, String rest, Client client) throws SQLException {
        Table table = warehouse.unlocked(name, client);
        switch (verb) {
            // All that a table has goes with it, and so do its grants.
            case "SWAP WITH" -> {
                all.put(name, get(client.complete(rest)));
                all.put(client.complete(rest), table);
            }
            case "RENAME TO" -> {
                requireFree(client.complete(rest));
                all.put(client.complete(rest), all.remove(name));
            }
            case "ADD COLUMN" -> {
                Field field = Field.parse(rest);
                duck.update("ALTER TABLE " + table.stored + " ADD COLUMN " + field.duckDeclaration());
                table.fields.add(field);
                table.commit(duck, warehouse.now());
            }
            case "ALTER COLUMN" -> {
                Field wider = Field.parse(rest.replace(" SET DATA TYPE", ""));
                Field old = table.field(wider.name());
                if (!old.type().replaceFirst("\\d+", "" + wider.size()).equals(wider.type())) {
                    throw new Refusal(40_052, "22000", "SQL compilation error: cannot change column " + old.name());
                }
                duck.update("ALTER TABLE " + table.stored + " ALTER " + Duck.name(old.name()) + " TYPE "
                        + wider.duckType());
                table.fields.set(
                        table.fields.indexOf(old), new Field(old.name(), wider.type(), old.required(), old.fallback()));
                table.commit(duck, warehouse.now());
            }
            case "SET CHANGE_TRACKING =" -> table.trackedSince = Boolean.parseBoolean(rest) ? warehouse.now() : null;
            default -> table.retentionDays = Integer.parseInt(rest);
        }
    }

    private void requireFree(List<String> name) {
        if (all.containsKey(name)) {
            throw new Refusal(2002, "42710", "SQL compilation error: Object '" + name + "' already exists.");
        }
    }

    private static Answer describe(Table table, boolean grants) {
        return grants
                ? Answer.ofTexts(
                        List.of("grantee_name"),
                        table.grants.stream().map(List::of).toList())
                : Answer.ofTexts(
                        List.of("name", "type", "kind", "null?", "default"),
                        table.fields.stream()
                                .map(field -> Arrays.asList(
                                        field.name(),
                                        field.type(),
                                        "COLUMN",
                                        field.required() ? "N" : "Y",
                                        field.fallback()))
                                .toList());
    }

    private Answer show(String what, String like, String within) {
        Pattern pattern = Pattern.compile(
                Pattern.quote(like).replace("_", "\\E.\\Q").replace("%", "\\E.*\\Q"),
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        List<String> scope = Translator.name(within);
        int depth = what.equals("DATABASES") ? 0 : what.equals("SCHEMAS") ? 1 : 2;
        Set<List<String>> rows = new LinkedHashSet<>();
        for (List<String> name : depth < 2 ? schemas : all.keySet()) {
            Table table = all.get(name);
            if (!pattern.matcher(name.get(depth)).matches()
                    || !name.subList(0, scope.size()).equals(scope)) {
                continue;
            } else if (depth < 2) {
                rows.add(List.of(name.get(depth)));
            } else if (what.equals("OBJECTS") || !table.isView()) {
                rows.add(List.of(
                        name.get(2),
                        String.format(Locale.ROOT, "%tF %<tT.%<tN+00:00", table.created.atOffset(ZoneOffset.UTC)),
                        name.get(1),
                        "" + table.retentionDays,
                        table.trackedSince == null ? "OFF" : "ON"));
            }
        }
        return Answer.ofTexts(
                depth < 2
                        ? List.of("name")
                        : List.of("name", "created_on", "schema_name", "retention_time", "change_tracking"),
                List.copyOf(rows));
    }
}
