package dev.firth.catalog;

import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The names in one database. They are exact: case counts, and a dot or a slash is a character like any other. */
record Tree(Entry database) {
    static final int LONGEST_NAME = 255;
    static final int DEEPEST = 32;

    /** The database itself for the empty namespace, and null if there is no such namespace. */
    @Nullable
    Entry namespace(Entries entries, Namespace namespace) throws SQLException {
        Entry entry = database;
        for (int i = 0; entry != null && i < namespace.length(); i++) {
            entry = entries.find(entry.id(), Entry.Kind.NAMESPACE, namespace.level(i));
        }
        return entry;
    }

    /** Never the empty one, which holds only namespaces. */
    Entry requireNamespace(Entries entries, Namespace namespace) throws SQLException {
        Entry entry = namespace.isEmpty() ? null : namespace(entries, namespace);
        if (entry == null) {
            throw CatalogErrors.noNamespace(namespace);
        }
        return entry;
    }

    /** Makes the levels that are missing. */
    Entry makeNamespace(Entries entries, Namespace namespace) throws SQLException {
        if (namespace.length() > DEEPEST) {
            throw CatalogErrors.tooDeep();
        }
        Entry entry = database;
        for (String level : namespace.levels()) {
            Entry child = entries.find(entry.id(), Entry.Kind.NAMESPACE, level);
            if (child == null) {
                child = Entry.create(entry.id(), Entry.Kind.NAMESPACE, valid(level), Map.of());
                entries.insert(child);
            }
            entry = child;
        }
        return entry;
    }

    /** The table, mirror or view of this name, or null. */
    @Nullable
    Entry relation(Entries entries, TableIdentifier name) throws SQLException {
        Entry parent = namespace(entries, name.namespace());
        return parent == null ? null : entries.find(parent.id(), Entry.Kind.TABLE, name.name());
    }

    @Nullable
    Entry relation(Store store, TableIdentifier name) {
        return store.read(entries -> Optional.ofNullable(relation(entries, name)))
                .orElse(null);
    }

    /** Refuses a name that is taken, or whose namespace is missing. */
    void addRelation(Entries entries, TableIdentifier name, Entry.Kind kind, Map<String, String> body)
            throws SQLException {
        Entry parent = requireNamespace(entries, name.namespace());
        Entry rival = entries.find(parent.id(), kind, name.name());
        if (rival != null) {
            throw CatalogErrors.exists(kind, rival, name);
        }
        entries.insert(Entry.create(parent.id(), kind, valid(name.name()), body));
    }

    static String valid(String name) {
        if (name.isEmpty() || name.length() > LONGEST_NAME) {
            throw CatalogErrors.badName(name.isEmpty() ? "is empty" : "is too long");
        } else if (name.codePoints()
                .anyMatch(point -> Character.isISOControl(point) || Character.getType(point) == Character.SURROGATE)) {
            throw CatalogErrors.badName("holds a control character, or half a surrogate pair");
        }
        return name;
    }
}
