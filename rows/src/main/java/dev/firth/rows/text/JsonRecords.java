package dev.firth.rows.text;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The objects of a JSON file, whether they follow one another or stand in arrays. */
final class JsonRecords implements JsonRows {
    private final JsonParser parser;
    private final JsonTrees trees;
    private final List<String> path;
    private final Location file;
    private final TextOptions options;
    private final TextInput input;
    private final JsonColumns columns;
    private final @Nullable KeptReader kept;
    private final long linesAbove;
    private boolean inArray;
    private long line;
    private long turn = -1;
    private String text = "";
    private int weight;

    JsonRecords(
            Reader reader, List<String> path, TextInput input, TextOptions options, JsonColumns columns, long firstLine)
            throws IOException {
        this.kept = options.rejects() ? new KeptReader(reader) : null;
        this.parser = JsonTrees.FACTORY
                .createParser(kept == null ? reader : kept)
                .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
        this.trees = new JsonTrees(parser);
        this.path = path;
        this.input = input;
        this.file = input.file();
        this.columns = columns;
        this.linesAbove = firstLine - 1;
        this.line = firstLine;
        this.options = options;
    }

    @Override
    public @Nullable Object @Nullable [] next() throws IOException {
        try {
            @Nullable Object[] row = null;
            while (row == null && seekRow()) {
                long start = linesAbove + parser.currentTokenLocation().getLineNr();
                turn = start == line ? turn + 1 : 0;
                line = start;
                row = kept == null ? readRow() : readOrReject(kept);
            }
            return row;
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
        return columns.names();
    }

    @Override
    public String text() {
        return text;
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public long turn() {
        return turn;
    }

    @Override
    public long currentLine() {
        return linesAbove + parser.currentLocation().getLineNr();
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
            if (token != (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)
                    || options.is(Option.OUTER_ARRAY, "value")) {
                return true;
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

    /** Null for a row that is rejected. Broken syntax is still an error, since nothing tells where the next row starts. */
    private @Nullable Object @Nullable [] readOrReject(KeptReader source) throws IOException {
        source.start(parser.currentTokenLocation().getCharOffset());
        JsonStreamContext inner = parser.getParsingContext();
        JsonStreamContext outer = parser.currentToken().isStructStart() ? inner.getParent() : inner;
        int known = columns.size();
        FirthException fault;
        try {
            @Nullable Object[] row = readRow();
            text = source.finish(parser.currentLocation().getCharOffset());
            return row;
        } catch (JsonTrees.HalfPair e) {
            fault = TextErrors.malformed(file, line, reason(e), "Mend the string");
        } catch (FirthException e) {
            if (e.code() != ErrorCode.MALFORMED_TEXT) {
                throw e;
            }
            fault = e;
        }
        while (!parser.getParsingContext().equals(outer)) {
            parser.nextToken();
        }
        text = source.finish(parser.currentLocation().getCharOffset()).strip();
        trees.takeWeight();
        columns.truncate(known);
        options.reject(
                TextErrors.badRow(input.isSpoiled(text) ? input.undecodable(line, options) : fault, file, line, text)
                        .inTurn(turn));
        return null;
    }

    private @Nullable Object[] readRow() throws IOException {
        String document = options.get(Option.DOCUMENT);
        if (document != null) {
            if (columns.size() == 0) {
                columns.add(document);
            }
            @Nullable Object[] whole = {trees.read()};
            weight = trees.takeWeight();
            return whole;
        } else if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw TextErrors.malformed(
                    file,
                    line,
                    TextErrors.show(parser.getText()) + " stands where a row should, and is not an object",
                    "Write each row as an object, with a key for each column");
        }
        @Nullable Object[] cells = new Object[columns.size()];
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            int position = columns.position(key);
            if (position < 0) {
                if (columns.size() == Limits.COLUMNS) {
                    throw TextErrors.pastLimit(file, line, "the file", Limits.COLUMNS, "columns");
                }
                position = columns.add(trees.checked(key));
                cells = Arrays.copyOf(cells, columns.size());
            }
            parser.nextToken();
            cells[position] = trees.read();
        }
        weight = trees.takeWeight();
        return cells;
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
