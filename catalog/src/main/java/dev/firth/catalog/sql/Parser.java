package dev.firth.catalog.sql;

import dev.firth.query.Modification;
import dev.firth.query.Name;
import dev.firth.query.Queries;
import dev.firth.query.syntax.Lexer;
import dev.firth.query.syntax.Token;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns tokens into a statement. */
public final class Parser {
    private static final String[] TOKEN = {"PROGRAMMATIC ACCESS TOKEN", "PAT", "TOKEN"};

    private final Cursor cursor;

    private Parser(List<Token> tokens) {
        this.cursor = new Cursor(tokens);
    }

    public static Statement parse(List<Token> typed) {
        List<Token> tokens = withPlainNames(typed);
        if (Queries.isQuery(tokens)) {
            return new Statement.Query(tokens);
        } else if (Modification.begins(tokens)) {
            Modification parts = new Modification(tokens);
            return new Statement.Modify(
                    new Statement.Target(ObjectType.TABLE, parts.tableName(), parts.tableToken()), parts);
        }
        Parser parser = new Parser(tokens);
        Statement statement = parser.statement();
        parser.cursor.end();
        return statement;
    }

    /** A name inside a string. One that cannot be read so, such as {@code my-volume}, stands for itself. */
    public static Statement.Target target(ObjectType type, String text, Token at) {
        try {
            List<List<Token>> statements = Lexer.statements(text);
            if (statements.size() == 1 && !text.contains("--")) {
                Cursor inner = new Cursor(statements.get(0));
                List<Name> name = inner.target(type).name();
                inner.end();
                return new Statement.Target(type, name, at);
            }
        } catch (FirthException notAName) {
            // It is taken literally.
        }
        return new Statement.Target(type, List.of(new Name(text, true)), at);
    }

    /** Spells out {@code IDENTIFIER('name')}, and the schema {@code public} that {@code db..t} leaves out. */
    private static List<Token> withPlainNames(List<Token> tokens) {
        List<Token> plain = new ArrayList<>();
        for (Cursor cursor = new Cursor(tokens); cursor.peek().kind() != Token.Kind.END; ) {
            Token at = cursor.peek();
            if (cursor.ahead(2).kind() == Token.Kind.STRING && cursor.accept("IDENTIFIER (")) {
                for (Name part :
                        target(ObjectType.TABLE, cursor.next().text(), at).name()) {
                    plain.add(at.with(part.quoted() ? Token.Kind.QUOTED : Token.Kind.WORD, part.text()));
                    plain.add(at.with(Token.Kind.SYMBOL, "."));
                }
                plain.remove(plain.size() - 1);
                cursor.expect(")");
            } else {
                plain.add(cursor.next());
                if (at.is(".") && cursor.peek().is(".")) {
                    plain.add(at.with(Token.Kind.WORD, "public"));
                }
            }
        }
        plain.add(tokens.get(tokens.size() - 1));
        return plain;
    }

    private Statement statement() {
        return switch (cursor.expect(
                "SELECT",
                "CREATE",
                "INSERT",
                "UPDATE",
                "DELETE",
                "MERGE",
                "TRUNCATE",
                "ALTER",
                "DROP",
                "SHOW",
                "DESCRIBE",
                "DESC",
                "USE",
                "COMMENT",
                "GRANT",
                "REVOKE",
                "EXECUTE",
                "CANCEL RUN",
                "RETRY RUN")) {
            case "COMMENT" -> comment();
            case "CREATE" -> create();
            case "ALTER" -> alter();
            case "TRUNCATE" -> truncate();
            case "DROP" -> drop();
            case "SHOW" -> show();
            case "USE" -> use();
            case "GRANT" -> GrantParser.parse(cursor, false);
            case "REVOKE" -> GrantParser.parse(cursor, true);
            case "EXECUTE" -> new Statement.Execute(job(), Options.parse(cursor));
            case "CANCEL RUN" -> new Statement.ControlRun(cursor.number(), true);
            case "RETRY RUN" -> new Statement.ControlRun(cursor.number(), false);
            default ->
                cursor.accept("RUN")
                        ? new Statement.DescribeRun(cursor.number())
                        : new Statement.Describe(cursor.target(anyType()));
        };
    }

    private Statement.Target job() {
        return cursor.target(cursor.type("", ObjectType.MAPPING, ObjectType.PIPELINE));
    }

