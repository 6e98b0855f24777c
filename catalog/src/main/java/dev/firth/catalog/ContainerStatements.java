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
import dev.firth.query.Name;
import dev.firth.query.Rows;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;

/** The statements about databases and schemas. */
record ContainerStatements(Catalog catalog, Resolver names) implements ObjectStatements {
    @Override
    public Rows create(Statement.Create create) {
        Statement.Target target = create.target();
        Rows done = catalog.store().write(entries -> {
            Trail old = names.find(entries, target);
            if (old != null && !create.replace()) {
                return SqlErrors.kept(create);
            } else if (old != null) {
                remove(entries, old, target, "");
            }
            Entry made =
                    target.type() == ObjectType.DATABASE ? addDatabase(entries, create) : addSchema(entries, target);
            entries.replace(new ContainerRules(names).create(entries, made, create.options()));
            return SqlErrors.created(target);
        });
        return create.options().has(LinkRules.OPTION) ? withDiscovery(target, done) : done;
    }

    @Override
    public Rows alter(Statement.Alter alter) {
        Change change = alter.change();
        boolean ofLink =
                !(change instanceof Change.Rename || change instanceof Change.Assign || change instanceof Change.Unset);
        Optional<Entry> altered = catalog.store().write(entries -> {
            Trail trail = names.find(entries, alter.target(), alter.ifExists());
            if (trail == null) {
                return Optional.empty();
            } else if (ofLink && !LinkRules.isLinked(trail.last())) {
                throw SqlErrors.refused(alter.target(), "is not linked to a catalog", "Name one that is");
            } else if (change instanceof Change.Refresh) {
                Rights.require(entries, names.principal(), trail, Privilege.OPERATE);
                return Optional.of(trail.last());
            }
            Rights.require(entries, names.principal(), trail, Privilege.OWNERSHIP);
            Entry entry = change instanceof Change.Rename rename
                    ? renamed(entries, trail, alter.target(), rename.to())
                    : new ContainerRules(names).change(entries, trail.last(), change);
            entries.replace(entry);
            if (LinkRules.isLinked(entry)) {
                Discovery.prune(entries, entry);
            }
            return Optional.of(entry);
        });
        if (altered.isEmpty()) {
            return SqlErrors.absent(alter.target());
        } else if (change instanceof Change.Refresh) {
            catalog.discoveries().run(altered.get());
        } else if (LinkRules.isLinked(altered.get()) && !(change instanceof Change.Rename)) {
            return withDiscovery(alter.target(), SqlErrors.altered());
        }
        return SqlErrors.altered();
    }

    @Override
    public Rows drop(Statement.Drop drop) {
        return catalog.store().write(entries -> {
            Trail trail = names.find(entries, drop.target(), drop.ifExists());
            if (trail == null) {
                return SqlErrors.absent(drop.target());
            }
            remove(entries, trail, drop.target(), drop.mode());
            return SqlErrors.dropped(drop.target());
        });
    }

    /** As in Snowflake, it lists what is directly inside. */
    @Override
    public Rows describe(Statement.Target target) {
        List<Entry> inside = catalog.store().read(entries -> {
            Trail trail = names.require(entries, target);
            Rights rights = Rights.of(entries, names.principal());
            return entries.children(trail.last().id()).stream()
                    .filter(child -> rights.sees(trail.to(child)))
                    .toList();
        });
        return Results.of(
                List.of("created_on", "name", "kind"),
                inside.stream()
                        .map(child -> Json.object(
                                "created_on", child.optional(Entry.CREATED),
                                "name", child.name(),
                                "kind", child.kind().type))
                        .toList());
    }

    /** The statement stands even if the other catalog is down. */
    private Rows withDiscovery(Statement.Target target, Rows done) {
        Entry database =
                catalog.store().read(entries -> names.require(entries, target)).last();
        try {
            if (LinkRules.isLinked(database) && !database.is(LinkRules.SUSPENDED)) {
                catalog.discoveries().run(database);
            }
            return done;
        } catch (FirthException e) {
            return Results.status(List.of(
                    String.valueOf(done.values().get(0).get(0)),
                    "Warning: its discovery failed. " + e.getMessage() + ". " + e.hint()));
        }
    }

