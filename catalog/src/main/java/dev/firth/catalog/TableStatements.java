package dev.firth.catalog;

import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.sql.Change;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Names;
import dev.firth.catalog.store.Trail;
import dev.firth.formats.Json;
import dev.firth.query.Rows;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The statements about tables and views. */
record TableStatements(Catalog catalog, Resolver names) implements ObjectStatements {
    private record Found(Trail trail, Definition definition) {}

    /** A linked database's table may be newer than the last discovery. */
    static TableStatements about(Catalog catalog, Resolver names, Statement.Target target) {
        Resolver.Located table = catalog.store().read(entries -> names.locate(entries, target));
        if (LinkRules.isLinked(table.tree().database())) {
            new Database(catalog, table.tree()).expect(table.identifier());
        }
        return new TableStatements(catalog, names);
    }

    @Override
    public Rows create(Statement.Create create) {
        return new TableLinking(catalog, names).create(create);
    }

    @Override
    public Rows alter(Statement.Alter alter) {
        Statement.Target target = alter.target();
        if (alter.change() instanceof Change.Rename rename) {
            return rename(alter, rename.to());
        }
        Found found = catalog.store().find(entries -> {
            Trail trail = names.find(entries, target, alter.ifExists());
            if (trail == null) {
                return null;
            }
            boolean plain = alter.change() instanceof Change.Refresh refresh
                    && refresh.path() == null
                    && refresh.options().all().isEmpty();
            Rights.require(entries, names.principal(), trail, plain ? Privilege.OPERATE : Privilege.OWNERSHIP);
            Entry entry = trail.last();
            if (!(alter.change() instanceof Change.Refresh)) {
                // A lake's table has the server's flags, and a linked database's its options.
                boolean hasOwn = entry.optional(Definition.LAKE) == null && !entry.is(Definition.IS_DISCOVERED);
                Entry.Kind kind = hasOwn ? entry.kind() : Entry.Kind.TABLE;
                entry = new TableRules(catalog, names, kind).change(entries, entry, alter.change());
            }
            return new Found(trail, Definition.read(entries, entry));
        });
        if (found == null) {
            return SqlErrors.absent(target);
        } else if (alter.change() instanceof Change.Refresh refresh) {
            if (found.definition.isSwept()) {
                // It may be another table by now, with an entry of its own.
                refresh.options().only();
                LoadedTable table =
                        database(found.trail).load(found.trail.identifier()).table();
                catalog.absorber().now(found.trail.last().id(), () -> table);
                if (table.stale() != null) {
                    throw new FirthException(ErrorCode.CATALOG_FAILED, table.stale(), "Try again");
                }
                return Results.status(target + " is at " + table.location() + ".");
            }
            return new TableRefreshes(catalog, target).refresh(found.definition, refresh);
        } else if (found.definition.isSwept()) {
            return comment(found.trail, found.definition.table().optional(Entry.COMMENT));
        }
        new TableRefreshes(catalog, target).redefine(found.trail.last(), found.definition);
        return SqlErrors.altered();
    }

    /** A mirror or a link is only unlinked. */
    @Override
    public Rows drop(Statement.Drop drop) {
        Statement.Target target = drop.target();
        Trail trail = catalog.store().find(entries -> names.find(entries, target, drop.ifExists()));
        if (trail == null) {
            return SqlErrors.absent(target);
        }
        boolean dropped = target.type() == ObjectType.VIEW
                ? database(trail).relations().dropView(trail.identifier())
                : database(trail).drop(trail.identifier(), drop.mode().equals("PURGE"));
        return dropped ? SqlErrors.dropped(target) : SqlErrors.absent(target);
    }

    @Override
    public Rows describe(Statement.Target target) {
        Trail trail = catalog.store().read(entries -> names.require(entries, target));
        Schema schema = target.type() == ObjectType.VIEW
                ? database(trail).relations().loadView(trail.identifier()).schema()
                : database(trail).load(trail.identifier()).table().parse().schema();
        return Results.of(
                List.of("name", "type", "kind", "null?", "comment"),
                schema.columns().stream()
                        .map(column -> Json.object(
                                "name", column.name(),
                                "type", column.type(),
                                "kind", "COLUMN",
                                "null?", column.isOptional() ? "Y" : "N",
                                "comment", column.doc()))
                        .toList());
    }

    /** The first database starts empty, and a script may not name a schema at all. */
    static void makeFirstSchema(Catalog catalog, Entries entries, Resolver.Located table) throws SQLException {
        if (isFirstSchema(catalog, table)) {
            table.tree().makeNamespace(entries, table.namespace());
        }
    }

    static boolean isFirstSchema(Catalog catalog, Resolver.Located table) {
        return catalog.isHome(table.tree().database())
                && Stream.of(ServedLake.TOP, Resolver.PUBLIC).map(Namespace::of).anyMatch(table.namespace()::equals);
    }

    /** In a linked database it is a property of the table itself. */
    private Rows comment(Trail table, @Nullable String comment) {
        MetadataUpdate update = comment == null
                ? new MetadataUpdate.RemoveProperties(Set.of(Entry.COMMENT))
                : new MetadataUpdate.SetProperties(Map.of(Entry.COMMENT, comment));
        database(table).commit(List.of(new Database.Change(table.identifier(), List.of(), List.of(update))));
        return SqlErrors.altered();
    }

    private Rows rename(Statement.Alter alter, Statement.Target to) {
        Trail from = catalog.store().find(entries -> names.find(entries, alter.target(), alter.ifExists()));
        Resolver.Located place =
                to.name().size() == 1 ? null : catalog.store().read(entries -> names.locate(entries, to));
        Entry other = place == null ? null : place.tree().database();
        if (from != null && (LinkRules.isLinked(from.database()) || (other != null && LinkRules.isLinked(other)))) {
            if (other != null && !other.id().equals(from.database().id())) {
                throw SqlErrors.refused(
                        alter.target(), "cannot move into or out of a linked database", "Copy it instead");
            }
            database(from)
                    .rename(
                            from.identifier(),
                            TableIdentifier.of(
                                    place == null ? from.parent().namespace() : place.namespace(),
                                    to.last().stored()));
            return SqlErrors.altered();
        }
        return catalog.store().write(entries -> {
            Trail trail = names.find(entries, alter.target(), alter.ifExists());
            if (trail == null) {
                return SqlErrors.absent(alter.target());
            }
            Entry entry = database(trail).relations().movable(entries, trail);
            // A bare name stays in the table's schema, which is what people mean, though Snowflake moves it.
            Trail parent = place == null ? trail.parent() : place.tree().requireNamespace(entries, place.namespace());
            Rights.require(entries, names.principal(), parent, Privilege.toCreate(to.type()));
            Entry rival = entries.find(parent.last().id(), entry.kind(), to.last());
            if (rival != null && !rival.equals(entry)) {
                throw SqlErrors.exists(to);
            }
            entries.replace(
                    entry.movedTo(parent.last().id(), Names.valid(to.last().stored())));
            return SqlErrors.altered();
        });
    }

    private Database database(Trail trail) {
        return new Database(catalog, new Tree(trail.database(), names.principal()));
    }
}