    private Statement create() {
        boolean replace = cursor.begins("OR", "REPLACE");
        ObjectType type = anyType();
        Token condition = cursor.peek();
        boolean ifAbsent = cursor.begins("IF", "NOT EXISTS");
        if (replace && ifAbsent) {
            throw condition.error("OR REPLACE and IF NOT EXISTS exclude each other", "Keep one");
        }
        Statement.Target target = cursor.target(type);
        if (type == ObjectType.VIEW) {
            throw cursor.peek()
                    .error(
                            ErrorCode.UNSUPPORTED_FEATURE,
                            "a statement makes no view",
                            "Make it with an Iceberg client, through the REST catalog");
        } else if (type == ObjectType.TABLE) {
            return new TableParser(cursor).create(target, replace, ifAbsent);
        }
        cursor.accept("WITH");
        return new Statement.Create(target, replace, ifAbsent, Options.parse(cursor));
    }

    private Statement comment() {
        boolean ifExists = cursor.begins("IF", "EXISTS");
        cursor.expect("ON");
        Statement.Target target = cursor.target(anyType());
        cursor.expect("IS");
        return new Statement.Alter(target, ifExists, new Change.Assign(Options.comment(cursor.string())));
    }

    private Statement alter() {
        ObjectType type = anyType();
        boolean ifExists = cursor.begins("IF", "EXISTS");
        Statement.Target target = cursor.target(type);
        List<ColumnChange> columns = type == ObjectType.TABLE ? new TableParser(cursor).alter() : List.of();
        return columns.isEmpty()
                ? new Statement.Alter(target, ifExists, change(type))
                : new Statement.AlterColumns(target, ifExists, columns);
    }

    private Statement truncate() {
        cursor.acceptType("", ObjectType.TABLE);
        boolean ifExists = cursor.begins("IF", "EXISTS");
        return new Statement.Truncate(cursor.target(ObjectType.TABLE), ifExists);
    }

    private Change change(ObjectType type) {
        if (cursor.begins("RENAME", "TO")) {
            return new Change.Rename(cursor.target(type));
        } else if (cursor.accept("SET")) {
            if (cursor.peek().kind() == Token.Kind.END) {
                cursor.key();
            }
            return new Change.Assign(Options.parse(cursor));
        } else if (cursor.accept("UNSET")) {
            List<Token> keys = new ArrayList<>();
            do {
                keys.add(cursor.key());
            } while (cursor.accept(","));
            return new Change.Unset(keys);
        } else if (type == ObjectType.TABLE && cursor.accept("REFRESH")) {
            Token path = cursor.peek().kind() == Token.Kind.STRING ? cursor.next() : null;
            return new Change.Refresh(path, Options.parse(cursor));
        } else if (type == ObjectType.DATABASE) {
            return linkChange();
        } else if (type == ObjectType.VOLUME) {
            return locationChange();
        } else if (type == ObjectType.USER) {
            boolean adds = cursor.expect("ADD", "REMOVE").equals("ADD");
            cursor.expect(TOKEN);
            return adds
                    ? new Change.AddToken(cursor.name(), Options.parse(cursor))
                    : new Change.RemoveToken(cursor.name());
        }
        throw cursor.unexpected();
    }

    private Change linkChange() {
        String verb = cursor.expect("REFRESH", "SUSPEND", "RESUME", "UPDATE");
        if (verb.equals("REFRESH")) {
            return new Change.Refresh(null, Options.parse(cursor).only());
        } else if (!verb.equals("UPDATE")) {
            cursor.expect("DISCOVERY");
            return new Change.Discovery(verb.equals("RESUME"));
        }
        cursor.expect("LINKED_CATALOG");
        verb = cursor.expect("SET", "ADD", "REMOVE", "UNSET");
        if (verb.equals("SET")) {
            return new Change.AssignLink(Options.parse(cursor));
        }
        List<String> items = new ArrayList<>();
        if (!verb.equals("UNSET")) {
            cursor.expect("(");
            do {
                items.add(cursor.string().text());
            } while (cursor.accept(","));
            cursor.expect(")");
            cursor.expect(verb.equals("ADD") ? "TO" : "FROM");
        }
        return new Change.EditList(verb, cursor.word(), items);
    }

