package dev.firth.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An answer. */
public record Reply(int status, Map<String, String> headers, byte @Nullable [] body) {
    public static final String JSON = "application/json";
    public static final Reply NO_CONTENT = new Reply(204, Map.of(), null);

    public static Reply ok(Map<String, ?> object) {
        return of(200, object);
    }

    public static Reply of(int status, Map<String, ?> object) {
        return of(status, JSON, Json.write(object).getBytes(UTF_8));
    }

    public static Reply of(int status, String contentType, byte[] body) {
        return new Reply(status, Map.of("Content-Type", contentType), body);
    }

    /** For an answer from the last state that was seen. */
    public Reply stale() {
        return with("Warning", "110 - \"Response is Stale\"");
    }

    public Reply with(String header, String value) {
        Map<String, String> more = new LinkedHashMap<>(headers);
        more.put(header, value);
        return new Reply(status, more, body);
    }
}
