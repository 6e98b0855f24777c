package dev.firth.rows;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.firth.formats.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A value of no fixed type, as JSON sees it.
 *
 * @param json null (which is not SQL's NULL), a {@code Boolean}, a {@code Long}, a {@code BigDecimal}, a {@code String},
 *     or a {@code List} or {@code Map} of these
 */
public record Variant(@Nullable Object json) {
    /** Null if the text is not one JSON value, or repeats a key, which would hide one of its values. */
    public static @Nullable Variant parse(String text) {
        try (JsonParser parser = Json.FACTORY.createParser(text)) {
            parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            JsonToken first = parser.nextToken();
            Variant parsed = first == null ? null : new Variant(Json.read(parser));
            return parser.nextToken() == null ? parsed : null;
        } catch (IOException | NumberFormatException e) {
            return null;
        }
    }

    @Override
    public String toString() {
        return Json.write(json);
    }
}
