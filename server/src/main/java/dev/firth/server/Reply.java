package dev.firth.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An answer.
 *
 * @param json absent where there is no body
 */
record Reply(int status, Map<String, String> headers, byte @Nullable [] json) {
    static final Reply NO_CONTENT = new Reply(204, Map.of(), null);

    static Reply ok(Map<String, ?> object) {
        return of(200, object);
    }

    static Reply of(int status, Map<String, ?> object) {
        return new Reply(status, Map.of(), Json.write(object).getBytes(UTF_8));
    }

    /** For an answer from the last state that was seen. */
    Reply stale() {
        return with("Warning", "110 - \"Response is Stale\"");
    }

    Reply with(String header, String value) {
        Map<String, String> more = new LinkedHashMap<>(headers);
        more.put(header, value);
        return new Reply(status, more, json);
    }
}
