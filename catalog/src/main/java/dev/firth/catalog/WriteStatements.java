package dev.firth.catalog;

import dev.firth.catalog.sql.Statement;
import dev.firth.query.Commit;
import dev.firth.query.Name;
import dev.firth.query.Rows;
import dev.firth.query.Scope;
import dev.firth.query.syntax.Lexer;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.iceberg.exceptions.CommitFailedException;

/** The statements that write rows or change columns. Each is one commit. */
record WriteStatements(Catalog catalog, Resolver names) {
    /** How often a statement is run in all, while other commits change what it read. */
    private static final int ATTEMPTS = 6;

    Rows run(Statement.Write statement) {
        for (int attempt = 1; ; attempt++) {
            long started = System.nanoTime();
            try {
                return attempt(statement);
            } catch (CommitFailedException e) {
                if (attempt == ATTEMPTS) {
                    throw SqlErrors.raced(statement.target());
                }
            } catch (FirthException e) {
                if (e.code() != ErrorCode.PUBLISH_CONTENDED || attempt == ATTEMPTS) {
                    throw e;
                }
            }
            // Rivals that wait for about as long as they work, and not equally long, come to take turns.
            long longest = Math.min(attempt * (System.nanoTime() - started), TimeUnit.SECONDS.toNanos(5));
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(longest + 1));
        }
    }

    private Rows attempt(Statement.Write statement) {
        Statement.Target target = statement.target();
        QueryScope scope = new QueryScope(catalog, names, target.at());
        Resolver.Located located = catalog.store().read(entries -> names.locate(entries, target));
        WrittenTable destination = new WrittenTable(new Database(catalog, located.tree()), located.identifier());
        boolean exists = destination.database().hasTable(destination.name());
        if (statement instanceof Statement.NewTable table) {
            return new TableCreation(catalog, scope, table, located, destination).run(exists);
        } else if (!exists && statement.ifExists()) {
            return SqlErrors.absent(target);
        } else if (!exists) {
            throw catalog.store().read(entries -> names.missing(entries, target));
        }
        Scope.Table table = destination.open(scope, located, target.at());
        if (statement instanceof Statement.Modify modify) {
            return catalog.queries().write(modify.parts(), scope, new Commit(table, destination));
        } else if (statement instanceof Statement.AlterColumns alter) {
            new ColumnChanges(table.state(), destination, condition -> hasRow(scope, target, condition)).apply(alter);
        } else {
            new Commit(table, destination).truncate();
        }
        return SqlErrors.altered();
    }

    private boolean hasRow(QueryScope scope, Statement.Target target, String condition) {
        String query = "SELECT 1 FROM " + Name.join(target.name()) + " WHERE " + condition + " LIMIT 1";
        return !catalog.queries()
                .run(Lexer.statements(query).get(0), scope)
                .values()
                .isEmpty();
    }
}
