package dev.firth.catalog;

import dev.firth.catalog.access.Accounts;
import dev.firth.catalog.access.Audit;
import dev.firth.catalog.access.Grants;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.runner.Check;
import dev.firth.catalog.sql.Command;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.sql.TableRequest;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Trail;
import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one caller defines, reads and tries by values in place of SQL text. Every change runs as a statement of a
 * session, and so has that statement's grants and its line in the audit log.
 */
public final class Commands {
    private static final String WARNING = "Warning: ";

    private final Catalog catalog;
    private final Principal principal;
    private final String source;

    /** A grant with the objects at its ends. */
    public record Granted(
            String privilege, Named on, @Nullable ObjectType future, Named to) {}

    /** {@code name} is exact, but for a schema, a table or a view, where it is the full name as SQL spells it. */
    public record Named(ObjectType type, String id, String name) {
        static Named of(Trail trail) {
            Entry entry = trail.last();
            ObjectType type = entry.kind().type;
            return new Named(type, entry.id(), type.isInDatabase() ? trail.toString() : entry.name());
        }
    }

    Commands(Catalog catalog, Principal principal, String source) {
        this.catalog = catalog;
        this.principal = principal;
        this.source = source;
    }

    /** Returns its warnings. */
    public List<String> run(Command command) {
        return run(command, Catalog.DATABASE);
    }

    /** Of the volumes, integrations, connections or databases that the caller sees, by name, with secrets masked. */
    public List<Map<String, ?>> definitions(ObjectType type) {
        return catalog.store().read(entries -> {
            List<Map<String, ?>> shown = new ArrayList<>();
            for (Entry entry : entries.all(Entry.Kind.of(type))) {
                if (names().sees(entries, entry)) {
                    shown.add(shown(entries, entry));
                }
            }
            return shown;
        });
    }

    public Map<String, ?> definition(Statement.Target target) {
        return catalog.store()
                .read(entries -> shown(entries, names().require(entries, target).last()));
    }

    /** The users or the roles by name, each with the roles that were granted to it. */
    public List<Map<String, ?>> principals(ObjectType type) {
        principal.requireAdministrator("list " + type.noun().toLowerCase(Locale.ROOT) + "s");
        return catalog.store().read(entries -> {
            List<Entry> roles = entries.all(Entry.Kind.ROLE);
            List<Map<String, ?>> shown = new ArrayList<>();
            List<Grants.Grant> memberships = Grants.of(entries).ofRoles();
            for (Entry entry : entries.all(Entry.Kind.of(type))) {
                List<String> held = memberships.stream()
                        .filter(grant -> grant.grantee().equals(entry.id()))
                        .map(Grants.Grant::object)
                        .toList();
                shown.add(Json.object(
                        "name", entry.name(),
                        "roles",
                                roles.stream()
                                        .filter(role -> held.contains(role.id()))
                                        .map(Entry::name)
                                        .toList(),
                        "disabled", entry.is(Accounts.DISABLED)));
            }
            return shown;
        });
    }

    /** What {@code SHOW GRANTS} would list, in no order. */
    public List<Granted> grants(Statement.ShowGrants show) {
        return catalog.store().read(entries -> new GrantStatements(catalog.store(), names()).granted(entries, show));
    }

    /** The name of what has an id, if the caller sees it. */
    public Statement.Target target(ObjectType type, String id) {
        return catalog.store().read(entries -> {
            Entry entry = entries.withId(id);
            Trail trail = entry == null || entry.kind().type != type ? null : entries.trail(entry);
            if (trail == null || !Rights.sees(entries, principal, trail)) {
                throw CatalogErrors.noSuchId(type);
            }
            return Command.target(
                    type, trail.entries().stream().map(Entry::name).toList());
        });
    }

    /** It also makes the schemas that are missing, which go again if the table is refused. Returns the table's id. */
    public String createTable(TableRequest table) {
        Resolver names = names(table.database());
        catalog.store().read(entries -> names.current(entries, Command.NOWHERE));
        Deque<Statement.Target> made = new ArrayDeque<>();
        try {
            for (Statement.Target schema : catalog.store().read(entries -> missingSchemas(entries, table))) {
                run(Command.create(schema, Map.of()), table.database());
                made.push(schema);
            }
            String format = table.format();
            run(table.create(format == null ? null : filesIntegration(format)), table.database());
        } catch (FirthException e) {
            try {
                made.forEach(schema -> run(Command.drop(schema, "RESTRICT"), table.database()));
            } catch (FirthException inUse) {
                e.addSuppressed(inUse);
            }
            throw e;
        }
        return catalog.store()
                .read(entries -> names.require(entries, table.target()))
                .last()
                .id();
    }

