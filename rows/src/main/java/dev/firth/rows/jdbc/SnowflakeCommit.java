package dev.firth.rows.jdbc;

import static java.util.Objects.requireNonNull;

import dev.firth.rows.Pin;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.Start;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Brings staged files into a table. DDL commits whatever is open, so all of it comes before the one transaction that
 * has the rows and the cursor, or after it.
 */
final class SnowflakeCommit {
    private static final Set<String> TRANSACTIONAL =
            Set.of("DELETE", "INSERT", "MERGE", "SELECT", "TRUNCATE", "UPDATE", "WITH");

    private final SnowflakeRunner runner;
    private final @Nullable Session session;
    private final SnowflakeOptions options;
    private final LoadPlan plan;
    private final List<SnowflakeColumn> columns;
    private final List<String> script = new ArrayList<>();
    private final boolean scriptCommits;
    private final List<String> warnings = new ArrayList<>();
    private final String run = SnowflakeRuns.next();

    private SnowflakeTable table;
    private SnowflakeCursor.Stored seen;
    private @Nullable SnowflakeSwap swap;
    private @Nullable SnowflakeCursor cursor;
    private boolean publishing;
    private boolean settled = true;
    private long inserted;
    private long updated;
    private long deleted;

    /**
     * The rows of a load.
     *
     * @param from the files' folder in a stage
     * @param keyed with each row's action after its columns
     */
    record Rows(
            String from, SnowflakeFiles appended, @Nullable SnowflakeFiles keyed) {}

    /** A dry run has no session. */
    SnowflakeCommit(
            SnowflakeRunner runner,
            @Nullable Session session,
            SnowflakeOptions options,
            SnowflakeTable table,
            LoadPlan plan,
            SnowflakeCursor.Stored seen) {
        this.runner = runner;
        this.session = session;
        this.options = options;
        this.table = table;
        this.plan = plan;
        this.seen = seen;
        this.columns = table.loaded(plan);
        List<Statements.One> statements =
                plan.script() == null ? List.of() : Statements.split(plan.script(), SnowflakeDialect.SYNTAX);
        statements.forEach(statement -> script.add(statement.text()));
        this.scriptCommits = statements.stream()
                .anyMatch(statement -> !TRANSACTIONAL.contains(statement.words().get(0))
                        || (statement.words().get(0).equals("WITH")
                                && statement.words().contains("PROCEDURE")));
    }

    List<SnowflakeColumn> columns() {
        return columns;
    }

    /** Whether no transaction can be open. If one may be, a DROP would commit it. */
    boolean isSettled() {
        return settled;
    }

    Loaded run(Rows rows, @Nullable String next) {
        if (scriptCommits) {
            runScriptAlone();
        }
        SnowflakeMerge merge = new SnowflakeMerge(
                SnowflakeDialect.SYNTAX.name(table.sibling("FIRTH_KEYED_" + Syntax.UPPER.apply(run))), columns, plan);
        SnowflakeFiles keyed = rows.keyed();
        try {
            if (keyed != null) {
                runner.run(merge.create());
                keyed.load(runner, merge.table(), merge.names(), rows.from(), options, warnings);
            }
            transact(define(), rows, keyed == null ? null : merge, next);
            if (swap != null) {
                swap.dropEarlier();
                requireUnchanged();
                publishing = true;
                swap.publish();
            }
        } catch (FirthException e) {
            recover(e);
        } finally {
            if (settled || SnowflakeRunner.quietly(() -> end("ROLLBACK"))) {
                tidy(keyed == null ? null : merge);
            }
        }
        SnowflakeRunner.quietly(this::sweep);
        if (options.cutsText()) {
            warnings.add("Snowflake cuts each text to its column's length, as the copy options allow");
        }
        long files = rows.appended().names().size()
                + (keyed == null ? 0L : keyed.names().size());
        return new Loaded(inserted, updated, deleted, files, Pin.NONE, warnings);
    }

    /** The script may define the table, so that is looked at again. */
    private void runScriptAlone() {
        warnings.add("The script has more than DML, so it is committed by itself before the load");
        settled = false;
        try {
            script.forEach(runner::run);
            end("COMMIT");
        } catch (FirthException e) {
            SnowflakeRunner.quietly(() -> end("ROLLBACK"));
            throw e;
        }
        SnowflakeTable now = session == null ? table : SnowflakeTable.read(session, table.name());
        seen = now.created().equals(table.created()) ? seen : SnowflakeCursor.Stored.NONE;
        table = now;
    }

