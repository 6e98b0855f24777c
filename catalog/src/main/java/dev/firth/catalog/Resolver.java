package dev.firth.catalog;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Names;
import dev.firth.catalog.store.Trail;
import dev.firth.query.Name;
import dev.firth.query.syntax.Token;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Finds what the names in one principal's statements mean. */
record Resolver(Principal principal, SqlSession.Place place) {
    /** The schema that a new database has. */
    static final String PUBLIC = "public";

    /** A name in a database, each part as it is stored or else as it would be. */
    record Located(Tree tree, Namespace namespace, String name) {
        TableIdentifier identifier() {
            return TableIdentifier.of(namespace, name);
        }

        /** Taking the name as a schema's. */
        Namespace asNamespace() {
            return Namespace.of(Stream.concat(Stream.of(namespace.levels()), Stream.of(name))
                    .toArray(String[]::new));
        }
    }

    /**
     * Of a schema, a table or a view. A schema's name of several parts starts with its database, or else with a schema
     * of the current one.
     */
    Located locate(Entries entries, Statement.Target target) throws SQLException {
        List<Name> parts = target.name();
        boolean isSchema = target.type() == ObjectType.SCHEMA;
        Entry database = parts.size() > (isSchema ? 1 : 2) ? visible(entries, Entry.Kind.DATABASE, parts.get(0)) : null;
        Tree tree = database == null ? current(entries, target.at()) : new Tree(database, principal);
        List<Name> inside = flattened(tree.database(), parts.subList(database == null ? 0 : 1, parts.size()), isSchema);
        List<Name> above = inside.subList(0, inside.size() - 1);
        Name last = inside.get(above.size());
        List<String> levels = new ArrayList<>();
        if (above.isEmpty() && !isSchema) {
            levels.addAll(place.schema().isEmpty() ? List.of(ServedLake.TOP) : place.schema());
        }
        Trail start = tree.namespace(entries, Namespace.of(levels.toArray(String[]::new)));
        Entry parent = start == null ? null : start.last();
        for (Name level : above) {
            parent = parent == null ? null : child(entries, tree, parent, Entry.Kind.NAMESPACE, level);
            levels.add(parent == null ? level.stored() : parent.name());
        }
        Entry found = parent == null ? null : child(entries, tree, parent, Entry.Kind.of(target.type()), last);
        if (Stream.concat(levels.stream(), Stream.of(last.text()))
                .anyMatch(text -> text.isEmpty() || text.indexOf(0) >= 0)) {
            throw Names.refusal("is empty, or holds a control character");
        }
        return new Located(
                tree, Namespace.of(levels.toArray(String[]::new)), found == null ? last.stored() : found.name());
    }

    /** Null if there is none that the principal sees. */
    @Nullable
    Trail find(Entries entries, Statement.Target target) throws SQLException {
        if (!target.type().isInDatabase()) {
            Entry entry = visible(entries, Entry.Kind.of(target.type()), target.last());
            return entry == null ? null : Trail.of(entry);
        }
        Located located = locate(entries, target);
        if (target.type() != ObjectType.SCHEMA) {
            return located.tree.relation(entries, located.identifier(), target.type());
        }
        Trail trail = located.tree.namespace(entries, located.asNamespace());
        return trail != null && Rights.sees(entries, principal, trail) ? trail : null;
    }

    /** As {@link #find}, for a statement that may say {@code IF EXISTS}. */
    @Nullable
    Trail find(Entries entries, Statement.Target target, boolean ifExists) throws SQLException {
        return ifExists ? find(entries, target) : require(entries, target);
    }

    Trail require(Entries entries, Statement.Target target) throws SQLException {
        Trail trail = find(entries, target);
        if (trail == null) {
            throw missing(entries, target);
        }
        return trail;
    }

    /** The id of the volume or the integration that an option names. */
    String used(Entries entries, Options options, String key, ObjectType type) throws SQLException {
        Statement.Target target = options.target(key, type);
        // A name in a string is often typed just as its quoted form was.
        Entry literal =
                visible(entries, Entry.Kind.of(type), new Name(target.at().text(), true));
        return literal != null && find(entries, target) == null
                ? literal.id()
                : require(entries, target).last().id();
    }

    Tree current(Entries entries, Token at) throws SQLException {
        Name name = new Name(place.database(), true);
        Entry database = visible(entries, Entry.Kind.DATABASE, name);
        if (database == null) {
            throw SqlErrors.missing(new Statement.Target(ObjectType.DATABASE, List.of(name), at), "");
        }
        return new Tree(database, principal);
    }

    /** Of something that is in no database, or is one. */
    boolean sees(Entries entries, Entry entry) throws SQLException {
        return principal.holders().contains(entry.id())
                || (entry.kind() == Entry.Kind.DATABASE && entry.name().equals(Catalog.DATABASE))
                || Rights.sees(entries, principal, Trail.of(entry));
    }

    FirthException missing(Entries entries, Statement.Target target) throws SQLException {
        List<Name> parts = target.name();
        List<Trail> near = new ArrayList<>();
        if (target.type().isInDatabase()) {
            Located located = locate(entries, target);
            Trail parent = located.tree.nearest(entries, located.namespace);
            entries.children(parent.last().id()).forEach(child -> near.add(parent.to(child)));
        } else {
            entries.all(Entry.Kind.of(target.type())).forEach(entry -> near.add(Trail.of(entry)));
        }
        Rights rights = Rights.of(entries, principal);
        return SqlErrors.missing(
                target,
                near.stream()
                        .filter(rights::sees)
                        .map(trail -> trail.last().name())
                        .filter(name -> parts.stream()
                                .anyMatch(part -> part.text().equalsIgnoreCase(name)
                                        && !part.spellings().contains(name)))
                        .findFirst()
                        .orElse(""));
    }

    /** Where a linked database flattens its namespaces, {@code a.b} and {@code "a.b"} are the same schema. */
    private static List<Name> flattened(Entry database, List<Name> parts, boolean isSchema) {
        String delimiter = LinkRules.isLinked(database) ? new LinkedNames(database).delimiter() : null;
        int levels = isSchema ? parts.size() : parts.size() - 1;
        if (delimiter == null || levels < 2) {
            return parts;
        }
        List<Name> schema = parts.subList(0, levels);
        Name joined = new Name(
                schema.stream().map(Name::stored).collect(Collectors.joining(delimiter)),
                schema.stream().anyMatch(Name::quoted));
        return isSchema ? List.of(joined) : List.of(joined, parts.get(levels));
    }

    /** In a linked database a quoted name is exact. Where it ignores case, an unquoted one must find only one name. */
    private static @Nullable Entry child(Entries entries, Tree tree, Entry parent, Entry.Kind kind, Name name)
            throws SQLException {
        if (!LinkRules.isLinked(tree.database())) {
            return entries.find(parent.id(), kind, name);
        } else if (name.quoted() || !tree.database().is(LinkedNames.IGNORES_CASE)) {
            return name.quoted() ? entries.find(parent.id(), kind, name.text()) : entries.find(parent.id(), kind, name);
        }
        List<Entry> found = entries.findInAnyCase(parent.id(), kind, name.text());
        if (found.size() > 1) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "The other catalog has " + found.size() + " names that differ from " + name
                            + " only in letter case",
                    "Put the one that you mean in double quotes");
        }
        return found.isEmpty() ? entries.find(parent.id(), kind, name) : found.get(0);
    }

    private @Nullable Entry visible(Entries entries, Entry.Kind kind, Name name) throws SQLException {
        Entry entry = entries.find(Entry.ROOT, kind, name);
        return entry != null && sees(entries, entry) ? entry : null;
    }
}
