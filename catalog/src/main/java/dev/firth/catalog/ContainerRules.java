package dev.firth.catalog;

import dev.firth.catalog.sql.Change;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Trail;
import dev.firth.formats.Json;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A database or a schema, whose volume and integration are the defaults of the tables that are made in it. */
record ContainerRules(Resolver names) implements Rules {
    static final String VOLUME = "EXTERNAL_VOLUME";
    static final String CATALOG = "CATALOG";

    @Override
    public List<String> keys() {
        return List.of(VOLUME, CATALOG);
    }

    /** A linked database also takes the options of sync, for the Delta tables that its catalog names. */
    @Override
    public Entry create(Entries entries, Entry blank, Options options) throws SQLException {
        if (blank.kind() != Entry.Kind.DATABASE || !options.has(LinkRules.OPTION)) {
            return Rules.super.create(entries, blank, options);
        }
        options.only(Stream.concat(
                        Stream.of(LinkRules.OPTION, LinkRules.CASE, VOLUME, COMMENT), SyncSettings.OPTIONS.stream())
                .toList());
        Entry linked = new LinkRules(names).link(entries, assign(entries, blank, options), options);
        return SyncSettings.assign(linked, options)
                .with(Entry.COMMENT, options.has(COMMENT) ? options.text(COMMENT) : null);
    }

    @Override
    public Entry change(Entries entries, Entry entry, Change change) throws SQLException {
        if (!LinkRules.isLinked(entry)) {
            return Rules.super.change(entries, entry, change);
        }
        names.principal().requireAdministrator("change a linked database");
        if (!(change instanceof Change.Assign assign)) {
            return Rules.super.change(entries, entry, change);
        }
        Options options = assign.options()
                .only(Stream.concat(Stream.of(VOLUME, COMMENT), SyncSettings.OPTIONS.stream())
                        .toList());
        Entry changed = SyncSettings.assign(assign(entries, entry, options), options);
        return options.has(COMMENT) ? changed.with(Entry.COMMENT, options.text(COMMENT)) : changed;
    }

    @Override
    public Entry special(Entries entries, Entry entry, Change change) {
        return new LinkRules(names).change(entry, change);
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
        return LinkRules.isLinked(entry) ? Map.of() : Map.of(VOLUME, Entry.VOLUME, CATALOG, Entry.INTEGRATION);
    }

    @Override
    public List<String> columns() {
        return List.of("database_name", "external_volume", "catalog", "linked_catalog");
    }

    @Override
    public Map<String, @Nullable Object> describe(Entries entries, Entry entry) throws SQLException {
        Trail trail = entries.trail(entry);
        Map<String, @Nullable Object> link = LinkRules.describe(entries, entry);
        return Json.object(
                "name", entry.kind() == Entry.Kind.DATABASE ? entry.name() : String.join(".", trail.names()),
                "database_name", trail.database().name(),
                "external_volume", Rules.nameOf(entries, entry, Entry.VOLUME),
                "catalog", Rules.nameOf(entries, entry, Entry.INTEGRATION),
                "linked_catalog", link == null ? null : Json.write(link));
    }

    @Override
    public Map<String, @Nullable Object> options(Entries entries, Entry entry) throws SQLException {
        Map<String, @Nullable Object> link = LinkRules.describe(entries, entry);
        Map<String, @Nullable Object> inLowerCase = Json.object();
        if (link != null) {
            link.forEach((key, value) -> inLowerCase.put(key.toLowerCase(Locale.ROOT), value));
        }
        String sensitivity = LinkRules.CASE.toLowerCase(Locale.ROOT);
        return Json.object(
                "external_volume",
                Rules.nameOf(entries, entry, Entry.VOLUME),
                "catalog",
                Rules.nameOf(entries, entry, Entry.INTEGRATION),
                sensitivity,
                inLowerCase.remove(sensitivity),
                "linked_catalog",
                link == null ? null : inLowerCase);
    }
}
