package dev.firth.query;

import dev.firth.formats.Json;
import dev.firth.query.syntax.Token;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a parent and its child tell each other. An answer has the ID of its question. */
@SuppressWarnings("ArrayRecordComponent")
record Message(Kind kind, long id, Map<?, ?> fields, byte[] body) {
    /** The most that one {@code READ} asks for. */
    static final int LONGEST_READ = 4 << 20;

    /** The parent sends {@code QUERY} and {@code ANSWER}. {@code DONE} ends a query, and the rest are questions. */
    enum Kind {
        QUERY,
        ANSWER,
        DONE,
        TABLE,
        CALL,
        DESTINATION,
        PLAN,
        UPLOAD,
        STAT,
        LIST,
        READ
    }

    Message(Kind kind, long id, Map<?, ?> fields) {
        this(kind, id, fields, new byte[0]);
    }

    String text(String key) {
        return (String) Objects.requireNonNull(fields.get(key));
    }

    long number(String key) {
        return (Long) Objects.requireNonNull(fields.get(key));
    }

    List<?> list(String key) {
        return (List<?>) Objects.requireNonNull(fields.get(key));
    }

    <T> List<T> each(String key, Function<List<?>, T> decode) {
        return list(key).stream().map(item -> decode.apply((List<?>) item)).toList();
    }

    /** Throws the error that it carries, if any. */
    Message orThrow() {
        if (!(fields.get("error") instanceof Map<?, ?> error)) {
            return this;
        }
        FirthException failure = new FirthException(
                ErrorCode.valueOf(String.valueOf(error.get("code"))),
                String.valueOf(error.get("message")),
                String.valueOf(error.get("hint")));
        throw error.get("line") instanceof Long line && error.get("column") instanceof Long column
                ? failure.at(line.intValue(), column.intValue())
                : failure;
    }

    Rows rows() {
        return new Rows(
                each("columns", column -> new Rows.Heading((String) column.get(0), (String) column.get(1))),
                each("values", row -> Collections.<@Nullable Object>unmodifiableList(row)));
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

    static Map<String, @Nullable Object> of(FirthException failure) {
        Map<String, Object> error = failure.fields();
        error.put("code", failure.code().name());
        return Json.object("error", error);
    }

    static List<?> of(Location location) {
        return List.of(location.scheme().name(), location.authority(), location.key());
    }

    static Location location(List<?> parts) {
        return new Location(
                Location.Scheme.valueOf((String) parts.get(0)), (String) parts.get(1), (String) parts.get(2));
    }

    static List<?> of(ObjectInfo info) {
        return List.of(of(info.location()), info.size(), info.modifiedMillis());
    }

    static ObjectInfo info(List<?> parts) {
        return new ObjectInfo(location((List<?>) parts.get(0)), (Long) parts.get(1), (Long) parts.get(2));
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
