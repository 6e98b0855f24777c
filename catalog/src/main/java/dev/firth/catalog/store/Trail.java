package dev.firth.catalog.store;

import dev.firth.query.Name;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** An entry, after the database and the namespaces that hold it. */
public record Trail(List<Entry> entries) {
    public static Trail of(Entry top) {
        return new Trail(List.of(top));
    }

    public Trail to(Entry child) {
        List<Entry> longer = new ArrayList<>(entries);
        longer.add(child);
        return new Trail(longer);
    }

    public Trail parent() {
        return new Trail(entries.subList(0, entries.size() - 1));
    }

    public Entry database() {
        return entries.get(0);
    }

    public Entry last() {
        return entries.get(entries.size() - 1);
    }

    /** The names after the database's. */
    public List<String> names() {
        return entries.stream().skip(1).map(Entry::name).toList();
    }

    /** Of a database or a namespace. */
    public Namespace namespace() {
        return Namespace.of(names().toArray(String[]::new));
    }

    /** Of a table or a view. */
    public TableIdentifier identifier() {
        return TableIdentifier.of(parent().namespace(), last().name());
    }

    /** The innermost value of a key. */
    public @Nullable String inherited(String key) {
        String value = null;
        for (Entry entry : entries) {
            value = entry.body().getOrDefault(key, value);
        }
        return value;
    }

    /** As a statement names it. */
    @Override
    public String toString() {
        return Name.join(entries.stream().map(entry -> Name.of(entry.name())).toList());
    }
}
