package dev.firth.query.child;

import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a parent and its child tell each other. An answer has the ID of its question. */
@SuppressWarnings("ArrayRecordComponent")
public record Message(Kind kind, long id, Map<?, ?> fields, byte[] body) {
    /** A parent sends the first four. {@code PROGRESS} needs no answer, {@code DONE} ends a task, and the rest ask. */
    public enum Kind {
        TASK,
        ANSWER,
        ALIVE,
        CANCEL,
        PROGRESS,
        DONE,
        TABLE,
        STORE,
        CALL,
        DESTINATION,
        PLAN,
        UPLOAD,
        CONNECTION,
        SECRET,
        LOAD,
        STAGE,
        COMMIT,
        CATCH_UP
    }

    public Message(Kind kind, long id, Map<?, ?> fields) {
        this(kind, id, fields, new byte[0]);
    }

    public String text(String key) {
        return (String) Objects.requireNonNull(fields.get(key));
    }

    public long number(String key) {
        return (Long) Objects.requireNonNull(fields.get(key));
    }

    public List<?> list(String key) {
        return (List<?>) Objects.requireNonNull(fields.get(key));
    }

    public <T> List<T> each(String key, Function<List<?>, T> decode) {
        return list(key).stream().map(item -> decode.apply((List<?>) item)).toList();
    }

    public Message reply(Map<?, ?> answer) {
        return new Message(Kind.ANSWER, id, answer);
    }

    public Message reply(Map<?, ?> answer, byte[] bytes) {
        return new Message(Kind.ANSWER, id, answer, bytes);
    }

    /** Throws the error that it carries, if any. */
    public Message orThrow() {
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

    public static Map<String, @Nullable Object> of(FirthException failure) {
        Map<String, Object> error = failure.fields();
        error.put("code", failure.code().name());
        return Json.object("error", error);
    }

    public static List<?> of(Location location) {
        return List.of(location.scheme().name(), location.authority(), location.key());
    }

    public static Location location(List<?> parts) {
        return new Location(
                Location.Scheme.valueOf((String) parts.get(0)), (String) parts.get(1), (String) parts.get(2));
    }

    static List<?> of(ObjectInfo info) {
        return List.of(of(info.location()), info.size(), info.modifiedMillis());
    }

    static ObjectInfo info(List<?> parts) {
        return new ObjectInfo(location((List<?>) parts.get(0)), (Long) parts.get(1), (Long) parts.get(2));
    }
}