    private Entry addDatabase(Entries entries, Statement.Create create) throws SQLException {
        Statement.Target target = create.target();
        names.principal().requireAdministrator("create a database");
        Entry database = Entry.create(
                Entry.ROOT, Entry.Kind.DATABASE, Names.valid(target.last().stored()), Map.of());
        entries.insert(database);
        if (!create.options().has(LinkRules.OPTION)) {
            new Tree(database, names.principal()).makeNamespace(entries, Namespace.of(Resolver.PUBLIC));
        }
        return database;
    }

    private Entry addSchema(Entries entries, Statement.Target target) throws SQLException {
        Resolver.Located located = names.locate(entries, target);
        Rights.require(entries, names.principal(), parentOf(entries, located, target), Privilege.CREATE_SCHEMA);
        if (located.tree().namespace(entries, located.asNamespace()) != null) {
            throw SqlErrors.exists(target);
        }
        return located.tree().makeNamespace(entries, located.asNamespace()).last();
    }

    /** It must exist, or a mistyped database would pass for a schema to nest in. */
    private Trail parentOf(Entries entries, Resolver.Located located, Statement.Target target) throws SQLException {
        Trail parent = located.tree().namespace(entries, located.namespace());
        if (parent == null || (!located.namespace().isEmpty() && !Rights.sees(entries, names.principal(), parent))) {
            List<Name> above = target.name().subList(0, target.name().size() - 1);
            throw SqlErrors.missing(
                    new Statement.Target(
                            above.size() == 1 ? ObjectType.DATABASE : ObjectType.SCHEMA, above, target.at()),
                    "");
        }
        return parent;
    }

    private Entry renamed(Entries entries, Trail trail, Statement.Target from, Statement.Target to)
            throws SQLException {
        List<Trail> inside = movableContents(entries, trail, from);
        Trail parent = trail.parent();
        if (to.name().size() > 1) {
            parent = parentOf(entries, names.locate(entries, to), to);
            if (LinkRules.isLinked(parent.database())) {
                throw SqlErrors.refused(from, "cannot move into a linked database", "Choose another place");
            }
        }
        String parentId =
                from.type() == ObjectType.DATABASE ? Entry.ROOT : parent.last().id();
        if (from.type() == ObjectType.SCHEMA) {
            Rights.require(entries, names.principal(), parent, Privilege.CREATE_SCHEMA);
            int deeper = parent.entries().size() - trail.parent().entries().size();
            if (parent.entries().contains(trail.last())) {
                throw SqlErrors.refused(from, "cannot move into itself", "Choose another place");
            } else if (Stream.concat(inside.stream(), Stream.of(trail))
                    .anyMatch(item ->
                            item.last().kind().isContainer() && item.names().size() + deeper > Tree.DEEPEST)) {
                throw CatalogErrors.tooDeep();
            }
        }
        Entry rival = entries.find(parentId, trail.last().kind(), to.last());
        if (rival != null && !rival.equals(trail.last())) {
            throw SqlErrors.exists(to);
        }
        return trail.last().movedTo(parentId, Names.valid(to.last().stored()));
    }

    /** Links go with it. What only the store knows, a native table's pointer or a view, needs {@code CASCADE}. */
    private void remove(Entries entries, Trail trail, Statement.Target target, String mode) throws SQLException {
        Rights.require(entries, names.principal(), trail, Privilege.OWNERSHIP);
        for (Trail inside : movableContents(entries, trail, target)) {
            Entry.Kind kind = inside.last().kind();
            if (!kind.isContainer() && !mode.equals("CASCADE") && (mode.equals("RESTRICT") || !kind.isFollowed())) {
                throw SqlErrors.inUse(
                        target, inside, "Drop that first, or use DROP with CASCADE, which deletes no file");
            }
            entries.delete(inside.last());
        }
        entries.delete(trail.last());
    }

    private List<Trail> movableContents(Entries entries, Trail trail, Statement.Target target) throws SQLException {
        if (catalog.isHome(trail.last())) {
            throw SqlErrors.refused(target, "is built in", "Make another with CREATE DATABASE");
        }
        List<Trail> contents = entries.below(trail);
        for (Trail inside : contents) {
            if (catalog.followers().isRediscovered(inside.last())) {
                throw SqlErrors.inUse(target, inside, "A lake's schemas are its folders, so change those");
            }
        }
        return contents;
    }
}
