package dev.firth.catalog;

import dev.firth.catalog.access.Audit;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.sql.Command;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Parser;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Trail;
import dev.firth.query.Rows;
import dev.firth.query.syntax.Lexer;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Namespace;

/** Runs one caller's statements, each as a transaction of its own. For one thread at a time. */
public final class SqlSession {
    private static final int USUAL_LIMIT = 100;
    private static final int LARGEST_LIMIT = 100_000;

    private final Catalog catalog;
    private final Principal principal;
    private final String source;
    private final Set<String> warnings = Collections.synchronizedSet(new LinkedHashSet<>());
    private Place place = Place.START;

    /**
     * Where names that leave out their database or their schema are looked up.
     *
     * @param schema its levels; none until one is chosen
     */
    public record Place(String database, List<String> schema) {
        public static final Place START = new Place(Catalog.DATABASE, List.of());
    }

    SqlSession(Catalog catalog, Principal principal, String source) {
        this.catalog = catalog;
        this.principal = principal.heardBy(warnings::add);
        this.source = source;
    }

    public Place place() {
        return place;
    }

    /** What its caller should know beside the results, since this was last asked. */
    public List<String> takeWarnings() {
        List<String> taken = List.copyOf(warnings);
        warnings.clear();
        return taken;
    }

    /** Takes up an earlier session's place. */
    public void moveTo(Place earlier) {
        place = earlier;
    }

    /** Parses the whole script first. It stops at the first statement that fails, and those before it stay done. */
    public void run(String script, Consumer<Rows> results) {
        List<Command> commands = Lexer.statements(script).stream()
                .map(tokens -> new Command(tokens, Parser.parse(tokens)))
                .toList();
        commands.forEach(command -> results.accept(run(command)));
    }

    /** Runs one statement, and notes it in the audit log. */
    public Rows run(Command command) {
        Statement statement = command.statement();
        Rows rows;
        try {
            rows = execute(statement);
        } catch (RuntimeException e) {
            FirthException failure = SqlErrors.of(e, command.tokens().get(0));
            catalog.audit().note(event(command, failure.code().name()));
            throw failure;
        }
        if (statement instanceof Statement.Create
                || statement instanceof Statement.Alter
                || statement instanceof Statement.Write
                || statement instanceof Statement.Drop
                || statement instanceof Statement.Execute
                || statement instanceof Statement.ControlRun
                || statement instanceof Statement.Grant) {
            catalog.audit().change(event(command, Audit.DONE));
        } else if (statement instanceof Statement.Query) {
            catalog.audit().add(event(command, Audit.DONE));
        }
        return rows;
    }

    private Rows execute(Statement statement) {
        Resolver names = resolver();
        if (statement instanceof Statement.Query query) {
            return catalog.queries()
                    .run(
                            query.tokens(),
                            new QueryScope(catalog, names, query.tokens().get(0)));
        } else if (statement instanceof Statement.Write write) {
            return new WriteStatements(catalog, names).run(write);
        } else if (statement instanceof Statement.Create create) {
            Rows done = objects(create.target(), names).create(create);
            // As in Snowflake, a new database or schema becomes the current one.
            enter(create.target());
            return done;
        } else if (statement instanceof Statement.Alter alter) {
            return keepingPlace(() -> objects(alter.target(), names).alter(alter));
        } else if (statement instanceof Statement.Drop drop) {
            return keepingPlace(() -> objects(drop.target(), names).drop(drop));
        } else if (statement instanceof Statement.Describe describe) {
            return objects(describe.target(), names).describe(describe.target());
        } else if (statement instanceof Statement.Grant grant) {
            return new GrantStatements(catalog.store(), names).grant(grant);
        } else if (statement instanceof Statement.Execute execute) {
            return new RunStatements(catalog, names).execute(execute);
        } else if (statement instanceof Statement.ControlRun control) {
            return new RunStatements(catalog, names).control(control);
        } else if (statement instanceof Statement.Use use) {
            if (use.target() != null) {
                enter(use.target());
            }
            return Results.status("Statement executed successfully.");
        }
        return show(statement, names);
    }

