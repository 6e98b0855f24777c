package dev.firth.rows.jdbc;

import dev.firth.formats.Fingerprint;
import dev.firth.rows.sink.LoadPlan;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A new table that is filled under another name, and then takes the sink's in one statement. */
final class SnowflakeSwap {
    private static final Syntax SYNTAX = SnowflakeDialect.SYNTAX;

    private final SnowflakeRunner runner;
    private final @Nullable Session session;
    private final SnowflakeTable sink;
    private final List<String> name;
    private String created = "<its time of creation>";

    /** A dry run has no session. */
    SnowflakeSwap(SnowflakeRunner runner, @Nullable Session session, SnowflakeTable sink, String run) {
        this.runner = runner;
        this.session = session;
        this.sink = sink;
        this.name = sink.sibling(prefix(sink) + Syntax.UPPER.apply(run));
    }

    String sql() {
        return SYNTAX.name(name);
    }

    String created() {
        return created;
    }

    void create(LoadPlan plan, List<SnowflakeColumn> columns) {
        StringJoiner definition = new StringJoiner(", ", " (", ")");
        for (int i = 0; i < columns.size(); i++) {
            definition.add(columns.get(i).quoted() + " " + columns.get(i).declared()
                    + (plan.columns().get(i).required() ? " NOT NULL" : ""));
        }
        if (sink.exists()) {
            // Grants stay with a table in a swap. Only LIKE copies another's, and only REPLACE keeps them for new
            // columns.
            runner.run("CREATE TABLE " + sql() + " LIKE " + sink.sql() + " COPY GRANTS");
            runner.run("CREATE OR REPLACE TABLE " + sql() + definition + " COPY GRANTS");
        } else {
            runner.run("CREATE TABLE " + sql() + definition);
        }
        if (session != null) {
            created = SnowflakeTable.created(session, name);
            if (created.isEmpty()) {
                throw SnowflakeErrors.overtaken(sink.sql());
            }
        }
    }

    /**
     * Drops the tables of runs that started theirs earlier. One that is still alive can then no longer swap, so that of
     * two racers the later wins, unless the earlier already has.
     */
    void dropEarlier() {
        dropOthers(runner, session, sink, (other, time) -> (time + other).compareTo(created + name.get(2)) < 0);
    }

    /** Drops those that the test picks by their names and times of creation. */
    static void dropOthers(
            SnowflakeRunner runner, @Nullable Session session, SnowflakeTable sink, BiPredicate<String, String> test) {
        if (session == null) {
            return;
        }
        for (Map<String, String> table :
                session.call(() -> SnowflakeNames.tables(session, sink.schema(), prefix(sink) + "%"))) {
            String other = table.getOrDefault("name", "");
            if (other.startsWith(prefix(sink)) && test.test(other, table.getOrDefault("created_on", ""))) {
                runner.run("DROP TABLE IF EXISTS " + SYNTAX.name(sink.sibling(other)));
            }
        }
    }

    void publish() {
        runner.run("ALTER TABLE " + sql() + (sink.exists() ? " SWAP WITH " : " RENAME TO ") + sink.sql());
    }

    /** Whether another run has dropped it. */
    boolean isGone() {
        return session != null
                && (created.isEmpty()
                        || (Character.isDigit(created.charAt(0))
                                && SnowflakeTable.created(session, name).isEmpty()));
    }

    /** Its name has the old rows after a swap, and before one the rows that nobody has seen. */
    void drop() {
        runner.run("DROP TABLE IF EXISTS " + sql());
    }

    private static String prefix(SnowflakeTable sink) {
        return "FIRTH_NEW_"
                + Syntax.UPPER.apply(
                        Fingerprint.of(sink.name().get(2)).replace("-", "").substring(0, 16)) + "_";
    }
}
