package dev.firth.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.firth.formats.Json;
import dev.firth.formats.JsonFields;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a request's JSON object strictly. No refusal quotes any of it, since it may hold a secret. */
final class Body {
    static final int LARGEST = 1 << 20;

    private static final int DEEPEST = 32;
    private static final JsonFactory STRICT = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build())
            .build();

    private Body() {}

    static JsonFields parse(byte[] bytes) {
        try (JsonParser parser = STRICT.createParser(
                UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replaceFirst("^\uFEFF", ""))) {
            JsonToken first = parser.nextToken();
            if (first == null) {
                return new JsonFields(Map.of());
            } else if (Json.read(parser) instanceof Map<?, ?> object && parser.nextToken() == null) {
                requireText(object);
                return new JsonFields(object);
            }
        } catch (IOException | NumberFormatException malformed) {
            // The parser's message would quote the body.
        }
        throw ApiCall.usage(
                "The body is no JSON object",
                "Send one object in UTF-8, with no key twice, and nested at most " + DEEPEST + " deep");
    }

    /** PostgreSQL stores no NUL, and half a surrogate pair would be stored as another character. */
    private static void requireText(@Nullable Object value) {
        if (value instanceof Map<?, ?> object) {
            object.keySet().forEach(Body::requireText);
            object.values().forEach(Body::requireText);
        } else if (value instanceof List<?> items) {
            items.forEach(Body::requireText);
        } else if (value instanceof String text
                && text.codePoints().anyMatch(point -> point == 0 || Character.getType(point) == Character.SURROGATE)) {
            throw ApiCall.usage("The body has a NUL character, or half of a surrogate pair", "Remove it");
        }
    }
}
