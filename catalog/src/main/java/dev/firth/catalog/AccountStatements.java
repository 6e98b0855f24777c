package dev.firth.catalog;

import dev.firth.catalog.access.Accounts;
import dev.firth.catalog.sql.Change;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Names;
import dev.firth.catalog.store.Trail;
import dev.firth.query.Rows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The statements about what is in no database: volumes, integrations, connections, users and roles. */
record AccountStatements(Catalog catalog, Resolver names) implements ObjectStatements {
    @Override
    public Rows create(Statement.Create create) {
        Statement.Target target = create.target();
        requireAdministrator(target);
        Entry.Kind kind = Entry.Kind.of(target.type());
        return catalog.store().write(entries -> {
            Trail old = names.find(entries, target);
            Entry blank =
                    Entry.create(Entry.ROOT, kind, Names.valid(target.last().stored()), Map.of());
            Entry entry = rules(target.type()).create(entries, blank, create.options());
            if (old != null && !create.replace()) {
                return SqlErrors.kept(create);
            } else if (old != null) {
                remove(entries, old.last(), target);
                if (old.last().id().equals(entry.optional(Entry.METADATA_VOLUME))) {
                    throw SqlErrors.refused(target, "cannot be its own metadata volume", "Name another");
                }
            }
            entries.insert(entry);
            return SqlErrors.created(target);
        });
    }

    @Override
    public Rows alter(Statement.Alter alter) {
        Statement.Target target = alter.target();
        if (alter.change() instanceof Change.AddToken || alter.change() instanceof Change.RemoveToken) {
            return new UserTokens(catalog.store(), names).alter(alter);
        }
        requireAdministrator(target);
        return catalog.store().write(entries -> {
            Trail trail = names.find(entries, target, alter.ifExists());
            if (trail == null) {
                return SqlErrors.absent(target);
            }
            Entry entry = changeable(trail.last(), target);
            if (alter.change() instanceof Change.Rename rename) {
                Trail rival = names.find(entries, rename.to());
                if (rival != null && !rival.equals(trail)) {
                    throw SqlErrors.exists(rename.to());
                }
                entries.replace(
                        entry.movedTo(Entry.ROOT, Names.valid(rename.to().last().stored())));
            } else {
                entries.replace(rules(target.type()).change(entries, entry, alter.change()));
            }
            return SqlErrors.altered();
        });
    }

    @Override
    public Rows drop(Statement.Drop drop) {
        requireAdministrator(drop.target());
        return catalog.store().write(entries -> {
            Trail trail = names.find(entries, drop.target(), drop.ifExists());
            if (trail == null) {
                return SqlErrors.absent(drop.target());
            }
            remove(entries, trail.last(), drop.target());
            return SqlErrors.dropped(drop.target());
        });
    }

    @Override
    public Rows describe(Statement.Target target) {
        return catalog.store()
                .read(entries -> Results.properties(rules(target.type())
                        .row(entries, names.require(entries, target).last())));
    }

    Rows show(Statement.Show show) {
        Rules rules = rules(show.type());
        return catalog.store().read(entries -> {
            List<Map<String, ?>> rows = new ArrayList<>();
            for (Entry entry : entries.all(Entry.Kind.of(show.type()))) {
                if (show.filter().keeps(entry.name()) && names.sees(entries, entry)) {
                    rows.add(rules.row(entries, entry));
                }
            }
            return Results.of(rules.allColumns(), Results.limited(rows, show.filter()));
        });
    }

    private void remove(Entries entries, Entry entry, Statement.Target target) throws SQLException {
        List<Entry> users = entries.using(changeable(entry, target).id());
        if (!users.isEmpty()) {
            throw SqlErrors.inUse(target, entries.trail(users.get(0)), "Drop that first, or use ALTER");
        }
        for (Entry token : entries.children(entry.id())) {
            entries.delete(token);
        }
        entries.delete(entry);
    }

    private void requireAdministrator(Statement.Target target) {
        names.principal().requireAdministrator("define " + target.type().noun().toLowerCase(Locale.ROOT) + "s");
    }

    Rules rules(ObjectType type) {
        return switch (type) {
            case VOLUME -> new VolumeRules(catalog, names);
            case INTEGRATION -> new IntegrationRules(catalog.vault());
            case CONNECTION -> new ConnectionRules(catalog.vault());
            case USER, ROLE -> new PrincipalRules(type == ObjectType.USER);
            case DATABASE, SCHEMA, TABLE, VIEW, MAPPING, PIPELINE ->
                throw new IllegalArgumentException(type + " has statements of its own");
        };
    }

    private static Entry changeable(Entry entry, Statement.Target target) {
        if (Accounts.isBuiltIn(entry)) {
            throw SqlErrors.refused(target, "is built in", "Leave it as it is");
        }
        return entry;
    }
}
