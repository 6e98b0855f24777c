package dev.firth.rows.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.firth.formats.Json;
import dev.firth.rows.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON values as {@code String}, {@code Boolean}, {@link Numeral}, {@link Null}, {@code List} and {@code Map}.
 * Numbers keep their spelling, since the type that is wanted may be text or a float.
 */
final class JsonTrees {
    static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Limits.FIELD_CHARS)
                    .maxNestingDepth(Limits.DEPTH)
                    .maxNumberLength(Limits.NUMBER_CHARS)
                    .build())
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .build();

    /** What a value costs in memory beyond its text, in characters. */
    private static final int VALUE_WEIGHT = 16;

    private final JsonParser parser;
    private int weight;

    /** A number as it is written. */
    record Numeral(String text) {}

    /** JSON's null, which a missing key is not. */
    enum Null {
        VALUE
    }

    /** A fault of one string, after which the parser can go on. */
    static final class HalfPair extends JsonParseException {
        private static final long serialVersionUID = 1L;

        HalfPair(JsonParser parser) {
            super(parser, "a string holds half of a surrogate pair");
        }
    }

    JsonTrees(JsonParser parser) {
        this.parser = parser;
    }

    /** Null if the text is not one JSON value. */
    static @Nullable Object parse(String text) {
        try (JsonParser parser = FACTORY.createParser(text)) {
            parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            Object value = parser.nextToken() == null ? null : new JsonTrees(parser).read();
            return parser.nextToken() == null ? value : null;
        } catch (IOException e) {
            return null;
        }
    }

    /** As a {@link dev.firth.rows.Variant} holds it. JSON has no NaN or infinity, so those become text. */
    static @Nullable Object plain(Object tree) {
        return mapNumerals(tree, numeral -> {
            Object number = NumberText.exact(numeral.text());
            return number instanceof Double ? number.toString() : number;
        });
    }

    /** A string as itself, and any other value as compact JSON. */
    static String text(Object tree) {
        if (tree instanceof Numeral numeral) {
            return numeral.text();
        }
        return tree instanceof String text ? text : Json.write(mapNumerals(tree, JsonTrees::spelled));
    }

    /** The value at whose first token the parser stands. */
    Object read() throws IOException {
        JsonToken token = parser.currentToken();
        weigh(VALUE_WEIGHT);
        if (token == JsonToken.START_OBJECT) {
            Map<String, Object> object = new LinkedHashMap<>();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                object.put(checked(key), read());
            }
            return object;
        } else if (token == JsonToken.START_ARRAY) {
            List<Object> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(read());
            }
            return items;
        } else if (token == JsonToken.VALUE_STRING) {
            return checked(parser.getText());
        } else if (token.isNumeric()) {
            return numeral(parser.getText());
        }
        return token == JsonToken.VALUE_NULL ? Null.VALUE : (Object) (token == JsonToken.VALUE_TRUE);
    }

    /** The weight of what was read since the last call. */
    int takeWeight() {
        int taken = weight;
        weight = 0;
        return taken;
    }

    /** Weighs a key or a string, and refuses one that has no UTF-8. */
    String checked(String text) throws IOException {
        weigh(text.length());
        if (Values.hasHalfPair(text)) {
            throw new HalfPair(parser);
        }
        return text;
    }

    private Numeral numeral(String text) throws IOException {
        weigh(text.length());
        if (text.length() > 10 && NumberText.plain(text, '.') == null && NumberText.special(text) == null) {
            throw new StreamConstraintsException("the number " + TextErrors.show(text) + " is too large");
        }
        return new Numeral(text);
    }

    private void weigh(int more) throws StreamConstraintsException {
        weight += more;
        if (weight > Limits.ROW_CHARS) {
            throw new StreamConstraintsException("the row holds more than " + Limits.ROW_CHARS + " characters");
        }
    }

    private static Object spelled(Numeral numeral) {
        Double special = NumberText.special(numeral.text());
        return special != null ? special : new BigDecimal(numeral.text());
    }

    private static @Nullable Object mapNumerals(Object tree, Function<Numeral, Object> change) {
        if (tree instanceof Map<?, ?> object) {
            Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
            object.forEach((key, value) -> copy.put(key, mapNumerals(value, change)));
            return copy;
        } else if (tree instanceof List<?> items) {
            List<@Nullable Object> copy = new ArrayList<>();
            items.forEach(item -> copy.add(mapNumerals(item, change)));
            return copy;
        }
        return tree instanceof Numeral numeral ? change.apply(numeral) : tree instanceof Null ? null : tree;
    }
}