    /** Returns the table that takes the rows. */
    private String define() {
        if (table.exists() && plan.start() != Start.RECREATE) {
            table.alterations(columns).forEach(runner::run);
        } else {
            swap = new SnowflakeSwap(runner, session, table, run);
            swap.create(plan, columns);
        }
        if (plan.stream() != null) {
            cursor = new SnowflakeCursor(runner, table, swap == null ? table.created() : swap.created(), plan.stream());
            if (seen.run().isEmpty() && (session == null || !SnowflakeCursor.hasTable(session, table))) {
                cursor.createTable();
            }
            if (seen.run().isEmpty() && swap == null) {
                cursor.reserve();
            }
        }
        return swap == null ? table.sql() : swap.sql();
    }

    private void transact(String target, Rows rows, @Nullable SnowflakeMerge merge, @Nullable String next) {
        settled = false;
        runner.run("BEGIN TRANSACTION");
        if (!scriptCommits) {
            script.forEach(runner::run);
        }
        if (swap == null && plan.start() != Start.KEEP) {
            runner.run((plan.start() == Start.TRUNCATE ? "TRUNCATE TABLE " : "DELETE FROM ") + target);
        }
        // First, so that no key meets a row of this load.
        if (merge != null) {
            String[] counts = {"number of rows inserted", "number of rows updated", "number of rows deleted"};
            List<Map<String, String>> answer = runner.ask(merge.into(target), counts);
            inserted = SnowflakeRunner.sum(answer, counts[0]);
            updated = SnowflakeRunner.sum(answer, counts[1]);
            deleted = SnowflakeRunner.sum(answer, counts[2]);
        }
        List<String> names = columns.stream().map(SnowflakeColumn::quoted).toList();
        inserted += rows.appended().load(runner, target, names, rows.from(), options, warnings);
        // Last, because the lock holds up every stream of the schema.
        if (cursor != null && swap == null) {
            cursor.lock();
        }
        if (swap == null) {
            requireUnchanged();
        }
        if (cursor != null) {
            cursor.write(next, run);
        }
        publishing = swap == null;
        end("COMMIT");
    }

    private void end(String how) {
        runner.run(how);
        settled = true;
    }

    private void requireUnchanged() {
        if (hasChanged()) {
            throw SnowflakeErrors.overtaken(table.sql());
        }
    }

    private boolean hasChanged() {
        return session != null
                && (!SnowflakeTable.created(session, table.name()).equals(table.created())
                        || (plan.stream() != null && !storedRun(session).equals(seen.run())));
    }

    private String storedRun(Session open) {
        return SnowflakeCursor.read(open, table, requireNonNull(plan.stream())).run();
    }

    /** Returns only if the load is committed after all. */
    private void recover(FirthException failure) {
        Session open = requireNonNull(session);
        boolean doubt = publishing;

        boolean[] landed = {false};
        boolean[] lost = {false};
        boolean known = SnowflakeRunner.quietly(() -> {
            end("ROLLBACK");
            lost[0] = swap != null && swap.isGone();
            if (doubt && swap != null) {
                // A swap that is still on its way now fails, so the answer is final.
                swap.drop();
                landed[0] = SnowflakeTable.created(open, table.name()).equals(swap.created());
            } else if (doubt && plan.stream() != null) {
                landed[0] = storedRun(open).equals(run);
            }
            lost[0] |= !landed[0] && hasChanged();
        });
        if (landed[0]) {
            return;
        } else if (doubt && (!known || (swap == null && (plan.stream() == null || lost[0])))) {
            throw SnowflakeErrors.unknown(table.sql(), failure);
        }
        throw lost[0] ? SnowflakeErrors.overtaken(table.sql()) : failure;
    }

    private void tidy(@Nullable SnowflakeMerge merge) {
        if (merge != null) {
            SnowflakeRunner.quietly(() -> runner.run("DROP TABLE IF EXISTS " + merge.table()));
        }
        if (swap != null) {
            SnowflakeRunner.quietly(swap::drop);
        }
    }

    /** What killed runs have left. */
    private void sweep() {
        if (swap == null) {
            SnowflakeSwap.dropOthers(runner, session, table, (name, time) -> true);
        } else if (cursor != null) {
            cursor.forgetEarlier();
        }
    }
}
