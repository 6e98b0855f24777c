package dev.firth.catalog;

import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.access.Grants;
import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.States;
import dev.firth.catalog.store.Trail;
import dev.firth.query.Rows;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** {@code CREATE} of a mirror or a link. Its definition is stored only once a refresh with it has worked. */
record TableLinking(Catalog catalog, Resolver names) {
    /** {@code old} is what the table replaces, or what keeps it from being made. */
    private record Plan(
            Resolver.Located name, Trail schema, @Nullable Entry old) {}

    Rows create(Statement.Create create) {
        Statement.Target target = create.target();
        Plan plan = catalog.store().write(entries -> plan(entries, create));
        if (plan.old != null && !create.replace()) {
            return SqlErrors.kept(create);
        }
        Instant started = Instant.now();
        Entry draft = SyncSettings.replacing(
                plan.old,
                new TableSources(catalog, names)
                        .draft(plan.schema, plan.name.name(), create.options(), plan.old, null));
        Definition drafted = catalog.store().read(entries -> {
            requireOwnMirror(entries, draft, plan.old, target);
            return Definition.read(entries, draft);
        });
        Definition definition = new TableRefreshes(catalog, target).settled(drafted, true);
        Origin.State state = firstRefresh(definition, create.options(), target);
        Entry table = definition.table();
        catalog.origins().publications().now(table, state.table());
        TableMetadata metadata = state.table().parse();
        Entry linked = table.kind() == Entry.Kind.LINK
                ? table.with(Definition.TABLE_UUID, Definition.uuidOf(metadata))
                : SyncSettings.withInherited(definition.pinnedAt(state.table()).table(), metadata, names.principal());
        Optional<Trail> made = catalog.store().write(entries -> {
            Entry old = plan.name.tree().occupant(entries, plan.name.identifier());
            if (old != null && !create.replace()) {
                return Optional.empty();
            } else if ((old != null && (plan.old == null || !old.id().equals(plan.old.id())))
                    || !Definition.read(entries, table).equals(definition)) {
                throw SqlErrors.raced(target);
            }
            requireOwnMirror(entries, table, old, target);
            List<Grants.Grant> grants = old != null && create.options().has(Options.COPY_GRANTS)
                    ? Grants.of(entries).on(Trail.of(old))
                    : List.of();
            if (old != null) {
                entries.delete(old);
            }
            Trail trail = plan.name.tree().addRelation(entries, plan.name.identifier(), linked.kind(), linked.body());
            Grants.of(entries).addAll(grants, trail.last().id());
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
        new Turn(catalog.ledger(), made.get().last(), Refreshes.Trigger.STATEMENT, started)
                .succeeded(catalog.origins().open(definition), state, true);
        catalog.absorber().now(made.get().last().id(), state::table);
        return TableRefreshes.withWarnings(target + " successfully created.", state);
    }

    static void requireUnlinked(Entry database, Statement.Target table) {
        if (LinkRules.isLinked(database)) {
            throw SqlErrors.refused(
                    table,
                    "would be in a linked database, which holds only its catalog's tables",
                    "Link it in another database");
        }
    }

    private Plan plan(Entries entries, Statement.Create create) throws SQLException {
        Statement.Target target = create.target();
        Resolver.Located name = names.locate(entries, target);
        Tree tree = name.tree();
        requireUnlinked(tree.database(), target);
        TableStatements.makeFirstSchema(catalog, entries, name);
        Trail schema = tree.requireNamespace(entries, name.namespace());
        Rights.require(entries, names.principal(), schema, Privilege.CREATE_TABLE);
        Entry old = tree.occupant(entries, name.identifier());
        if (old != null && old.kind() == Entry.Kind.VIEW) {
            throw CatalogErrors.exists(Entry.Kind.TABLE, old, name.identifier());
        } else if (old != null && create.replace()) {
            new Database(catalog, tree).relations().movable(entries, schema.to(old));
        }
        return new Plan(name, schema, old);
    }

    /** A mirror that no table uses, of a Delta table that is gone, is made anew. */
    private Origin.State firstRefresh(Definition definition, Options options, Statement.Target target) {
        UnaryOperator<SyncOptions> once = new TableRefreshes(catalog, target).once(definition, options);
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
}
