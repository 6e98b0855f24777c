package dev.firth.query;

import dev.firth.query.syntax.Token;
import dev.firth.rows.JsonValues;
import dev.firth.rows.iceberg.TableWriter;
import dev.firth.rows.lake.IcebergSource;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The query that finds what a modification does. Its columns are the number of a row of the table or NULL for a new
 * one, the clause that applies or NULL for none, and each clause's values. For an {@code INSERT} it has only the values.
 */
final class Selection {
    private static final String ROW = IcebergSource.ROW.name();
    private static final String CLAUSE = "firth$clause";

    private final Modification statement;
    private final Syntax syntax;
    private final List<Types.NestedField> columns;
    private final List<List<Integer>> targets = new ArrayList<>();
    private final Phrase select;
    private int tableAt = -1;

    Selection(Modification statement, Schema schema) {
        this.statement = statement;
        this.syntax = statement.syntax;
        this.columns = schema.columns();
        this.select = new Phrase(syntax.get(0));
        statement.clauses.forEach(clause -> targets.add(targetsOf(clause)));
        if (statement.is("INSERT")) {
            insert(Objects.requireNonNull(statement.source));
        } else if (schema.caseInsensitiveFindField(ROW) != null) {
            throw refused(
                    statement.table.start(),
                    "the table has a column " + ROW + ", a name that Firth needs",
                    "Rename it");
        } else {
            change();
        }
    }

    Syntax syntax() {
        return new Syntax(select.tokens());
    }

    /** The position in the query of the table whose rows are numbered, or -1. */
    int tableAt() {
        return tableAt;
    }

    /** For each clause, the positions of the columns that its values go to. */
    List<List<Integer>> targets() {
        return targets;
    }

    /** A query of all that the source has, if a clause takes its columns by name. */
    @Nullable
    Syntax namedSource() {
        return statement.is("MERGE") && statement.clauses.stream().anyMatch(Selection::isByName)
                ? new Syntax(new Phrase(syntax.get(0))
                        .add("SELECT * FROM")
                        .add(tokens(statement.source))
                        .tokens())
                : null;
    }

    private List<Integer> targetsOf(Modification.Clause clause) {
        List<Integer> found = new ArrayList<>();
        for (int at : clause.columns()) {
            Types.NestedField column = syntax.name(at).get(0).among(columns, Types.NestedField::name);
            if (column == null) {
                throw refused(at, "the table has no column " + syntax.get(at), "DESCRIBE TABLE lists its columns");
            } else if (found.contains(columns.indexOf(column))) {
                throw refused(at, "the column " + syntax.get(at) + " is named twice", "Keep one");
            }
            found.add(columns.indexOf(column));
        }
        return found.isEmpty() && clause.action() != Modification.Action.DELETE
                ? IntStream.range(0, columns.size()).boxed().toList()
                : found;
    }

    private void insert(Syntax.Span query) {
        List<Integer> rows = new ArrayList<>();
        int at = query.start();
        for (; syntax.is(at, rows.isEmpty() ? "VALUES" : ",") && syntax.is(at + 1, "("); at = syntax.after(at + 1)) {
            rows.add(at + 1);
        }
        if (at < query.end()) {
            select.add(tokens(query));
            return;
        }
        // DuckDB gives a column of VALUES one type, which can cost one row digits for the sake of another. So a value
        // goes as text, or else in a struct's field that it shares only with values that are written alike.
        Map<Set<String>, Integer> shapes = new HashMap<>();
        for (int row : rows) {
            select.add(row == rows.get(0) ? "VALUES" : ",");
            List<Syntax.Span> cells = syntax.arguments(row);
            requireCount(row, cells.size(), targets.get(0).size());
            for (int i = 0; i < cells.size(); i++) {
                Types.NestedField column = columns.get(targets.get(0).get(i));
                List<Token> cell = value(cells.get(i), column);
                select.add(i == 0 ? "(" : ",");
                if (rows.size() == 1 || (cell.size() == 1 && cell.get(0).is("NULL"))) {
                    select.add(cell);
                } else if (Assignment.takesText(column.type())) {
                    select.add(asText(cell, column.type()));
                } else {
                    int shape = shapes.computeIfAbsent(shape(cell), absent -> shapes.size());
                    select.add("{")
                            .add(Token.Kind.STRING, Assignment.SHAPE + shape)
                            .add(":")
                            .inBrackets(cell)
                            .add("}");
                }
            }
            select.add(")");
        }
    }

    /** What decides an expression's type: its words and signs, and the forms of its numbers. */
    private static Set<String> shape(List<Token> cell) {
        return cell.stream()
                .map(token -> switch (token.kind()) {
                    case STRING -> "'";
                    case NUMBER ->
                        token.text().matches("\\d{1,18}") ? "0" : token.text().replaceAll("\\d", "9");
                    case WORD, QUOTED, SYMBOL, END -> token.upper();
                })
                .collect(Collectors.toSet());
    }

