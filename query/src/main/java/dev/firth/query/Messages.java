package dev.firth.query;

import dev.firth.formats.Json;
import dev.firth.query.child.Message;
import dev.firth.query.syntax.Token;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of messages that only queries have. */
final class Messages {
    private Messages() {}

    static Rows rows(Message message) {
        return new Rows(
                message.each("columns", column -> new Rows.Heading((String) column.get(0), (String) column.get(1))),
                message.each("values", row -> Collections.<@Nullable Object>unmodifiableList(row)));
    }

    static Map<String, @Nullable Object> of(Rows rows) {
        return Json.object(
                "columns",
                rows.columns().stream()
                        .map(column -> List.of(column.name(), column.type()))
                        .toList(),
                "values",
                rows.values());
    }

    static List<?> of(Token token) {
        return List.of(token.kind().name(), token.text(), (long) token.line(), (long) token.column());
    }

    static Token token(List<?> parts) {
        return new Token(
                Token.Kind.valueOf((String) parts.get(0)),
                (String) parts.get(1),
                ((Long) parts.get(2)).intValue(),
                ((Long) parts.get(3)).intValue());
    }
}
