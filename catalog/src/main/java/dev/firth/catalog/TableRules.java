package dev.firth.catalog;

import dev.firth.catalog.sql.Options;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Trail;
import dev.firth.formats.Json;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The options of a table of one kind. A native table and a view have only a comment. */
record TableRules(Catalog catalog, Resolver names, Entry.Kind kind) implements Rules {
    static final String AUTO_REFRESH = "AUTO_REFRESH";

    private static final String REFRESH_ON_LOAD = "REFRESH_ON_LOAD";
    private static final String REPLACE_INVALID = "REPLACE_INVALID_CHARACTERS";

    @Override
    public List<String> keys() {
        List<String> keys = new ArrayList<>(mutableKeys());
        keys.addAll(List.of(ContainerRules.CATALOG, ContainerRules.VOLUME, TableSources.BASE_LOCATION));
        keys.addAll(List.of(Options.COPY_GRANTS, TableSources.TABLE_NAME, IntegrationRules.NAMESPACE_OPTION));
        if (kind == Entry.Kind.MIRROR) {
            keys.addAll(List.of(VolumeRules.METADATA_VOLUME, TableSources.MIRROR_LOCATION));
            keys.addAll(SyncSettings.ONCE);
        } else {
            keys.add(TableSources.METADATA_FILE_PATH);
        }
        return keys;
    }

    @Override
    public List<String> mutableKeys() {
        List<String> keys = new ArrayList<>();
        if (kind.isFollowed()) {
            keys.addAll(List.of(AUTO_REFRESH, REFRESH_ON_LOAD, REPLACE_INVALID));
        }
        if (kind == Entry.Kind.MIRROR) {
            keys.addAll(SyncSettings.OPTIONS);
            keys.addAll(List.of(Publications.CATALOG_OPTION, Publications.NAMESPACE_OPTION, Publications.NAME_OPTION));
        }
        return keys;
    }

    @Override
    public Entry assign(Entries entries, Entry entry, Options options) throws SQLException {
        if (options.has(REPLACE_INVALID)) {
            // It tells Snowflake how to read bytes that are not UTF-8. Each engine reads the files itself here.
            options.truth(REPLACE_INVALID);
        }
        Entry changed = Rules.withTruth(
                Publications.assign(entries, names, entry, options), Definition.AUTO_REFRESH, options, AUTO_REFRESH);
        return SyncSettings.assign(
                Rules.withTruth(changed, Definition.REFRESH_ON_LOAD, options, REFRESH_ON_LOAD), options);
    }

    @Override
    public Map<String, String> removable(Entry entry) {
        return kind.isFollowed()
                ? Map.of(
                        AUTO_REFRESH,
                        Definition.AUTO_REFRESH,
                        REFRESH_ON_LOAD,
                        Definition.REFRESH_ON_LOAD,
                        Publications.CATALOG_OPTION,
                        Publications.CATALOG)
                : Map.of();
    }

    @Override
    public List<String> columns() {
        return kind == Entry.Kind.VIEW
                ? List.of("database_name", "schema_name")
                : List.of(
                        "database_name",
                        "schema_name",
                        "kind",
                        "external_volume_name",
                        "catalog_name",
                        "location",
                        "mirror_location",
                        "auto_refresh",
                        "refresh_on_load",
                        "options",
                        "published_as",
                        "last_error");
    }

    @Override
    public Map<String, @Nullable Object> describe(Entries entries, Entry entry) throws SQLException {
        Trail schema = entries.trail(entry).parent();
        Definition definition = Definition.read(entries, entry);
        boolean followed = entry.kind().isFollowed();
        Map<String, String> options = Entry.below(entry.body(), SyncSettings.PREFIX);
        return Json.object(
                "database_name",
                schema.database().name(),
                "schema_name",
                String.join(".", schema.names()),
                "kind",
                followed ? entry.kind() : "NATIVE",
                "external_volume_name",
                Rules.nameOf(entries, entry, Entry.VOLUME),
                "catalog_name",
                Rules.nameOf(entries, entry, Entry.INTEGRATION),
                "location",
                followed ? Definition.source(entry) : entry.optional(Definition.METADATA),
                "mirror_location",
                entry.optional(Definition.MIRROR),
                "auto_refresh",
                followed && (definition.isPolled() || definition.isSwept()),
                "refresh_on_load",
                followed && definition.refreshesOnLoad(),
                "options",
                options.isEmpty() ? null : Json.write(options),
                "published_as",
                Publications.describe(entries, entry),
                "last_error",
                Diagnoses.lastError(entries, definition));
    }
}
