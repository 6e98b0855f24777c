package dev.firth.rows.text;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The objects of a JSON file, whether they follow one another or stand in arrays. */
final class JsonRecords implements Records {
    private final JsonParser parser;
    private final JsonTrees trees;
    private final List<String> path;
    private final Location file;
    private final TextOptions options;
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();
    private boolean inArray;
    private long line = 1;
    private int weight;

    JsonRecords(JsonParser parser, List<String> path, Location file, TextOptions options) {
        this.parser = parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
        this.trees = new JsonTrees(parser);
        this.path = path;
        this.file = file;
        this.options = options;
    }

    @Override
    public @Nullable Object @Nullable [] next() throws IOException {
        try {
            return seekRow() ? readRow() : null;
        } catch (StreamConstraintsException e) {
            throw TextErrors.pastLimit(file, currentLine(), reason(e));
        } catch (JsonProcessingException e) {
            throw TextErrors.malformed(
                    file,
                    currentLine(),
                    "the JSON is broken at character "
                            + parser.currentLocation().getColumnNr() + ": " + reason(e),
                    "Mend the line, or export the file again");
        }
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public int weight() {
        return weight;
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }

    private boolean seekRow() throws IOException {
        while (true) {
            if (!inArray) {
                leaveWrapper();
            }
            JsonToken token = parser.nextToken();
            if (token == null) {
                return false;
            } else if (!inArray) {
                token = enterWrapper();
            }
            if (token == JsonToken.START_OBJECT) {
                return true;
            } else if (token != (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
                throw refusal(
                        TextErrors.show(parser.getText()) + " stands where a row should, and is not an object",
                        "Write each row as an object, with a key for each column");
            }
            inArray = !inArray;
        }
    }

    private JsonToken enterWrapper() throws IOException {
        for (String wanted : path) {
            String key = parser.currentToken() == JsonToken.START_OBJECT ? parser.nextFieldName() : null;
            while (key != null && !key.equals(wanted)) {
                parser.nextToken();
                parser.skipChildren();
                key = parser.nextFieldName();
            }
            if (key == null) {
                throw refusal(
                        "there is no key " + TextErrors.show(wanted) + " to hold the rows",
                        "Give the keys that lead to them, as in " + options.hint(Option.RECORDS, "result.rows"));
            }
            parser.nextToken();
        }
        return parser.currentToken();
    }

    private void leaveWrapper() throws IOException {
        while (!parser.getParsingContext().inRoot()) {
            parser.nextToken();
        }
    }

    private @Nullable Object[] readRow() throws IOException {
        line = parser.currentTokenLocation().getLineNr();
        @Nullable Object[] cells = new Object[names.size()];
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            Integer position = positions.get(key);
            if (position == null) {
                if (names.size() == Limits.COLUMNS) {
                    throw TextErrors.pastLimit(file, line, "the file", Limits.COLUMNS, "columns");
                }
                position = names.size();
                positions.put(trees.checked(key), position);
                names.add(key);
                cells = Arrays.copyOf(cells, names.size());
            }
            parser.nextToken();
            cells[position] = trees.read();
        }
        weight = trees.takeWeight();
        return cells;
    }

    private long currentLine() {
        return parser.currentLocation().getLineNr();
    }

    private FirthException refusal(String problem, String hint) {
        return TextErrors.malformed(file, currentLine(), problem, hint);
    }

    /** Jackson's words, less the parts that speak to a programmer. */
    private static String reason(JsonProcessingException e) {
        return e.getOriginalMessage()
                .replaceAll(", from `[^`]*`|(?s) \\((start marker|for \\w+ starting) at .*|: enable `.*", "")
                .replaceAll("\\p{Cntrl}", "?");
    }
}
