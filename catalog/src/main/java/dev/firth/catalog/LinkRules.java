package dev.firth.catalog;

import dev.firth.catalog.sql.Change;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of a catalog-linked database. */
record LinkRules(Resolver names) {
    static final String OPTION = "LINKED_CATALOG";
    static final String CASE = "CATALOG_CASE_SENSITIVITY";

    static final String CATALOG = Entry.USES + "linked-catalog";
    static final String WRITABLE = "link.writable";
    static final String SUSPENDED = "link.suspended";
    static final String INTERVAL = "link.interval-seconds";

    private static final String WRITES = "ALLOWED_WRITE_OPERATIONS";
    private static final String SECONDS = "SYNC_INTERVAL_SECONDS";
    private static final String MODE = "NAMESPACE_MODE";
    private static final String DELIMITER = "NAMESPACE_FLATTEN_DELIMITER";
    private static final Map<String, String> LISTS =
            new TreeMap<>(Map.of("ALLOWED_NAMESPACES", LinkedNames.ALLOWED, "BLOCKED_NAMESPACES", LinkedNames.BLOCKED));

    static boolean isLinked(Entry database) {
        return database.optional(CATALOG) != null;
    }

    static Duration interval(Entry database) {
        return Duration.ofSeconds(Long.parseLong(database.required(INTERVAL)));
    }

    Entry link(Entries entries, Entry database, Options all) throws SQLException {
        List<String> keys = new ArrayList<>(List.of(ContainerRules.CATALOG, WRITES, SECONDS, MODE, DELIMITER));
        keys.addAll(LISTS.keySet());
        Options options = all.group(OPTION).only(keys);
        String id = names.used(entries, options, ContainerRules.CATALOG, ObjectType.INTEGRATION);
        Entry integration = Objects.requireNonNull(entries.withId(id));
        if (!IntegrationRules.isRemote(integration)) {
            throw options.error(
                    ContainerRules.CATALOG, "names an integration with files alone", "Name one with a catalog");
        } else if (IntegrationRules.isMetastore(integration)) {
            // Such a catalog sends no metadata, which has to be read from its files.
            all.value(ContainerRules.VOLUME);
        }
        String mode = options.has(MODE)
                ? options.choice(MODE, LinkedNames.IGNORE, LinkedNames.FLATTEN, LinkedNames.PRESERVE)
                : LinkedNames.IGNORE;
        String delimiter = options.has(DELIMITER) ? options.text(DELIMITER) : ".";
        if (options.has(DELIMITER) && !mode.equals(LinkedNames.FLATTEN)) {
            throw options.error(DELIMITER, "needs the nesting flattened", "Add " + MODE + " = " + LinkedNames.FLATTEN);
        } else if (!delimiter.matches("[\\p{Punct}\\d]{1,8}")) {
            throw options.error(DELIMITER, "is not valid", "Give up to 8 signs or digits, such as '.' or '__'");
        }
        boolean ignoresCase = !all.has(CASE)
                || all.choice(CASE, "CASE_INSENSITIVE", "CASE_SENSITIVE").contains("_IN");
        Entry linked = database.with(CATALOG, id)
                .with(LinkedNames.MODE, mode)
                .with(LinkedNames.DELIMITER, delimiter)
                .with(LinkedNames.IGNORES_CASE, Boolean.toString(ignoresCase))
                .with(WRITABLE, "true")
                .with(INTERVAL, Integer.toString(Definition.USUAL_INTERVAL));
        return assign(linked, options);
    }

    Entry change(Entry database, Change change) {
        if (change instanceof Change.Discovery discovery) {
            return database.with(SUSPENDED, discovery.on() ? null : "true");
        } else if (change instanceof Change.AssignLink assign) {
            return assign(
                    database,
                    assign.options()
                            .only(Stream.concat(Stream.of(WRITES, SECONDS), LISTS.keySet().stream())
                                    .toList()));
        }
        Change.EditList edit = (Change.EditList) change;
        Options.requireAmong(edit.list(), List.copyOf(LISTS.keySet()));
        String key = Objects.requireNonNull(LISTS.get(edit.list().upper()));
        Set<String> items = new LinkedHashSet<>(Entry.items(database.body().getOrDefault(key, "[]")));
        if (edit.verb().equals("REMOVE") && !items.containsAll(edit.items())) {
            throw edit.list().error(ErrorCode.NO_SUCH_OBJECT, "the list lacks a name", "SHOW DATABASES gives its own");
        }
        items.addAll(edit.items());
        if (edit.verb().equals("REMOVE")) {
            edit.items().forEach(items::remove);
        }
        // An allowed list that has become empty allows nothing. Only UNSET opens all.
        return database.with(key, edit.verb().equals("UNSET") ? null : Json.write(items));
    }

    /** Null for a database that is not linked. */
    static @Nullable Map<String, @Nullable Object> describe(Entries entries, Entry database) throws SQLException {
        if (!isLinked(database)) {
            return null;
        }
        Map<String, @Nullable Object> link = Json.object(
                ContainerRules.CATALOG,
                Rules.nameOf(entries, database, CATALOG),
                MODE,
                database.required(LinkedNames.MODE),
                DELIMITER,
                new LinkedNames(database).delimiter(),
                WRITES,
                database.is(WRITABLE) ? "ALL" : "NONE",
                SECONDS,
                interval(database).toSeconds(),
                CASE,
                database.is(LinkedNames.IGNORES_CASE) ? "CASE_INSENSITIVE" : "CASE_SENSITIVE");
        LISTS.forEach((option, key) ->
                link.put(option, database.optional(key) == null ? null : Entry.items(database.required(key))));
        return link;
    }

    private static Entry assign(Entry database, Options options) {
        Entry changed = database;
        if (options.has(WRITES)) {
            changed = changed.with(
                    WRITABLE,
                    Boolean.toString(options.choice(WRITES, "ALL", "NONE").equals("ALL")));
        }
        if (options.has(SECONDS)) {
            changed = changed.with(INTERVAL, Long.toString(options.number(SECONDS, 1, 86_400)));
        }
        for (Map.Entry<String, String> list : LISTS.entrySet()) {
            if (options.has(list.getKey())) {
                changed = changed.with(list.getValue(), Json.write(options.texts(list.getKey())));
            }
        }
        return changed;
    }
}
