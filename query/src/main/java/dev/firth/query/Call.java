package dev.firth.query;

import dev.firth.query.syntax.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A function that the scope answers.
 *
 * @param end the position after it
 */
record Call(Token token, String name, List<String> arguments, int end) {
    private static final Set<String> SESSION =
            Syntax.words("CURRENT_USER CURRENT_ROLE CURRENT_DATABASE CURRENT_SCHEMA");

    /** The call that starts here, if one does. */
    static @Nullable Call at(Syntax syntax, int at) {
        if (!syntax.is(at, Token.Kind.WORD)) {
            return null;
        }
        Token token = syntax.get(at);
        boolean open = syntax.is(at + 1, "(");
        if (open && (token.upper().startsWith("SYSTEM$") || syntax.isAny(at, SESSION))) {
            return new Call(token, token.upper(), constants(syntax, at + 1), syntax.after(at + 1));
        } else if (syntax.isAny(at, SESSION) && !syntax.is(at - 1, "AS") && !syntax.is(at + 1, ".")) {
            return new Call(token, token.upper(), List.of(), at + 1);
        } else if (!open || !token.is("TABLE") || !syntax.isName(at + 2)) {
            return null;
        }
        int bracket = syntax.afterName(at + 2);
        if (!syntax.is(bracket - 3, "INFORMATION_SCHEMA") || !syntax.is(bracket, "(")) {
            return null;
        } else if (syntax.after(bracket) + 1 != syntax.after(at + 1)) {
            throw QueryErrors.unexpected(syntax.get(syntax.after(bracket)));
        }
        String name = "INFORMATION_SCHEMA." + syntax.get(bracket - 1).upper();
        return new Call(token, name, constants(syntax, bracket), syntax.after(at + 1));
    }

    /** The result of a statement that selects nothing but such calls. Null for any other. */
    static @Nullable Rows alone(Syntax syntax, Scope scope) {
        List<Call> calls = new ArrayList<>();
        List<String> names = new ArrayList<>();
        int at = 0;
        while (syntax.is(at, at == 0 ? "SELECT" : ",")) {
            Call call = at(syntax, at + 1);
            if (call == null || call.isTable()) {
                return null;
            }
            boolean aliased = syntax.is(call.end, "AS") && syntax.isName(call.end + 1);
            calls.add(call);
            names.add(aliased ? syntax.get(call.end + 1).text() : syntax.heading(new Syntax.Span(at + 1, call.end)));
            at = aliased ? call.end + 2 : call.end;
        }
        if (calls.isEmpty() || at != syntax.end()) {
            return null;
        }
        List<Rows.Heading> columns = new ArrayList<>();
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < calls.size(); i++) {
            Rows answer = calls.get(i).answer(scope::call);
            columns.add(new Rows.Heading(names.get(i), answer.columns().get(0).type()));
            values.add(answer.values().get(0).get(0));
        }
        return new Rows(columns, List.of(values));
    }

    boolean isTable() {
        return token.is("TABLE");
    }

    Rows answer(BiFunction<String, List<String>, Rows> scope) {
        return scope.apply(name, arguments);
    }

    /** The answer as SQL: a constant, or a subquery of constants. */
    String sql(BiFunction<String, List<String>, Rows> scope) {
        Rows rows = answer(scope);
        List<Rows.Heading> columns = rows.columns();
        if (!isTable()) {
            return constant(rows.values().get(0).get(0), columns.get(0));
        }
        List<List<@Nullable Object>> values =
                rows.values().isEmpty() ? List.of(Collections.nCopies(columns.size(), null)) : rows.values();
        StringJoiner tuples = new StringJoiner(", ");
        for (List<@Nullable Object> row : values) {
            StringJoiner tuple = new StringJoiner(", ", "(", ")");
            for (int i = 0; i < columns.size(); i++) {
                tuple.add(constant(row.get(i), columns.get(i)));
            }
            tuples.add(tuple.toString());
        }
        String names = columns.stream().map(column -> Sql.name(column.name())).collect(Collectors.joining(", "));
        return "(SELECT * FROM (VALUES " + tuples + ") answer(" + names + ") LIMIT "
                + rows.values().size() + ")";
    }

    private static String constant(@Nullable Object value, Rows.Heading column) {
        String type = switch (column.type()) {
            case "boolean", "int", "bigint", "double", "date" -> column.type();
            case "timestamp", "timestamp_ltz", "timestamp_tz" -> "TIMESTAMPTZ";
            case "timestamp_ntz" -> "TIMESTAMP";
            case "variant" -> "JSON";
            default -> column.type().matches("decimal\\(\\d+,\\d+\\)") ? column.type() : "VARCHAR";
        };
        return "CAST(" + (value == null ? "NULL" : Sql.string(value.toString())) + " AS " + type + ")";
    }

    private static List<String> constants(Syntax syntax, int open) {
        List<String> texts = new ArrayList<>();
        for (Syntax.Span argument : syntax.arguments(open)) {
            int at = argument.start() + (syntax.is(argument.start() + 1, "=>") ? 2 : 0);
            String sign = syntax.is(at, "-") && syntax.is(at + 1, Token.Kind.NUMBER) ? "-" : "";
            at += sign.length();
            boolean constant = syntax.is(at, Token.Kind.STRING)
                    || syntax.is(at, Token.Kind.NUMBER)
                    || syntax.is(at, "TRUE")
                    || syntax.is(at, "FALSE");
            if (!constant || at + 1 != argument.end()) {
                throw QueryErrors.refused(
                        syntax.get(at), "this function takes only constants", "Write the value, as in 'db.ns.orders'");
            }
            texts.add(sign + syntax.get(at).text());
        }
        return texts;
    }
}