    private Rows show(Statement statement, Resolver names) {
        if (statement instanceof Statement.Show show && show.type().isJob()) {
            return new JobStatements(catalog, names).show(show);
        } else if (statement instanceof Statement.ShowRuns runs) {
            return new RunStatements(catalog, names).show(runs, limit(runs.filter()));
        } else if (statement instanceof Statement.DescribeRun run) {
            return new RunStatements(catalog, names).describe(run);
        } else if (statement instanceof Statement.Show show) {
            return show.type().isInDatabase() || show.type() == ObjectType.DATABASE
                    ? new Listings(catalog, names).show(show)
                    : new AccountStatements(catalog, names).show(show);
        } else if (statement instanceof Statement.ShowGrants grants) {
            return new GrantStatements(catalog.store(), names).show(grants);
        } else if (statement instanceof Statement.ShowTokens tokens) {
            return new UserTokens(catalog.store(), names).show(tokens.user());
        } else if (statement instanceof Statement.ShowRefreshes refreshes) {
            Trail table = catalog.store().read(entries -> names.require(entries, refreshes.table()));
            return new Refreshes(catalog.store()).show(table.last(), limit(refreshes.filter()));
        }
        principal.requireAdministrator("read the audit log");
        Statement.Filter filter = ((Statement.ShowAudit) statement).filter();
        return Results.of(
                List.of("time", "principal", "action", "outcome", "source"),
                catalog.audit().show(filter, limit(filter)));
    }

    private ObjectStatements objects(Statement.Target target, Resolver names) {
        return switch (target.type()) {
            case DATABASE -> new ContainerStatements(catalog, names);
            case SCHEMA -> {
                Resolver.Located schema = catalog.store().read(entries -> names.locate(entries, target));
                yield LinkRules.isLinked(schema.tree().database())
                        ? RemoteSchemaStatements.about(catalog, names, schema)
                        : new ContainerStatements(catalog, names);
            }
            case TABLE, VIEW -> TableStatements.about(catalog, names, target);
            case MAPPING, PIPELINE -> new JobStatements(catalog, names);
            case VOLUME, INTEGRATION, CONNECTION, USER, ROLE -> new AccountStatements(catalog, names);
        };
    }

    private void enter(Statement.Target target) {
        Resolver names = resolver();
        if (target.type() == ObjectType.DATABASE || target.type() == ObjectType.SCHEMA) {
            place = catalog.store().read(entries -> {
                Trail trail = names.require(entries, target);
                boolean hasPublic = target.type() == ObjectType.DATABASE
                        && entries.find(trail.last().id(), Entry.Kind.NAMESPACE, Resolver.PUBLIC) != null;
                return new Place(trail.database().name(), hasPublic ? List.of(Resolver.PUBLIC) : trail.names());
            });
        } else if (target.type() == ObjectType.ROLE && !principal.administrator()) {
            // Every role is always active, so there is nothing to switch.
            catalog.store().read(entries -> names.require(entries, target));
        }
    }

    /** The session follows its database and its schema through a rename. Where they are dropped, names fail. */
    private Rows keepingPlace(Supplier<Rows> change) {
        Trail before = catalog.store().find(entries -> {
            Entry database = entries.find(Entry.ROOT, Entry.Kind.DATABASE, place.database());
            return database == null
                    ? null
                    : new Tree(database, principal)
                            .namespace(entries, Namespace.of(place.schema().toArray(String[]::new)));
        });
        Rows rows = change.get();
        Trail after = catalog.store().find(entries -> {
            Entry same = before == null ? null : entries.withId(before.last().id());
            return same == null ? null : entries.trail(same);
        });
        place = after == null ? place : new Place(after.database().name(), after.names());
        return rows;
    }

    private Resolver resolver() {
        return new Resolver(principal, place);
    }

    private Audit.Event event(Command command, String outcome) {
        return new Audit.Event(principal.name(), AuditText.of(command, !outcome.equals(Audit.DONE)), outcome, source);
    }

    private static int limit(Statement.Filter filter) {
        int limit = Objects.requireNonNullElse(filter.limit(), USUAL_LIMIT);
        if (limit > LARGEST_LIMIT) {
            throw new FirthException(
                    ErrorCode.LIMIT_EXCEEDED, "LIMIT is above " + LARGEST_LIMIT, "Narrow the list with LIKE");
        }
        return limit;
    }
}
