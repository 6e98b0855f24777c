package dev.firth.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.firth.formats.Json;
import dev.firth.formats.tree.Dialect;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code _last_checkpoint} says, which may be stale or wrong.
 *
 * @param version -1 if the file is absent or unreadable
 * @param isTree whether it is that of a {@code checkpoint} action, and not of a checkpoint file
 */
record Hint(long version, boolean isTree, @Nullable TreeCheckpoint embedded) {
    static final Hint ABSENT = new Hint(-1, false, null);

    static Location file(Location table) {
        return table.resolve("_delta_log/_last_checkpoint");
    }

    static Hint read(ObjectStore store, Location table) {
        long version = -1;
        boolean isTree = false;
        TreeCheckpoint embedded = null;
        try (InputStream content = store.open(file(table), 0, ObjectStore.TO_END);
                JsonParser parser = Json.FACTORY.createParser(content)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                JsonToken token = parser.nextToken();
                if (token == JsonToken.VALUE_NUMBER_INT && name.equals("version")) {
                    version = parser.getLongValue();
                } else if (token.isStructStart()
                        && (name.equals(TreeCheckpoint.ACTION) || name.equals("amtCheckpoint"))) {
                    isTree = true;
                    Object value = Json.read(parser);
                    value = name.equals(TreeCheckpoint.ACTION)
                            ? value
                            : Fields.of(name, value).get(TreeCheckpoint.ACTION);
                    embedded = value == null ? null : TreeCheckpoint.parse(table, -1, value);
                } else {
                    parser.skipChildren();
                }
            }
        } catch (IOException | MalformedAction damaged) {
            return new Hint(version, isTree, null);
        } catch (FirthException e) {
            if (e.code() != ErrorCode.NOT_FOUND) {
                throw e;
            }
        }
        return new Hint(version, isTree, embedded);
    }

    static void write(ObjectStore store, Location table, TreeCheckpoint checkpoint, Dialect dialect) {
        Object action = checkpoint.toAction(table, dialect);
        Map<String, @Nullable Object> hint = Json.object("version", checkpoint.version(), "size", -1);
        hint.putAll(
                dialect == Dialect.DELTA_SPARK
                        ? Json.object(
                                "checkpointType",
                                "AdaptiveMetadataTree",
                                "amtCheckpoint",
                                Json.object(
                                        "manifestCommitVersion", checkpoint.commit(), TreeCheckpoint.ACTION, action))
                        : Json.object(TreeCheckpoint.ACTION, action));
        write(store, table, hint);
    }

    static void write(ObjectStore store, Location table, Map<String, @Nullable Object> fields) {
        if (table.isLocal()) {
            // Hadoop's local file system would hold the new hint against its checksum of the old one.
            store.delete(file(table).parent().resolve("._last_checkpoint.crc"));
        }
        store.put(file(table), Json.write(fields).getBytes(UTF_8));
    }
}
