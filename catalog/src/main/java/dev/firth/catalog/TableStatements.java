package dev.firth.catalog;

import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.sql.Change;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.sql.Statement;
import dev.firth.formats.Json;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.query.Rows;
import dev.firth.query.syntax.Token;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The statements about tables and views. A definition is stored only once a refresh with it has worked. */
record TableStatements(Catalog catalog, Resolver names) implements ObjectStatements {
    /** {@code old} is what the table replaces, or what keeps it from being made. */
    private record Plan(
            Resolver.Located name, Trail schema, @Nullable Entry old) {}

    private record Found(Trail trail, Definition definition) {}

    @Override
    public Rows create(Statement.Create create) {
        Statement.Target target = create.target();
        Plan plan = catalog.store().write(entries -> plan(entries, create));
        if (plan.old != null && !create.replace()) {
            return SqlErrors.kept(create);
        }
        Instant started = Instant.now();
        Entry draft = new TableSources(catalog, names).draft(plan.schema, plan.name.name(), create.options(), plan.old);
        Definition drafted = catalog.store().read(entries -> {
            requireOwnMirror(entries, draft, plan.old, target);
            return Definition.read(entries, draft);
        });
        Definition definition = settled(drafted, target, true);
        Origin.State state = firstRefresh(definition, create.options(), target);
        Entry table = definition.table();
        catalog.origins().publications().now(table, state.table());
        Entry linked = table.kind() == Entry.Kind.LINK
                ? table.with(
                        Definition.TABLE_UUID, Definition.uuidOf(state.table().parse()))
                : table;
        Optional<Trail> made = catalog.store().write(entries -> {
            Entry old = plan.name.tree().occupant(entries, plan.name.identifier());
            if (old != null && !create.replace()) {
                return Optional.empty();
            } else if ((old != null && (plan.old == null || !old.id().equals(plan.old.id())))
                    || !Definition.read(entries, table).equals(definition)) {
                throw SqlErrors.raced(target);
            }
            requireOwnMirror(entries, table, old, target);
            if (old != null) {
                entries.delete(old);
            }
            Trail trail = plan.name.tree().addRelation(entries, plan.name.identifier(), linked.kind(), linked.body());
            if (definition.isRemote() && linked.kind() == Entry.Kind.LINK) {
                entries.states()
                        .put(
                                trail.last().id(),
                                Map.of(States.METADATA, state.table().location()));
            }
            return Optional.of(trail);
        });
        if (made.isEmpty()) {
            return SqlErrors.kept(create);
        }
        new Refreshes(catalog.store()).succeeded(made.get().last(), Refreshes.Trigger.STATEMENT, started, state);
        catalog.absorber().now(made.get().last().id(), state::table);
        return withWarnings(target + " successfully created.", state);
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
            return refresh(found.definition, refresh, target);
        } else if (found.definition.isSwept()) {
            return comment(found.trail, found.definition.table().optional(Entry.COMMENT));
        }
        Definition definition = settled(found.definition, target, false);
        if (!howSynced(definition.table()).equals(howSynced(found.trail.last()))) {
            Followed draft = catalog.followers().draft(definition);
            LoadedTable now = definition.isPolled() || definition.refreshesOnLoad()
                    ? null
                    : draft.origin().published();
            // A table that stands still stays at its version.
            long version = now == null ? -1 : now.parse().propertyAsLong(MirrorKeys.DELTA_VERSION, -1);
            run(draft, sync -> version < 0 ? sync : sync.at(version));
        }
        store(definition, target);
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
        if (catalog.isHome(table.tree().database())
                && Stream.of(ServedLake.TOP, Resolver.PUBLIC).map(Namespace::of).anyMatch(table.namespace()::equals)) {
            table.tree().makeNamespace(entries, table.namespace());
        }
    }

    private Plan plan(Entries entries, Statement.Create create) throws SQLException {
        Statement.Target target = create.target();
        Resolver.Located name = names.locate(entries, target);
        Tree tree = name.tree();
        if (LinkRules.isLinked(tree.database())) {
            throw SqlErrors.refused(
                    target,
                    "would be in a linked database, which holds only its catalog's tables",
                    "Link it in another database");
        }
        makeFirstSchema(catalog, entries, name);
        Trail schema = tree.requireNamespace(entries, name.namespace());
        Rights.require(entries, names.principal(), schema, Privilege.CREATE_TABLE);
        Entry old = tree.occupant(entries, name.identifier());
        if (old != null && old.kind() == Entry.Kind.VIEW) {
            throw CatalogErrors.exists(Entry.Kind.TABLE, old, name.identifier());
        } else if (old != null && create.replace()) {
            database(schema).relations().movable(entries, schema.to(old));
        }
        return new Plan(name, schema, old);
    }

    /** In a linked database it is a property of the table itself. */
    private Rows comment(Trail table, @Nullable String comment) {
        MetadataUpdate update = comment == null
                ? new MetadataUpdate.RemoveProperties(Set.of(Entry.COMMENT))
                : new MetadataUpdate.SetProperties(Map.of(Entry.COMMENT, comment));
        database(table).commit(List.of(new Database.Change(table.identifier(), List.of(), List.of(update))));
        return SqlErrors.altered();
    }

    /** A mirror that no table uses, of a Delta table that is gone, is made anew. */
    private Origin.State firstRefresh(Definition definition, Options options, Statement.Target target) {
        UnaryOperator<SyncOptions> once = once(definition, options, target);
        if (!definition.isEnabled()) {
            throw CatalogErrors.disabled(Objects.requireNonNull(definition.integration()));
        }
        try {
            Origin origin = catalog.origins().open(definition);
            return options.has(TableSources.MIRROR_LOCATION) ? origin.refresh(once) : origin.refreshAnyTable(once);
        } catch (FirthException e) {
            throw SyncSettings.forStatements(e);
        }
    }

    private Rows refresh(Definition stored, Change.Refresh refresh, Statement.Target target) {
        Entry.Kind kind = stored.table().kind();
        Token path = refresh.path();
        if (!kind.isFollowed() || (path != null && (kind == Entry.Kind.MIRROR || stored.isRemote()))) {
            throw SqlErrors.refused(
                    target,
                    kind.isFollowed()
                            ? "follows a log or a catalog, and takes no path"
                            : "is native, and always current",
                    kind.isFollowed() ? "Leave the path out" : "There is nothing to refresh");
        }
        Options options = refresh.options().only(kind == Entry.Kind.MIRROR ? SyncSettings.ONCE : List.of());
        Definition definition = stored;
        if (kind == Entry.Kind.LINK && !stored.isRemote()) {
            Volume volume = catalog.origins().volumes().open(Objects.requireNonNull(stored.volume()));
            if (path != null || !stored.table().is(TableSources.NEWEST)) {
                Location file = path == null
                        ? FilesOrigin.newest(volume.files(), stored.location())
                        : volume.resolve(path.text());
                definition = stored.with(TableSources.atFile(stored.table(), file));
            }
            definition = settled(definition, target, true);
        }
        boolean moves = !definition.equals(stored);
        Origin.State state = run(
                moves
                        ? catalog.followers().draft(definition)
                        : catalog.followers().of(definition),
                once(definition, options, target));
        if (moves) {
            store(definition, target);
        }
        return withWarnings(
                target + " is at "
                        + (state.deltaVersion() == null
                                ? state.table().location()
                                : "Delta version " + state.deltaVersion())
                        + ".",
                state);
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
                    entry.movedTo(parent.last().id(), Tree.valid(to.last().stored())));
            return SqlErrors.altered();
        });
    }

    /** A link that nothing refreshes by itself has its file in its entry, and one that is refreshed has none. */
    private Definition settled(Definition definition, Statement.Target target, boolean moves) {
        Entry link = definition.table();
        if (link.kind() != Entry.Kind.LINK || definition.isRemote()) {
            return definition;
        } else if (!link.is(TableSources.NEWEST)) {
            if (link.is(Definition.AUTO_REFRESH)) {
                throw SqlErrors.refused(
                        target,
                        "names one metadata file, and so cannot refresh by itself",
                        "Give only BASE_LOCATION, or move it on with REFRESH 'PATH'");
            }
            return definition;
        } else if (link.is(Definition.AUTO_REFRESH) || definition.refreshesOnLoad()) {
            return definition.with(link.with(Definition.METADATA, null));
        } else if (!moves && link.optional(Definition.METADATA) != null) {
            return definition;
        }
        ObjectStore files = catalog.origins()
                .volumes()
                .open(Objects.requireNonNull(definition.volume()))
                .files();
        return definition.with(link.with(
                Definition.METADATA,
                FilesOrigin.newest(files, definition.location()).toString()));
    }

    private void store(Definition definition, Statement.Target target) {
        if (!catalog.store().write(entries -> entries.replace(definition.table()))) {
            throw SqlErrors.raced(target);
        }
    }

    private Database database(Trail trail) {
        return new Database(catalog, new Tree(trail.database(), names.principal()));
    }

    private static UnaryOperator<SyncOptions> once(Definition definition, Options options, Statement.Target target) {
        if (options.has("AT_VERSION") && (definition.isPolled() || definition.refreshesOnLoad())) {
            throw SqlErrors.refused(target, "would leave AT_VERSION at once", "Give it AUTO_REFRESH = FALSE");
        }
        return SyncSettings.once(options);
    }

    private static void requireOwnMirror(Entries entries, Entry table, @Nullable Entry old, Statement.Target target)
            throws SQLException {
        String mirror = table.optional(Definition.MIRROR);
        if (mirror != null && MirrorPlaces.sharer(entries, mirror, old) != null) {
            throw target.at()
                    .error(
                            ErrorCode.IN_USE,
                            "another table has its mirror at " + mirror,
                            "Give another MIRROR_LOCATION");
        }
    }

    private Origin.State run(Followed table, UnaryOperator<SyncOptions> once) {
        Origin.State state = table.run(Refreshes.Trigger.STATEMENT, once);
        catalog.origins().publications().now(table.definition().table(), state.table());
        return state;
    }

    /** The options that are tried before they are stored. */
    private static List<?> howSynced(Entry table) {
        return Arrays.asList(
                Entry.below(table.body(), SyncSettings.PREFIX),
                table.optional(Publications.CATALOG),
                table.optional(Publications.NAME));
    }

    private static Rows withWarnings(String status, Origin.State state) {
        List<String> lines = new ArrayList<>(List.of(status));
        state.warnings().forEach(text -> lines.add("Warning: " + SyncSettings.forStatements(text)));
        return Results.status(lines);
    }
}
