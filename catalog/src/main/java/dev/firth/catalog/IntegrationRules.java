package dev.firth.catalog;

import dev.firth.catalog.access.StoredSettings;
import dev.firth.catalog.access.Vault;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.Json;
import dev.firth.links.Remote;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A catalog integration: where its tables are named, which format they have, and how often they are polled. */
record IntegrationRules(Vault vault) implements Rules {
    static final String NAMESPACE_OPTION = "CATALOG_NAMESPACE";
    static final String FILES = "OBJECT_STORE";
    static final String NAMESPACE = "catalog-namespace";

    private static final String SOURCE = "catalog-source";
    private static final String INTERVAL = "REFRESH_INTERVAL_SECONDS";

    /** One with files alone, which is not stored. */
    static Entry ofFiles(String format) {
        return Entry.create(
                Entry.ROOT,
                Entry.Kind.INTEGRATION,
                format,
                Map.of(SOURCE, FILES, Definition.FORMAT, format, Definition.ENABLED, "true"));
    }

    /** Whether it is with another catalog, rather than with files alone. */
    static boolean isRemote(Entry integration) {
        return !integration.required(SOURCE).equals(FILES);
    }

    /** Whether its catalog holds only pointers, to files that Firth itself reads and writes, under lower-case names. */
    static boolean isMetastore(Entry integration) {
        return List.of("GLUE", "HIVE").contains(integration.required(SOURCE));
    }

    @Override
    public List<String> keys() {
        return Stream.concat(
                        Stream.of("CATALOG_SOURCE", "TABLE_FORMAT", "ENABLED", INTERVAL, NAMESPACE_OPTION),
                        RemoteOptions.keys().stream())
                .toList();
    }

    @Override
    public List<String> mutableKeys() {
        return List.of("ENABLED", INTERVAL, RemoteOptions.LOGIN);
    }

    @Override
    public Entry create(Entries entries, Entry blank, Options options) throws SQLException {
        String source = options.choice("CATALOG_SOURCE", FILES, "ICEBERG_REST", "POLARIS", "GLUE", "HIVE");
        Entry entry = Rules.super
                .create(entries, blank.with(Definition.ENABLED, "true"), options)
                .with(SOURCE, source)
                .with(Definition.FORMAT, options.choice("TABLE_FORMAT", "DELTA", "ICEBERG"));
        if (!isRemote(entry)) {
            options.only("CATALOG_SOURCE", "TABLE_FORMAT", "ENABLED", INTERVAL, COMMENT);
            return entry;
        }
        Map<String, String> body = new TreeMap<>(entry.body());
        body.putAll(
                new RemoteOptions(vault).read(isMetastore(entry) ? source.toLowerCase(Locale.ROOT) : "rest", options));
        return checked(entry.withBody(body)
                .with(NAMESPACE, options.has(NAMESPACE_OPTION) ? options.text(NAMESPACE_OPTION) : null));
    }

    @Override
    public Entry assign(Entries entries, Entry entry, Options options) {
        Entry changed = Rules.withTruth(entry, Definition.ENABLED, options, "ENABLED");
        if (options.has(INTERVAL) || entry.optional(Definition.INTERVAL) == null) {
            long seconds = options.has(INTERVAL) ? options.number(INTERVAL, 1, 86_400) : Definition.USUAL_INTERVAL;
            changed = changed.with(Definition.INTERVAL, Long.toString(seconds));
        }
        if (entry.optional(SOURCE) == null || !options.has(RemoteOptions.LOGIN)) {
            return changed;
        }
        return checked(
                changed.withBody(new RemoteOptions(vault).rotate(changed.body(), options.group(RemoteOptions.LOGIN))));
    }

    @Override
    public List<String> columns() {
        return List.of("catalog_source", "table_format", "enabled", "refresh_interval_seconds");
    }

    @Override
    public Map<String, @Nullable Object> describe(Entries entries, Entry entry) {
        return Json.object(
                "catalog_source", entry.required(SOURCE),
                "table_format", entry.required(Definition.FORMAT),
                "enabled", entry.is(Definition.ENABLED),
                "refresh_interval_seconds", Long.valueOf(entry.required(Definition.INTERVAL)),
                "catalog_namespace", entry.optional(NAMESPACE),
                "settings", isRemote(entry) ? Json.write(StoredSettings.shown(entry.body())) : null);
    }

    @Override
    public Map<String, @Nullable Object> options(Entries entries, Entry entry) {
        Map<String, @Nullable Object> options = describe(entries, entry);
        options.put("settings", isRemote(entry) ? StoredSettings.shown(entry.body()) : null);
        return options;
    }

    /** References may be a server's, so settings that have any are checked when they are used. */
    private Entry checked(Entry entry) {
        String origin = Remotes.origin(entry);
        if (!StoredSettings.hasReferences(entry.body())) {
            Remote.check(StoredSettings.reveal(entry.body(), vault, origin), origin);
        }
        return entry;
    }
}