    private static List<Token> asText(List<Token> cell, Type type) {
        Token last = cell.get(cell.size() - 1);
        boolean alone = cell.size() == 1;
        if (alone && last.kind() == Token.Kind.STRING) {
            return cell;
        }
        boolean negative = cell.size() == 2 && cell.get(0).is("-");
        boolean number = last.kind() == Token.Kind.NUMBER && (alone || negative) && Assignment.isNumber(type);
        boolean truth = alone && (last.is("TRUE") || last.is("FALSE")) && type.typeId() == Type.TypeID.BOOLEAN;
        Phrase text = new Phrase(cell.get(0));
        return (number || truth
                        ? text.add(Token.Kind.STRING, (negative ? "-" : "") + last.text())
                        : text.add("TO_VARCHAR").inBrackets(cell))
                .part();
    }

    private void change() {
        boolean merges = statement.is("MERGE");
        select.add("SELECT").name(ROW).add(",");
        if (merges) {
            select.name(CLAUSE);
        } else {
            select.add("0");
        }
        for (int clause = 0; clause < targets.size(); clause++) {
            for (List<Token> value : values(statement.clauses.get(clause), targets.get(clause))) {
                if (merges) {
                    select.add(", CASE WHEN")
                            .name(CLAUSE)
                            .add("= " + clause + " THEN")
                            .inBrackets(value)
                            .add("END");
                } else {
                    select.add(",").inBrackets(value);
                }
                select.add("AS").name("firth$" + select.size());
            }
        }
        select.add("FROM");
        if (merges) {
            boolean inserts =
                    statement.clauses.stream().anyMatch(clause -> clause.action() == Modification.Action.INSERT);
            select.add(tokens(statement.source)).add(inserts ? "LEFT JOIN" : "JOIN");
        }
        tableAt = select.size();
        select.add(tokens(statement.table));
        if (merges) {
            select.add("ON").inBrackets(tokens(statement.condition));
            chooseClause();
            return;
        } else if (statement.source != null) {
            select.add(",").add(tokens(statement.source));
        }
        if (statement.condition != null) {
            select.add("WHERE").inBrackets(tokens(statement.condition));
        }
    }

    /** In a subquery, so that a condition with a random part is asked once for a row. */
    private void chooseClause() {
        select.add(", LATERAL ( SELECT CASE");
        for (int i = 0; i < statement.clauses.size(); i++) {
            Modification.Clause clause = statement.clauses.get(i);
            select.add("WHEN").name(ROW).add(clause.action() == Modification.Action.INSERT ? "IS NULL" : "IS NOT NULL");
            if (clause.condition() != null) {
                select.add("AND").inBrackets(tokens(clause.condition()));
            }
            select.add("THEN " + i);
        }
        select.add("END AS").name(CLAUSE).add(") AS").name("firth$choice");
    }

    private List<List<Token>> values(Modification.Clause clause, List<Integer> into) {
        if (isByName(clause)) {
            int last = Objects.requireNonNull(statement.source).end() - 1;
            int alias = syntax.is(last, ")") ? syntax.opener(last) - 1 : last;
            if (!syntax.isName(alias) || alias < statement.source.start() || syntax.isTravel(alias)) {
                throw refused(clause.at(), "ALL BY NAME needs a source with a name", "Give the source an alias");
            }
            return columns.stream()
                    .map(column -> new Phrase(syntax.get(alias))
                            .add(List.of(syntax.get(alias)))
                            .add(".")
                            .name(column.name())
                            .part())
                    .toList();
        }
        requireCount(clause.at(), clause.values().size(), into.size());
        return IntStream.range(0, into.size())
                .mapToObj(i -> value(clause.values().get(i), columns.get(into.get(i))))
                .toList();
    }

    private List<Token> value(Syntax.Span span, Types.NestedField column) {
        if (span.length() > 1 || !syntax.is(span.start(), "DEFAULT")) {
            return tokens(span);
        }
        Object value = TableWriter.defaultOf(column);
        Phrase phrase = new Phrase(syntax.get(span.start()));
        if (value instanceof byte[] bytes) {
            return phrase.add("TO_BINARY (")
                    .add(Token.Kind.STRING, HexFormat.of().formatHex(bytes))
                    .add(")")
                    .part();
        }
        return (value == null
                        ? phrase.add("NULL")
                        : phrase.add(Token.Kind.STRING, String.valueOf(JsonValues.scalar(value))))
                .part();
    }

    private static boolean isByName(Modification.Clause clause) {
        return clause.action() != Modification.Action.DELETE && clause.values().isEmpty();
    }

    private void requireCount(int at, int values, int wanted) {
        if (values != wanted) {
            throw QueryErrors.miscounted(syntax.get(at), values, wanted);
        }
    }

    private List<Token> tokens(Syntax.@Nullable Span span) {
        return IntStream.range(Objects.requireNonNull(span).start(), span.end())
                .mapToObj(syntax::get)
                .toList();
    }

    private FirthException refused(int at, String problem, String hint) {
        return QueryErrors.refused(syntax.get(at), problem, hint);
    }
}
