package dev.firth.links;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import java.io.IOException;
import java.net.http.HttpHeaders;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A REST catalog's answer to one request. */
record Reply(int status, HttpHeaders headers, byte[] body) {
    boolean succeeded() {
        return status / 100 == 2;
    }

    @Nullable
    String header(String name) {
        return headers.firstValue(name).orElse(null);
    }

    String text() {
        return new String(body, UTF_8);
    }

    /** The body's fields. One that is no JSON object has none. */
    Map<?, ?> fields() {
        try {
            return Json.parseObject(text());
        } catch (IOException e) {
            return Map.of();
        }
    }

    /** Empty unless the body is an error of the protocol, which a gateway's is not. */
    String errorType() {
        return fields().get("error") instanceof Map<?, ?> error && error.get("type") instanceof String type ? type : "";
    }

    /** The status, and the message of an error of the protocol, of OAuth2 or of AWS. */
    String describe() {
        Map<?, ?> fields = fields();
        Map<?, ?> error = fields.get("error") instanceof Map<?, ?> inner ? inner : fields;
        return Stream.of("message", "error_description", "error")
                .map(error::get)
                .filter(String.class::isInstance)
                .findFirst()
                .map(message -> message + " (HTTP " + status + ")")
                .orElse("HTTP " + status + (status / 100 == 3 ? ", a redirect, which is never followed" : ""));
    }
}
