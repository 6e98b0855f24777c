package dev.firth.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.firth.formats.Json;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A JSON object of a request, read strictly. Null counts as absent. No refusal quotes a value, which may be a secret. */
final class Body {
    static final int LARGEST = 1 << 20;

    private static final int DEEPEST = 32;
    private static final JsonFactory STRICT = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build())
            .build();

    private final String prefix;
    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    private Body(String prefix, Map<?, ?> object) {
        this.prefix = prefix;
        object.forEach((key, value) -> fields.put(key.toString(), value));
    }

    static Body parse(byte[] bytes) {
        try (JsonParser parser = STRICT.createParser(
                UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replaceFirst("^\uFEFF", ""))) {
            JsonToken first = parser.nextToken();
            if (first == null) {
                return new Body("", Map.of());
            } else if (Json.read(parser) instanceof Map<?, ?> object && parser.nextToken() == null) {
                requireText(object);
                return new Body("", object);
            }
        } catch (IOException | NumberFormatException malformed) {
            // The parser's message would quote the body.
        }
        throw ApiCall.usage(
                "The body is no JSON object",
                "Send one object in UTF-8, with no key twice, and nested at most " + DEEPEST + " deep");
    }

    /** Refuses any other key. */
    Body only(String... keys) {
        List<String> known = List.of(keys);
        for (String key : fields.keySet()) {
            if (!known.contains(key)) {
                throw ApiCall.unknown("key", prefix + key, known);
            }
        }
        return this;
    }

    boolean has(String key) {
        return fields.get(key) != null;
    }

    /** Its values are maps, lists, texts, {@code Long}, {@code BigDecimal}, booleans and null. */
    Map<String, @Nullable Object> fields() {
        return fields;
    }

    String text(String key) {
        String text = optionalText(key);
        if (text == null) {
            throw ApiCall.usage("The body has no " + prefix + key, "Add it");
        }
        return text;
    }

    @Nullable
    String optionalText(String key) {
        return optional(key, String.class, "text");
    }

    /** A text that must be one of these. */
    String choice(String key, List<String> allowed) {
        if (!allowed.contains(text(key))) {
            throw mustBe(key, "one of " + String.join(", ", allowed));
        }
        return text(key);
    }

    boolean flag(String key, boolean usual) {
        Boolean flag = optional(key, Boolean.class, "true or false");
        return flag == null ? usual : flag;
    }

    @Nullable
    Long number(String key, long least, long most) {
        String what = "a whole number from " + least + " to " + most;
        Long number = optional(key, Long.class, what);
        if (number != null && (number < least || number > most)) {
            throw mustBe(key, what);
        }
        return number;
    }

    /** Empty where it is absent. */
    List<String> texts(String key) {
        List<?> items = optional(key, List.class, "a list of texts");
        if (items != null && !items.stream().allMatch(String.class::isInstance)) {
            throw mustBe(key, "a list of texts");
        }
        Function<Object, String> text = String.class::cast;
        return items == null ? List.of() : items.stream().map(text).toList();
    }

    /** Empty where it is absent. */
    Body object(String key) {
        Map<?, ?> object = optional(key, Map.class, "an object");
        return new Body(prefix + key + ".", object == null ? Map.of() : object);
    }

    private <T> @Nullable T optional(String key, Class<T> type, String what) {
        Object value = fields.get(key);
        if (value != null && !type.isInstance(value)) {
            throw mustBe(key, what);
        }
        return type.cast(value);
    }

    private FirthException mustBe(String key, String what) {
        return ApiCall.usage(prefix + key + " must be " + what, "Correct the request");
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
