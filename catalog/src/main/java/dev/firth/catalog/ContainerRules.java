package dev.firth.catalog;

import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Options;
import dev.firth.formats.Json;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A database or a schema, whose volume and integration are the defaults of the tables that are made in it. */
record ContainerRules(Resolver names) implements Rules {
    static final String VOLUME = "EXTERNAL_VOLUME";
    static final String CATALOG = "CATALOG";

    @Override
    public List<String> keys() {
        return List.of(VOLUME, CATALOG);
    }

    @Override
    public Entry assign(Entries entries, Entry entry, Options options) throws SQLException {
        Entry changed = options.has(VOLUME)
                ? entry.with(Entry.VOLUME, names.used(entries, options, VOLUME, ObjectType.VOLUME))
                : entry;
        if (!options.has(CATALOG)) {
            return changed;
        }
        // Snowflake's word for its own tables, which here are those that Iceberg clients make.
        boolean own = options.value(CATALOG).at().upper().equals("SNOWFLAKE");
        return changed.with(
                Entry.INTEGRATION, own ? null : names.used(entries, options, CATALOG, ObjectType.INTEGRATION));
    }

    @Override
    public Map<String, String> removable(Entry entry) {
        return Map.of(VOLUME, Entry.VOLUME, CATALOG, Entry.INTEGRATION);
    }

    @Override
    public List<String> columns() {
        return List.of("database_name", "external_volume", "catalog");
    }

    @Override
    public Map<String, @Nullable Object> describe(Entries entries, Entry entry) throws SQLException {
        Trail trail = entries.trail(entry);
        return Json.object(
                "name", entry.kind() == Entry.Kind.DATABASE ? entry.name() : String.join(".", trail.names()),
                "database_name", trail.database().name(),
                "external_volume", Rules.nameOf(entries, entry, Entry.VOLUME),
                "catalog", Rules.nameOf(entries, entry, Entry.INTEGRATION));
    }
}
