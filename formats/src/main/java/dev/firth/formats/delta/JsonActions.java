package dev.firth.formats.delta;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.firth.formats.Json;
import dev.firth.storage.Location;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Streams the actions of a commit, a compacted log or a JSON checkpoint. Unknown actions and fields are skipped. */
final class JsonActions {
    /** Receives actions in the file's order. */
    interface Visitor {
        /** Whether files need their statistics and partition values, which cost most of the parsing. */
        boolean wantsDetails();

        /** Whether it needs the files of the change data feed, and the partition values of every file. */
        default boolean wantsChanges() {
            return false;
        }

        default void changeFile(AddFile file) {}

        /** A removal has only its location and vector, unless changes are wanted. */
        void file(AddFile file, boolean added, boolean dataChange);

        /** Comes just before the file whose action has this reference. */
        default void supersedes(BackReference reference) {}

        default void other(String action, Fields fields) {}
    }

    /** What a file says of itself, and its {@code checkpoint} action if it is a manifest commit. */
    record Summary(CommitInfo info, @Nullable TreeCheckpoint checkpoint) {}

    private final Location table;
    private final long version;
    private final Visitor visitor;
    private final JsonParser parser;
    private CommitInfo info = CommitInfo.ABSENT;
    private @Nullable TreeCheckpoint checkpoint;
    private boolean wroteWithSpark;

    private JsonActions(Location table, long version, Visitor visitor, JsonParser parser) {
        this.table = table;
        this.version = version;
        this.visitor = visitor;
        this.parser = parser;
    }

    /** Reads and closes the stream. What is wrong with its content is thrown as a {@link MalformedAction}. */
    static Summary read(InputStream content, Location table, long version, Visitor visitor) {
        try (content;
                JsonParser parser = Json.FACTORY.createParser(content)) {
            return new JsonActions(table, version, visitor, parser).readAll();
        } catch (JsonProcessingException e) {
            // Jackson's own message quotes the input.
            throw new MalformedAction(
                    e.getLocation() == null
                            ? "its JSON is nested too deeply"
                            : "line " + e.getLocation().getLineNr() + " is not valid JSON, or is cut short");
        } catch (IOException e) {
            throw new MalformedAction("it is not UTF-8 text");
        }
    }

    private Summary readAll() throws IOException {
        JsonToken token = parser.nextToken();
        if (token == null) {
            throw new MalformedAction("it is empty");
        }
        for (; token != null; token = parser.nextToken()) {
            if (token != JsonToken.START_OBJECT) {
                throw new MalformedAction("line " + parser.currentLocation().getLineNr() + " is not an action");
            }
            for (String action = parser.nextFieldName(); action != null; action = parser.nextFieldName()) {
                if (parser.nextToken() != JsonToken.VALUE_NULL) {
                    readAction(action);
                }
            }
        }
        return new Summary(info, checkpoint);
    }

    private void readAction(String action) throws IOException {
        if (action.equals("add") || action.equals("remove") || (action.equals("cdc") && visitor.wantsChanges())) {
            readFile(action);
        } else if (action.equals("commitInfo") && parser.currentToken() == JsonToken.START_OBJECT) {
            info = CommitInfo.parse(Fields.of(action, Json.read(parser)));
            wroteWithSpark = info.wroteWithSpark();
        } else if (action.equals(TreeCheckpoint.ACTION)) {
            checkpoint = TreeCheckpoint.parse(table, version, Json.read(parser));
        } else if (Header.collects(action)) {
            visitor.other(action, Fields.of(action, Json.read(parser)));
        } else {
            parser.skipChildren();
        }
    }

    private void readFile(String action) throws IOException {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw new MalformedAction(action + " is not an object");
        }
        boolean added = action.equals("add");
        boolean details = added && visitor.wantsDetails();
        String path = null;
        Map<String, @Nullable String> partitionValues = Map.of();
        ByteBuffer stats = null;
        VectorDescriptor vector = null;
        long size = -1;
        long baseRowId = -1;
        long rowCommitVersion = -1;
        boolean dataChange = true;
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            JsonToken token = parser.nextToken();
            if (token == JsonToken.VALUE_NULL) {
                continue;
            }
            switch (field) {
                case "path" -> path = token == JsonToken.VALUE_STRING ? parser.getText() : null;
                case "size" -> size = parser.getLongValue();
                case "dataChange" -> dataChange = token != JsonToken.VALUE_FALSE;
                case "baseRowId" -> baseRowId = parser.getLongValue();
                case "defaultRowCommitVersion" -> rowCommitVersion = parser.getLongValue();
                case "deletionVector" -> vector = VectorDescriptor.parse(Fields.of(field, Json.read(parser)));
                case BackReference.FIELD ->
                    visitor.supersedes(BackReference.parse(table, Fields.of(field, Json.read(parser))));
                case "partitionValues" ->
                    partitionValues = details || visitor.wantsChanges() ? readPartitionValues() : partitionValues;
                case "stats" -> {
                    if (details && token == JsonToken.VALUE_STRING) {
                        stats = ByteBuffer.wrap(parser.getText().getBytes(StandardCharsets.UTF_8));
                    }
                }
                default -> {}
            }
            parser.skipChildren();
        }
        if (path == null || (added && size < 0)) {
            throw new MalformedAction("the " + action + " on line "
                    + parser.currentLocation().getLineNr() + " has no " + (path == null ? "path" : "size"));
        }
        AddFile file = new AddFile(
                LogPaths.resolve(table, path),
                partitionValues,
                size,
                stats,
                vector,
                baseRowId,
                rowCommitVersion,
                version,
                wroteWithSpark && vector == null);
        if (action.equals("cdc")) {
            visitor.changeFile(file);
        } else {
            visitor.file(file, added, dataChange);
        }
    }

    private Map<String, @Nullable String> readPartitionValues() throws IOException {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw new MalformedAction("add.partitionValues is not an object");
        }
        Map<String, @Nullable String> values = new HashMap<>(4);
        for (String column = parser.nextFieldName(); column != null; column = parser.nextFieldName()) {
            JsonToken token = parser.nextToken();
            if (!token.isScalarValue()) {
                throw new MalformedAction("the partition value of " + column + " is not text");
            }
            values.put(column, token == JsonToken.VALUE_NULL ? null : parser.getText());
        }
        return values;
    }
}
