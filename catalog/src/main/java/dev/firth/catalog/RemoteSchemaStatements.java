package dev.firth.catalog;

import dev.firth.catalog.access.Grants;
import dev.firth.catalog.sql.Change;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Trail;
import dev.firth.links.Remote;
import dev.firth.links.RemoteTable;
import dev.firth.query.Rows;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;

/** The statements about the schemas of a linked database, which run against the other catalog. */
record RemoteSchemaStatements(Catalog catalog, Resolver names, Resolver.Located schema) implements ObjectStatements {
    private static final String COMMENT = "comment";

    /** The schema may be newer than the last discovery. */
    static RemoteSchemaStatements about(Catalog catalog, Resolver names, Resolver.Located schema) {
        Namespace namespace = schema.asNamespace();
        if (new LinkedNames(schema.tree().database()).admits(namespace)
                && catalog.store().find(entries -> schema.tree().namespace(entries, namespace)) == null) {
            LinkedCatalog linked = LinkedCatalog.open(catalog, schema.tree().database());
            RemoteAuthority.requireExact(linked, namespace);
            try {
                linked.client().properties(linked.names().remote(namespace));
                new Adoption(linked).write(entries -> linked.tree().makeNamespace(entries, namespace));
            } catch (NoSuchNamespaceException absent) {
                // The statement says what that means to it.
            } catch (FirthException e) {
                // Some catalogs answer "forbidden" for any name that they lack.
                if (e.code() != ErrorCode.ACCESS_DENIED) {
                    throw e;
                }
            }
        }
        return new RemoteSchemaStatements(catalog, names, schema);
    }

    @Override
    public Rows create(Statement.Create create) {
        Options options = create.options().only(Rules.COMMENT);
        Map<String, String> properties =
                options.has(Rules.COMMENT) ? Map.of(COMMENT, options.text(Rules.COMMENT)) : Map.of();
        if (create.replace()) {
            remove(create.target(), "");
        }
        try {
            namespaces().createNamespace(schema.asNamespace(), properties);
        } catch (AlreadyExistsException e) {
            return SqlErrors.kept(create);
        }
        return SqlErrors.created(create.target());
    }

    @Override
    public Rows alter(Statement.Alter alter) {
        Trail trail = catalog.store().find(entries -> names.find(entries, alter.target(), alter.ifExists()));
        if (trail == null) {
            return SqlErrors.absent(alter.target());
        } else if (alter.change() instanceof Change.Rename rename) {
            rename(trail, alter.target(), rename.to());
        } else if (alter.change() instanceof Change.Assign assign) {
            namespaces()
                    .setProperties(
                            trail.namespace(),
                            Map.of(COMMENT, assign.options().only(Rules.COMMENT).text(Rules.COMMENT)));
        } else {
            ((Change.Unset) alter.change()).keys().forEach(key -> Options.requireAmong(key, List.of(Rules.COMMENT)));
            namespaces().removeProperties(trail.namespace(), Set.of(COMMENT));
        }
        return SqlErrors.altered();
    }

    @Override
    public Rows drop(Statement.Drop drop) {
        Trail trail = catalog.store().find(entries -> names.find(entries, drop.target(), drop.ifExists()));
        return trail != null && remove(drop.target(), drop.mode())
                ? SqlErrors.dropped(drop.target())
                : SqlErrors.absent(drop.target());
    }

    @Override
    public Rows describe(Statement.Target target) {
        return new ContainerStatements(catalog, names).describe(target);
    }

    /** Its tables go only with {@code CASCADE}, and keep their files. */
    private boolean remove(Statement.Target target, String mode) {
        try {
            if (mode.equals("CASCADE")) {
                LinkedCatalog linked = namespaces().owned(schema.asNamespace());
                Database database = new Database(catalog, schema.tree());
                tablesOfLeaf(linked, target).stream().map(linked.names()::local).forEach(table -> {
                    linked.adopt(table, null, true);
                    database.drop(table, false);
                });
            }
            return namespaces().dropNamespace(schema.asNamespace());
        } catch (NamespaceNotEmptyException e) {
            throw target.at()
                    .error(
                            ErrorCode.IN_USE,
                            target + " is not empty in the other catalog",
                            "Drop what it holds first, or use DROP with CASCADE, which drops its tables there");
        }
    }

    /** No catalog renames a namespace, so its tables move to a new one, each by itself. */
    private void rename(Trail trail, Statement.Target from, Statement.Target to) {
        LinkedCatalog linked = namespaces().owned(trail.namespace());
        Resolver.Located target = to.name().size() > 1
                ? catalog.store().read(entries -> names.locate(entries, to))
                : new Resolver.Located(
                        schema.tree(), schema.namespace(), to.last().stored());
        if (!target.tree().database().id().equals(trail.database().id())) {
            throw SqlErrors.refused(from, "cannot leave its linked database", "Name a place in it");
        }
        List<TableIdentifier> tables = tablesOfLeaf(linked, from);
        Namespace renamed = linked.names().remote(target.asNamespace());
        Map<String, String> properties =
                new LinkedHashMap<>(linked.client().properties(linked.names().remote(trail.namespace())));
        properties.keySet().removeIf(key -> key.toLowerCase(Locale.ROOT).contains("location"));
        namespaces().createNamespace(target.asNamespace(), properties);
        catalog.store()
                .write(entries ->
                        Grants.of(entries).copy(trail.last(), schema.tree().namespace(entries, target.asNamespace())));
        int moved = 0;
        try {
            for (TableIdentifier table : tables) {
                linked.client().rename(table, TableIdentifier.of(renamed, table.name()));
                moved++;
                RemoteAuthority.afterWrite(
                        () -> linked.adopt(TableIdentifier.of(target.asNamespace(), table.name()), null, true));
            }
            namespaces().dropNamespace(trail.namespace());
        } catch (RuntimeException e) {
            FirthException cause = SqlErrors.of(e, from.at());
            throw new FirthException(
                    cause.code(),
                    "The rename stopped after moving " + moved + " of " + tables.size()
                            + " tables, and both schemas exist. " + cause.getMessage(),
                    "Move the rest with ALTER TABLE ... RENAME TO, and drop the old schema");
        }
    }

    /** As the other catalog lists them now. It refuses what could only be done in part. */
    private List<TableIdentifier> tablesOfLeaf(LinkedCatalog linked, Statement.Target target) {
        Namespace remote = linked.names().remote(schema.asNamespace());
        List<Remote.Listed> tables = linked.client().tables(remote);
        if (!linked.client().namespaces(remote).isEmpty()
                || tables.stream().anyMatch(table -> table.table() instanceof RemoteTable.Delta)) {
            throw target.at()
                    .error(
                            ErrorCode.IN_USE,
                            target + " holds namespaces or Delta tables in the other catalog",
                            "Move or drop those first");
        }
        return tables.stream().map(Remote.Listed::name).toList();
    }

    private RemoteNamespaces namespaces() {
        return new RemoteNamespaces(catalog, schema.tree());
    }
}