    /** Tries what is stored. */
    public List<Check> check(Statement.Target saved) {
        Entry entry = catalog.store().read(entries -> {
            Trail trail = names().require(entries, saved);
            if (saved.type() == ObjectType.TABLE) {
                Rights.require(entries, principal, trail, Privilege.SELECT);
            }
            return trail.last();
        });
        return probes(saved, names()).stored(entry);
    }

    /** Tries a volume, an integration, a connection or a database, and stores nothing. */
    public List<Check> check(Statement.Target target, Map<String, ?> options) {
        principal.requireAdministrator("define " + target.type().noun().toLowerCase(Locale.ROOT) + "s");
        return probes(target, names())
                .draft((Statement.Create) Command.create(target, options).statement());
    }

    /** Tries a table, and stores nothing. */
    public List<Check> check(TableRequest table) {
        Resolver names = names(table.database());
        Trail schema = catalog.store().read(entries -> {
            Resolver.Located place = names.locate(entries, table.target());
            Trail nearest = place.tree().nearest(entries, place.namespace());
            if (!Rights.sees(entries, principal, nearest)) {
                throw SqlErrors.missing(table.schema(table.namespace().size()), "");
            }
            Rights.require(entries, principal, nearest, Privilege.CREATE_TABLE);
            return nearest;
        });
        String format = table.format();
        Entry integration = format == null ? null : catalog.store().find(entries -> withFiles(entries, format));
        if (format != null && integration == null) {
            principal.requireAdministrator("define catalog integrations");
            integration = IntegrationRules.ofFiles(format);
        }
        return probes(table.target(), names)
                .table((Statement.Create) table.create(null).statement(), schema, integration);
    }

    /** In a database, so that a name whose first part is none is not looked for in another. */
    private List<String> run(Command command, String database) {
        SqlSession session = catalog.session(principal, source);
        session.moveTo(new SqlSession.Place(database, List.of()));
        List<String> warnings = new ArrayList<>();
        for (List<@Nullable Object> row : session.run(command).values()) {
            String line = String.valueOf(row.get(0));
            boolean mayWarn = line.startsWith(WARNING) || command.statement() instanceof Statement.Grant;
            if (mayWarn && line.contains(WARNING)) {
                warnings.add(line.substring(line.indexOf(WARNING) + WARNING.length()));
            }
        }
        warnings.addAll(session.takeWarnings());
        return warnings;
    }

    private Probes probes(Statement.Target target, Resolver names) {
        catalog.audit().note(new Audit.Event(principal.name(), "check " + target, Audit.DONE, source));
        return new Probes(catalog, names);
    }

    /** None where the statement makes the schema itself, or would refuse the table anyway. */
    private List<Statement.Target> missingSchemas(Entries entries, TableRequest table) throws SQLException {
        Resolver.Located place = names(table.database()).locate(entries, table.target());
        List<Statement.Target> missing = new ArrayList<>();
        if (!TableStatements.isFirstSchema(catalog, place)
                && !LinkRules.isLinked(place.tree().database())) {
            int present =
                    place.tree().nearest(entries, place.namespace()).names().size();
            for (int levels = present + 1; levels <= table.namespace().size(); levels++) {
                missing.add(table.schema(levels));
            }
        }
        return missing;
    }

    /** The name of an integration with files of this format, which is made if the caller has none. */
    private String filesIntegration(String format) {
        for (int number = 1; ; number++) {
            Entry found = catalog.store().find(entries -> withFiles(entries, format));
            if (found != null) {
                return found.name();
            }
            String name = format.toLowerCase(Locale.ROOT) + "_files" + (number == 1 ? "" : "_" + number);
            try {
                run(Command.create(
                        Command.target(ObjectType.INTEGRATION, List.of(name)),
                        Json.object("catalog_source", IntegrationRules.FILES, "table_format", format)));
                return name;
            } catch (FirthException e) {
                if (e.code() != ErrorCode.ALREADY_EXISTS) {
                    throw e;
                }
            }
        }
    }

    private @Nullable Entry withFiles(Entries entries, String format) throws SQLException {
        for (Entry integration : entries.all(Entry.Kind.INTEGRATION)) {
            if (!IntegrationRules.isRemote(integration)
                    && integration.is(Definition.ENABLED)
                    && integration.required(Definition.FORMAT).equals(format)
                    && names().sees(entries, integration)) {
                return integration;
            }
        }
        return null;
    }

    private Map<String, ?> shown(Entries entries, Entry entry) throws SQLException {
        return Json.object(
                "name", entry.name(),
                "comment", entry.optional(Entry.COMMENT),
                "options", Rules.of(catalog, names(), entry.kind().type).options(entries, entry));
    }

    private Resolver names() {
        return names(Catalog.DATABASE);
    }

    private Resolver names(String database) {
        return new Resolver(principal, new SqlSession.Place(database, List.of()));
    }
}
