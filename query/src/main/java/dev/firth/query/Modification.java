package dev.firth.query;

import dev.firth.query.syntax.Token;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An {@code INSERT}, {@code UPDATE}, {@code DELETE} or {@code MERGE}, cut into its parts. DuckDB parses the expressions. */
public final class Modification {
    private static final Set<String> VERBS = Syntax.words("INSERT UPDATE DELETE MERGE");
    private static final Set<String> NO_ALIASES = Syntax.words("SET USING WHERE");
    private static final Set<String> QUERY_STARTS = Syntax.words("SELECT WITH VALUES (");
    private static final String NO_SOURCE = "UNION EXCEPT INTERSECT MINUS GROUP HAVING QUALIFY ORDER LIMIT SELECT";

    final Syntax syntax;
    final List<Clause> clauses = new ArrayList<>();
    /** The table's name and its alias. */
    final Syntax.Span table;
    /** The query of an {@code INSERT}, or what the table is joined with. */
    Syntax.@Nullable Span source;
    /** After {@code WHERE}, or the {@code ON} of a {@code MERGE}. */
    Syntax.@Nullable Span condition;

    final boolean overwrites;

    private int at = 1;

    /** What happens to a row. */
    enum Action {
        INSERT,
        UPDATE,
        DELETE
    }

    /**
     * One action, of which only a {@code MERGE} has several.
     *
     * @param columns the positions of their names, or none for all of the table's
     * @param values none for those of a query, or with {@code ALL BY NAME}
     */
    record Clause(
            int at, Action action, Syntax.@Nullable Span condition, List<Integer> columns, List<Syntax.Span> values) {}

    /** Refuses a statement whose parts are not in place. */
    public Modification(List<Token> statement) {
        this.syntax = new Syntax(statement);
        this.overwrites = is("INSERT") && accept("OVERWRITE");
        if (!is("UPDATE")) {
            expect(is("DELETE") ? "FROM" : "INTO");
        }
        int start = at;
        at = syntax.afterName(name());
        if (!is("INSERT") && (accept("AS") || (syntax.isName(at) && !syntax.isAny(at, NO_ALIASES)))) {
            name();
        }
        this.table = new Syntax.Span(start, at);
        if (is("INSERT")) {
            insert();
        } else if (is("MERGE")) {
            merge();
        } else {
            clauses.add(is("UPDATE") ? set(0, null) : new Clause(0, Action.DELETE, null, List.of(), List.of()));
            source = accept(is("UPDATE") ? "FROM" : "USING") ? until("WHERE " + NO_SOURCE) : null;
            condition = accept("WHERE") ? until("RETURNING LIMIT ORDER") : null;
        }
        if (at != syntax.end()) {
            throw QueryErrors.unexpected(syntax.get(at));
        }
    }

    public static boolean begins(List<Token> statement) {
        return VERBS.stream().anyMatch(statement.get(0)::is);
    }

    /** {@code INSERT INTO name query}, for a table that is being made. */
    public static Modification filling(Token name, List<Token> query) {
        return new Modification(new Phrase(name)
                .add("INSERT INTO new_table")
                .add(query.subList(0, query.size() - 1))
                .tokens());
    }

    public List<Name> tableName() {
        return syntax.name(table.start());
    }

    public Token tableToken() {
        return syntax.get(table.start());
    }

    boolean is(String verb) {
        return syntax.is(0, verb);
    }

    private void insert() {
        List<Integer> columns = syntax.is(at, "(") && !syntax.isAny(at + 1, QUERY_STARTS) ? names() : List.of();
        if (!syntax.isAny(at, QUERY_STARTS)) {
            throw expected("VALUES or a query");
        }
        clauses.add(new Clause(0, Action.INSERT, null, columns, List.of()));
        source = new Syntax.Span(at, syntax.end());
        at = syntax.end();
    }

