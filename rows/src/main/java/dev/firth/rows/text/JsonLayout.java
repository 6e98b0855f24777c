package dev.firth.rows.text;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Where a JSON file's rows are.
 *
 * @param path the keys that lead from each top-level object to the rows; empty where the rows are at the top
 * @param byLine whether each line is parsed alone, since some are broken
 */
record JsonLayout(List<String> path, boolean byLine) implements Records.Layout {
    /** Keys with which services and exports describe the rows beside them. */
    private static final Pattern ENVELOPE = Pattern.compile(
            "(?i)[@$].*|_?(meta(data)?|links|schema|paging|pagination"
                    + "|(total|row|record)?_?count|total(_?(size|rows|pages))?|(per_?)?page(_?size)?|limit|offset|has_?more"
                    + "|next(_?(page|link|cursor|token))?|previous|status|ok|success|done|version|(exported|generated)(_?at)?)");

    JsonLayout(List<String> path) {
        this(path, false);
    }

    static JsonLayout detect(TextInput input, TextOptions options, Notes notes) throws IOException {
        String records = options.get(Option.RECORDS);
        if (records != null) {
            return new JsonLayout(records.equals(".") ? List.of() : List.of(records.split("\\.", -1)));
        }
        List<String> arrays = new ArrayList<>();
        List<String> others = new ArrayList<>();
        boolean lines = TextFiles.extension(input.file().name()).matches("jsonl|ndjson");
        if (lines || options.has(Option.DOCUMENT) || !isOneObject(input, arrays, others) || arrays.isEmpty()) {
            return new JsonLayout(List.of());
        }
        String key = arrays.get(0);
        if (arrays.size() > 1 || !others.stream().allMatch(ENVELOPE.asMatchPredicate())) {
            throw TextErrors.ambiguous(
                    input.file(),
                    1,
                    "the file's one object may be a row, or a wrapper around the rows in " + TextErrors.show(key),
                    "Give " + options.hint(Option.RECORDS, key) + ", or " + options.hint(Option.RECORDS, ".")
                            + " for one row");
        }
        notes.add(
                "wrapper",
                input.file() + ": the rows are those in " + TextErrors.show(key)
                        + (others.isEmpty()
                                ? ""
                                : ", and " + TextErrors.show(String.join(", ", others)) + " is skipped")
                        + ". If the whole object is one row, give " + options.hint(Option.RECORDS, "."));
        return new JsonLayout(List.of(key));
    }

    @Override
    public Records open(TextInput input, TextOptions options, Notes notes) throws IOException {
        return open(input, new Cut(0, 1), Cut.END, List.of(), options);
    }

    /** From a cut to an offset. Cells are in the order of the names that are known, and then of any others. */
    JsonRows open(TextInput input, Cut from, long end, List<String> names, TextOptions options) throws IOException {
        JsonColumns columns = new JsonColumns();
        names.forEach(columns::add);
        return byLine
                ? new JsonLines(input.open(from.offset(), end), input, options, columns, from.line())
                : new JsonRecords(input.open(from.offset(), end), path, input, options, columns, from.line());
    }

    /** Sorts the keys of the first object into those of arrays that could hold rows, and the others. */
    private static boolean isOneObject(TextInput input, List<String> arrays, List<String> others) throws IOException {
        try (JsonParser parser = JsonTrees.FACTORY.createParser(input.open())) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return false;
            }
            List<String> empty = new ArrayList<>();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                if (arrays.size() + others.size() + empty.size() > Limits.COLUMNS) {
                    return false;
                } else if (parser.nextToken() != JsonToken.START_ARRAY) {
                    others.add(key);
                    parser.skipChildren();
                    continue;
                }
                JsonToken item = parser.nextToken();
                (item == JsonToken.START_OBJECT ? arrays : item == JsonToken.END_ARRAY ? empty : others).add(key);
                for (; item != JsonToken.END_ARRAY; item = parser.nextToken()) {
                    parser.skipChildren();
                }
            }
            boolean noRows = arrays.isEmpty() && others.stream().allMatch(ENVELOPE.asMatchPredicate());
            (noRows ? arrays : others).addAll(empty);
            return parser.nextToken() == null;
        } catch (JsonProcessingException e) {
            // The pass over the rows meets the same fault, and reports it.
            return false;
        }
    }
}
