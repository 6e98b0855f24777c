package dev.firth.catalog.sql;

import dev.firth.query.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The grammar of {@code GRANT}, {@code REVOKE} and {@code SHOW GRANTS}. */
final class GrantParser {
    private GrantParser() {}

    /** A role is granted as {@code USAGE} on it. */
    static Statement parse(Cursor cursor, boolean revoke) {
        Token start = cursor.peek();
        if (cursor.accept("ROLE")) {
            Statement.Target role = cursor.target(ObjectType.ROLE);
            return new Statement.Grant(
                    revoke, List.of(start.with(Token.Kind.WORD, "USAGE")), role, null, false, grantee(cursor, revoke));
        }
        List<Token> privileges = new ArrayList<>();
        do {
            privileges.add(privilege(cursor));
        } while (cursor.accept(","));
        cursor.expect("ON");
        String which = cursor.acceptAny("ALL", "FUTURE");
        ObjectType each = null;
        ObjectType type;
        if (which.isEmpty()) {
            type = cursor.type("", ObjectType.values());
        } else {
            each = cursor.type("S", ObjectType.TABLE, ObjectType.VIEW, ObjectType.SCHEMA);
            cursor.expect("IN");
            type = cursor.type("", ObjectType.DATABASE, ObjectType.SCHEMA);
        }
        return new Statement.Grant(
                revoke, privileges, cursor.target(type), each, which.equals("FUTURE"), grantee(cursor, revoke));
    }

    static Statement show(Cursor cursor) {
        String relation = cursor.acceptAny("ON", "TO", "OF");
        if (relation.isEmpty()) {
            return new Statement.ShowGrants("TO", null);
        }
        ObjectType type = switch (relation) {
            case "ON" -> cursor.type("", ObjectType.values());
            case "TO" -> cursor.type("", ObjectType.ROLE, ObjectType.USER);
            default -> cursor.type("", ObjectType.ROLE);
        };
        return new Statement.ShowGrants(relation, cursor.target(type));
    }

    /** Its words as one token, less those that say nothing. */
    private static Token privilege(Cursor cursor) {
        Token first = cursor.word();
        StringBuilder words = new StringBuilder(first.upper());
        while (cursor.peek().kind() == Token.Kind.WORD
                && Stream.of("ON", "TO", "FROM").noneMatch(cursor.peek()::is)) {
            Token next = cursor.next();
            words.append(next.is("ICEBERG") || next.is("PRIVILEGES") ? "" : " " + next.upper());
        }
        return first.with(Token.Kind.WORD, words.toString());
    }

    private static Statement.Target grantee(Cursor cursor, boolean revoke) {
        cursor.expect(revoke ? "FROM" : "TO");
        ObjectType type = cursor.acceptType("", ObjectType.ROLE, ObjectType.USER);
        Statement.Target grantee = cursor.target(type == null ? ObjectType.ROLE : type);
        // Granting ownership takes no other grant away.
        cursor.accept("COPY CURRENT GRANTS");
        return grantee;
    }
}