    private void merge() {
        expect("USING");
        source = until("ON WHERE " + NO_SOURCE);
        expect("ON");
        condition = until("WHEN");
        Set<Boolean> closed = new HashSet<>();
        do {
            int start = at;
            expect("WHEN");
            boolean matched = !accept("NOT");
            expect("MATCHED");
            Syntax.Span test = accept("AND") ? until("THEN") : null;
            expect("THEN");
            if (closed.contains(matched)) {
                throw syntax.get(start).error("no row can reach this clause", "Put the clause without AND last");
            } else if (test == null) {
                closed.add(matched);
            }
            clauses.add(matched ? whenMatched(start, test) : whenNotMatched(start, test));
        } while (syntax.is(at, "WHEN"));
    }

    private Clause whenMatched(int start, Syntax.@Nullable Span test) {
        if (accept("DELETE")) {
            return new Clause(start, Action.DELETE, test, List.of(), List.of());
        } else if (!accept("UPDATE")) {
            throw expected("UPDATE or DELETE");
        }
        return byName() ? new Clause(start, Action.UPDATE, test, List.of(), List.of()) : set(start, test);
    }

    private Clause whenNotMatched(int start, Syntax.@Nullable Span test) {
        expect("INSERT");
        if (byName()) {
            return new Clause(start, Action.INSERT, test, List.of(), List.of());
        }
        List<Integer> columns = syntax.is(at, "(") ? names() : List.of();
        expect("VALUES");
        if (!syntax.is(at, "(") || syntax.is(at + 1, ")")) {
            throw expected("values in brackets");
        }
        List<Syntax.Span> values = syntax.arguments(at);
        at = syntax.after(at);
        return new Clause(start, Action.INSERT, test, columns, values);
    }

    private boolean byName() {
        boolean all = accept("ALL");
        if (all) {
            expect("BY");
            expect("NAME");
        }
        return all;
    }

    private Clause set(int start, Syntax.@Nullable Span test) {
        expect("SET");
        List<Integer> columns = new ArrayList<>();
        List<Syntax.Span> values = new ArrayList<>();
        do {
            columns.add(column());
            expect("=");
            values.add(until(", FROM WHERE WHEN"));
        } while (accept(","));
        return new Clause(start, Action.UPDATE, test, columns, values);
    }

    private List<Integer> names() {
        expect("(");
        List<Integer> names = new ArrayList<>();
        do {
            names.add(column());
        } while (accept(","));
        expect(")");
        return names;
    }

    /** Steps over a column's name, which the table's may qualify, and returns the position of its last part. */
    private int column() {
        int start = name();
        at = syntax.afterName(start);
        if (at > start + 1
                && !syntax.get(at - 3)
                        .text()
                        .equalsIgnoreCase(syntax.get(table.end() - 1).text())) {
            throw QueryErrors.refused(
                    syntax.get(start),
                    "only a whole column of the table can be set",
                    "Give a struct a whole new value");
        }
        return at - 1;
    }

    /** At least one token, up to one of these words outside brackets and CASE, or to the end. */
    private Syntax.Span until(String words) {
        Set<String> stops = Syntax.words(words);
        int start = at;
        for (int cases = 0; at < syntax.end(); at = syntax.after(at)) {
            boolean keyword = !syntax.is(at - 1, ".") && !syntax.is(at - 1, ":") && !syntax.is(at - 1, "DISTINCT");
            if (keyword && cases == 0 && syntax.isAny(at, stops)) {
                break;
            } else if (keyword) {
                cases += syntax.is(at, "CASE") ? 1 : syntax.is(at, "END") && cases > 0 ? -1 : 0;
            }
        }
        if (at == start) {
            throw QueryErrors.unexpected(syntax.get(at));
        }
        return new Syntax.Span(start, at);
    }

    private int name() {
        if (!syntax.isName(at)) {
            throw expected("a name");
        }
        return at++;
    }

    private boolean accept(String word) {
        boolean found = syntax.is(at, word);
        at += found ? 1 : 0;
        return found;
    }

    private void expect(String word) {
        if (!accept(word)) {
            throw expected(word);
        }
    }

    private FirthException expected(String what) {
        return syntax.get(at).error("expected " + what, "Correct the statement there");
    }
}