    private Change locationChange() {
        String verb = cursor.expect("ADD", "UPDATE", "REMOVE");
        if (verb.equals("ADD")) {
            return new Change.AddLocation(
                    Options.parse(cursor).only("STORAGE_LOCATION").group("STORAGE_LOCATION"));
        }
        cursor.expect("STORAGE_LOCATION");
        cursor.accept("=");
        return verb.equals("REMOVE")
                ? new Change.RemoveLocation(cursor.string())
                : new Change.UpdateLocation(cursor.string(), Options.parse(cursor));
    }

    private Statement drop() {
        ObjectType type = anyType();
        boolean ifExists = cursor.begins("IF", "EXISTS");
        Statement.Target target = cursor.target(type);
        String mode = type == ObjectType.TABLE ? cursor.acceptAny("PURGE") : "";
        return new Statement.Drop(target, ifExists, mode.isEmpty() ? cursor.acceptAny("CASCADE", "RESTRICT") : mode);
    }

    private Statement use() {
        if (!cursor.acceptAny("WAREHOUSE", "SECONDARY ROLES").isEmpty()) {
            cursor.name();
            return new Statement.Use(null);
        }
        ObjectType type = cursor.acceptType("", ObjectType.DATABASE, ObjectType.SCHEMA, ObjectType.ROLE);
        if (type == null) {
            type = cursor.ahead(1).is(".") ? ObjectType.SCHEMA : ObjectType.DATABASE;
        }
        return new Statement.Use(cursor.target(type));
    }

    private Statement show() {
        cursor.accept("TERSE");
        if (cursor.accept("GRANTS")) {
            return GrantParser.show(cursor);
        } else if (cursor.begins("FUTURE", "GRANTS IN")) {
            return new Statement.ShowGrants(
                    "FUTURE", cursor.target(cursor.type("", ObjectType.DATABASE, ObjectType.SCHEMA)));
        } else if (cursor.begins("COLUMNS", "IN")) {
            ObjectType type = cursor.acceptType("", ObjectType.TABLE, ObjectType.VIEW);
            return new Statement.Describe(cursor.target(type == null ? ObjectType.TABLE : type));
        } else if (cursor.accept("RUNS")) {
            return new Statement.ShowRuns(cursor.accept("FOR") ? job() : null, filter(like()));
        } else if (cursor.begins("AUDIT", "LOG")) {
            return new Statement.ShowAudit(filter(like()));
        } else if (cursor.begins("REFRESH", "HISTORY FOR")) {
            cursor.acceptType("", ObjectType.TABLE);
            return new Statement.ShowRefreshes(cursor.target(ObjectType.TABLE), filter(null));
        } else if (!cursor.acceptAny("USER PROGRAMMATIC ACCESS TOKENS", "USER PATS", "TOKENS")
                .isEmpty()) {
            return new Statement.ShowTokens(cursor.begins("FOR", "USER") ? cursor.target(ObjectType.USER) : null);
        }
        ObjectType type = cursor.type("S", ObjectType.values());
        String like = like();
        Statement.Target in = null;
        boolean everywhere = false;
        if (type.isInDatabase() && cursor.accept("IN")) {
            everywhere = cursor.accept("ACCOUNT");
            in = everywhere ? null : place(type);
        }
        return new Statement.Show(type, in, everywhere, filter(like == null ? like() : like));
    }

    /** With no name after {@code DATABASE} or {@code SCHEMA}, the target's is empty and means the current one. */
    private Statement.Target place(ObjectType listed) {
        ObjectType type = cursor.acceptType("", ObjectType.DATABASE, ObjectType.SCHEMA);
        Token next = cursor.peek();
        if (type == null) {
            boolean database = listed == ObjectType.SCHEMA && !cursor.ahead(1).is(".");
            return cursor.target(database ? ObjectType.DATABASE : ObjectType.SCHEMA);
        }
        return next.kind() == Token.Kind.END || next.is("LIMIT") || next.is("STARTS")
                ? new Statement.Target(type, List.of(), next)
                : cursor.target(type);
    }

    private @Nullable String like() {
        return cursor.accept("LIKE") ? cursor.string().text() : null;
    }

    private Statement.Filter filter(@Nullable String like) {
        String prefix = cursor.begins("STARTS", "WITH") ? cursor.string().text() : "";
        return new Statement.Filter(like, prefix, cursor.accept("LIMIT") ? cursor.count() : null);
    }

    private ObjectType anyType() {
        return cursor.type("", ObjectType.values());
    }
}
