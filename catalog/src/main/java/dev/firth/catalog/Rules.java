package dev.firth.catalog;

import dev.firth.catalog.sql.Change;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.Json;
import dev.firth.query.syntax.Token;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one type of object takes in its statements, and what it shows. All take a {@code COMMENT}. */
interface Rules {
    String COMMENT = "COMMENT";

    /** The keys of {@code CREATE}'s options, or null where any may be given. */
    @Nullable
    List<String> keys();

    /** The keys that {@code SET} takes, or null where it takes any. */
    default @Nullable List<String> mutableKeys() {
        return keys();
    }

    /** The entry with the options that are given. */
    Entry assign(Entries entries, Entry entry, Options options) throws SQLException;

    /** By each option that {@code UNSET} takes, its key in the body. */
    default Map<String, String> removable(Entry entry) {
        return Map.of();
    }

    /** What {@code SHOW} gives besides the name, the comment and the time. */
    List<String> columns();

    /** The columns, and whatever else {@code DESCRIBE} gives. */
    Map<String, @Nullable Object> describe(Entries entries, Entry entry) throws SQLException;

    /** What {@link #describe} tells, as the API takes options: in lower case, and with a group as an object. */
    default Map<String, @Nullable Object> options(Entries entries, Entry entry) throws SQLException {
        return describe(entries, entry);
    }

    /** A change that only this type has. */
    default Entry special(Entries entries, Entry entry, Change change) throws SQLException {
        throw new IllegalArgumentException("The parser let a change through that " + entry.kind() + " does not have");
    }

    default Entry create(Entries entries, Entry blank, Options options) throws SQLException {
        return set(entries, blank, options, keys());
    }

    /** Any change but a rename. */
    default Entry change(Entries entries, Entry entry, Change change) throws SQLException {
        if (change instanceof Change.Assign assign) {
            return set(entries, entry, assign.options(), mutableKeys());
        } else if (change instanceof Change.Unset unset) {
            Map<String, String> removable = new TreeMap<>(removable(entry));
            removable.put(COMMENT, Entry.COMMENT);
            Entry changed = entry;
            for (Token key : unset.keys()) {
                Options.requireAmong(key, List.copyOf(removable.keySet()));
                changed = changed.with(Objects.requireNonNull(removable.get(Options.keyOf(key))), null);
            }
            return changed;
        }
        return special(entries, entry, change);
    }

    default Map<String, @Nullable Object> row(Entries entries, Entry entry) throws SQLException {
        Map<String, @Nullable Object> row =
                Json.object("name", entry.name(), "created_on", entry.optional(Entry.CREATED));
        row.putAll(describe(entries, entry));
        row.put("comment", entry.optional(Entry.COMMENT));
        return row;
    }

    default List<String> allColumns() {
        return Stream.of(List.of("created_on", "name"), columns(), List.of("comment"))
                .flatMap(List::stream)
                .toList();
    }

    /** Of a volume, an integration, a connection or a database. */
    static Rules of(Catalog catalog, Resolver names, ObjectType type) {
        return type == ObjectType.DATABASE
                ? new ContainerRules(names)
                : new AccountStatements(catalog, names).rules(type);
    }

    /** The name of what an entry uses. */
    static @Nullable String nameOf(Entries entries, Entry entry, String key) throws SQLException {
        Entry used = entries.withId(entry.optional(key));
        return used == null ? null : used.name();
    }

    /** The entry with an option that is true or false, if it is given. */
    static Entry withTruth(Entry entry, String key, Options options, String option) {
        return options.has(option) ? entry.with(key, Boolean.toString(options.truth(option))) : entry;
    }

    private Entry set(Entries entries, Entry entry, Options options, @Nullable List<String> keys) throws SQLException {
        if (keys != null) {
            options.only(Stream.concat(keys.stream(), Stream.of(COMMENT)).toList());
        }
        return assign(
                entries, options.has(COMMENT) ? entry.with(Entry.COMMENT, options.text(COMMENT)) : entry, options);
    }
}
