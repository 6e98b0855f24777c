package dev.firth.copy.factory;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.firth.copy.pipeline.Node;
import dev.firth.copy.pipeline.Node.Place;
import dev.firth.copy.pipeline.Problems;
import dev.firth.formats.Json;
import dev.firth.storage.SettingsText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A JSON file, with comments and trailing commas allowed. The text has any byte order mark as its first character. */
record JsonDocument(Path file, Charset charset, String text, Node root) {
    private static final int MOST_BYTES = 16 << 20;
    private static final int MOST_DEPTH = 100;

    static JsonDocument read(Path file) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MOST_BYTES + 1);
        } catch (IOException e) {
            throw Problems.refusal("Cannot read " + file, "Check the path and its permissions");
        }
        if (bytes.length > MOST_BYTES) {
            throw Problems.refusal(file + " is larger than 16 MiB", "Give the factory as a Git export");
        }
        Charset charset = SettingsText.charset(bytes);
        String text = new String(bytes, charset);
        try {
            charset.newDecoder().decode(ByteBuffer.wrap(bytes));
        } catch (CharacterCodingException e) {
            long line = text.substring(0, text.indexOf('\uFFFD') + 1).lines().count();
            throw Problems.refusal(
                    file + ", line " + line + ": there are bytes that are not " + charset, "Save the file as UTF-8");
        }
        return new JsonDocument(file, charset, text, parse(file, text));
    }

    /** Jackson's messages quote the file, which may hold a password, so only the place is kept. */
    private static Node parse(Path file, String text) {
        int marks = (int) text.chars().takeWhile(letter -> letter == '\uFEFF').count();
        try (JsonParser parser = Json.FACTORY.createParser((" ".repeat(marks) + text.substring(marks)).toCharArray())) {
            Stream.of(
                            JsonReadFeature.ALLOW_JAVA_COMMENTS,
                            JsonReadFeature.ALLOW_TRAILING_COMMA,
                            JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
                    .forEach(feature -> parser.enable(feature.mappedFeature()));
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw Problems.refusal(file + " does not hold a JSON object", "Give one definition in each file");
            }
            Node root = node(parser, new Place(file, 1, "$", 0, 0), 0);
            if (parser.nextToken() != null) {
                throw Problems.refusal(
                        file + ", line " + parser.currentTokenLocation().getLineNr()
                                + ": there is more after the JSON object",
                        "Give one definition in each file");
            }
            return root;
        } catch (JsonProcessingException e) {
            String place = e.getLocation() == null
                    ? ""
                    : ", line " + e.getLocation().getLineNr() + ", column "
                            + e.getLocation().getColumnNr();
            throw Problems.refusal(
                    file + place + ": this is not valid JSON",
                    "Check the commas and brackets, that texts are in straight double quotes, and that each backslash is doubled");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Node node(JsonParser parser, Place path, int depth) throws IOException {
        int line = parser.currentTokenLocation().getLineNr();
        int start = (int) parser.currentTokenLocation().getCharOffset();
        Object value;
        if (depth > MOST_DEPTH) {
            throw Problems.refusal(
                    path.file() + ", line " + line + ": the JSON is nested more than " + MOST_DEPTH + " deep",
                    "Nest less");
        } else if (parser.currentToken() == JsonToken.START_OBJECT) {
            Map<String, Node> fields = new LinkedHashMap<>();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                Node field = node(parser, path.below(key), depth + 1);
                if (fields.put(key, field) != null) {
                    throw Problems.refusal(field + ": the key " + key + " is repeated", "Keep one");
                }
            }
            value = fields;
        } else if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Node> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(node(parser, path.below("[" + items.size() + "]"), depth + 1));
            }
            value = items;
        } else {
            value = Json.read(parser);
        }
        return Node.of(
                new Place(path.file(), line, path.path(), start, (int)
                        parser.currentLocation().getCharOffset()),
                value);
    }
}
