package dev.firth.catalog;

import dev.firth.catalog.access.Rights;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Trail;
import dev.firth.query.Name;
import dev.firth.query.Rows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;

/** {@code SHOW} of databases and of what is in them. */
record Listings(Catalog catalog, Resolver names) {
    Rows show(Statement.Show show) {
        Rules rules = show.type() == ObjectType.TABLE || show.type() == ObjectType.VIEW
                ? new TableRules(catalog, names, Entry.Kind.of(show.type()))
                : new ContainerRules(names);
        return catalog.store().read(entries -> {
            List<Map<String, ?>> rows = new ArrayList<>();
            for (Trail trail : Results.limited(matching(entries, show), show.filter())) {
                rows.add(rules.row(entries, trail.last()));
            }
            return Results.of(rules.allColumns(), rows);
        });
    }

    private List<Trail> matching(Entries entries, Statement.Show show) throws SQLException {
        Rights rights = Rights.of(entries, names.principal());
        List<Trail> trails = new ArrayList<>();
        for (Trail top : places(entries, show)) {
            String outage = LinkStatus.outage(entries, top.database());
            if (outage != null) {
                names.principal().warn("The names in " + Name.of(top.database().name()) + " are stale. " + outage);
            }
            if (show.type() == ObjectType.DATABASE) {
                trails.add(top);
            } else {
                entries.below(top).stream().filter(rights::sees).forEach(trails::add);
            }
        }
        trails.removeIf(trail -> trail.last().kind().type != show.type()
                || !show.filter().keeps(trail.last().name()));
        return trails;
    }

    private List<Trail> places(Entries entries, Statement.Show show) throws SQLException {
        Statement.Target in = show.in();
        if (in != null && !in.name().isEmpty()) {
            // Snowflake takes a bare name here for a schema. One that is none may well be a database.
            Trail database = in.name().size() > 1 || names.find(entries, in) != null
                    ? null
                    : names.find(entries, new Statement.Target(ObjectType.DATABASE, in.name(), in.at()));
            return List.of(database == null ? names.require(entries, in) : database);
        }
        List<Trail> places = new ArrayList<>();
        boolean all = show.everywhere() || show.type() == ObjectType.DATABASE;
        boolean whole = all || (in == null ? show.type() == ObjectType.SCHEMA : in.type() == ObjectType.DATABASE);
        Namespace schema =
                Namespace.of(whole ? new String[0] : names.place().schema().toArray(String[]::new));
        for (Entry database : entries.all(Entry.Kind.DATABASE)) {
            Trail trail = (all || database.name().equals(names.place().database())) && names.sees(entries, database)
                    ? new Tree(database, names.principal()).namespace(entries, schema)
                    : null;
            if (trail != null) {
                places.add(trail);
            }
        }
        return places;
    }
}
