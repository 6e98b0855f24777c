package dev.firth.rows.iceberg;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.firth.formats.Json;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.rows.sink.Sink;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Where a stream has got to in a table. A load notes its cursor twice: in its snapshot's summary, which follows the rows
 * through a rollback, and in a table property, which outlives the snapshot.
 */
record StreamCursor(TablePointer table, String stream) {
    private static final long VERSION = 1;
    private static final int INLINE_BYTES = 1024;
    private static final String KEY = "firth.cursor.";

    /** Iceberg's removal of orphan files passes over names that start with an underscore. */
    private static final String FOLDER = "_firth_cursors/";

    /** A short cursor itself, or the name and the length of the file that holds a long one. */
    record Mark(@Nullable String text, @Nullable String file, long bytes) {
        static final Mark REPLACED = new Mark(Sink.REPLACED, null, 0);

        Map<String, @Nullable Object> fields() {
            return file == null
                    ? Json.object("version", VERSION, "cursor", text)
                    : Json.object("version", VERSION, "file", file, "bytes", bytes);
        }
    }

    /** Those that have begun. */
    static List<String> streamsOf(TableMetadata state) {
        return state.properties().keySet().stream()
                .filter(key -> key.startsWith(KEY))
                .map(key -> key.substring(KEY.length()))
                .toList();
    }

    /** Of the property, and in the summary. */
    String key() {
        return KEY + stream;
    }

    @Nullable
    Mark find(@Nullable TableMetadata state) {
        return find(state, doubt -> {});
    }

    /** That of the last load whose rows the table has. Null if the stream has not begun. */
    @Nullable
    Mark find(@Nullable TableMetadata state, Consumer<String> doubts) {
        String property = state == null ? null : state.properties().get(key());
        if (state == null || property == null) {
            return null;
        }
        Map<?, ?> last = parse(property);
        long committed = number(last, "snapshot");
        boolean undone = false;
        Runnable unknown = () -> doubts.accept("The history of " + table.name()
                + " was cleaned since the last run, so a rollback or an overwrite in that time would not have been"
                + " noticed. Check the copy with firth compare");
        History history = new History(state);
        for (Snapshot snapshot = state.currentSnapshot(); snapshot != null; ) {
            Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
            if (summary.containsKey(key())) {
                return mark(parse(summary.get(key())));
            }
            String overwrite = new Overwrites(table, history.state, snapshot).find(unknown);
            if (overwrite != null) {
                doubts.accept(overwrite);
                return Mark.REPLACED;
            }
            Long parent = snapshot.parentId();
            if (Objects.equals(parent, committed)
                    || Long.toString(committed).equals(summary.get(SnapshotSummary.SOURCE_SNAPSHOT_ID_PROP))) {
                return mark(last);
            }
            undone |= snapshot.sequenceNumber() == 0
                    ? snapshot.timestampMillis() < number(last, "millis")
                    : snapshot.sequenceNumber() < number(last, "sequence");
            snapshot = parent == null ? null : history.find(parent);
            if (parent != null && snapshot == null && !undone) {
                unknown.run();
                return mark(last);
            }
        }
        return Mark.REPLACED;
    }

    String read(TableMetadata state, Mark mark) {
        if (mark.file == null) {
            return Objects.requireNonNull(mark.text);
        }
        try {
            byte[] bytes = table.files().read(Location.parse(location(state, mark.file)), 0, Sink.CURSOR_BYTES);
            if (bytes.length != mark.bytes) {
                throw damaged();
            }
            return new String(bytes, US_ASCII);
        } catch (FirthException e) {
            if (e.code() != ErrorCode.NOT_FOUND) {
                throw e;
            } else if (!mark.equals(find(table.load()))) {
                throw LoadErrors.changed(table.name(), "another run moved the cursor");
            }
            // A later load deleted it, and was then rolled back.
            return Sink.REPLACED;
        }
    }

    Mark write(TableMetadata state, String cursor, NewFiles files) {
        if (cursor.length() <= INLINE_BYTES) {
            return new Mark(cursor, null, 0);
        }
        String file = FOLDER + stream + "-" + UUID.randomUUID() + ".txt";
        files.put(location(state, file), cursor.getBytes(US_ASCII));
        return new Mark(null, file, cursor.length());
    }

    /** The table with the property set, given that its current snapshot is the load's. */
    TableMetadata noted(TableMetadata state, Mark mark) {
        Snapshot snapshot = state.currentSnapshot();
        Map<String, @Nullable Object> fields = new LinkedHashMap<>(mark.fields());
        fields.put("snapshot", snapshot.snapshotId());
        fields.put("sequence", snapshot.sequenceNumber());
        fields.put("millis", snapshot.timestampMillis());
        return TableMetadata.buildFrom(state)
                .setProperties(Map.of(key(), Json.write(fields)))
                .build();
    }

    /** Once a later cursor is committed. It never fails. */
    void forget(TableMetadata state, Mark mark) {
        try {
            if (mark.file != null) {
                table.files().delete(Location.parse(location(state, mark.file)));
            }
        } catch (FirthException e) {
            // Nothing reads it any more.
        }
    }

    private static String location(TableMetadata state, String file) {
        return state.location().replaceFirst("/+$", "") + "/" + file;
    }

    private Mark mark(Map<?, ?> fields) {
        if (fields.get("cursor") instanceof String text) {
            return new Mark(text, null, 0);
        } else if (fields.get("file") instanceof String file && file.matches(FOLDER + "[\\w-]+\\.txt")) {
            return new Mark(null, file, number(fields, "bytes"));
        }
        throw damaged();
    }

    private Map<?, ?> parse(@Nullable String json) {
        try {
            Map<?, ?> fields = Json.parseObject(String.valueOf(json));
            if (number(fields, "version") > VERSION) {
                throw LoadErrors.newerCursor(table.name(), key());
            }
            return fields;
        } catch (IOException e) {
            throw damaged();
        }
    }

    private long number(Map<?, ?> fields, String name) {
        if (fields.get(name) instanceof Long number) {
            return number;
        }
        throw damaged();
    }

    private FirthException damaged() {
        return LoadErrors.damagedCursor(table.name(), key());
    }

    /** Snapshots by ID, for a walk towards the past. Earlier metadata files still tell of those that have expired. */
    private final class History {
        private final List<TableMetadata.MetadataLogEntry> earlier;
        private TableMetadata state;

        History(TableMetadata state) {
            this.state = state;
            this.earlier = new ArrayList<>(state.previousFiles());
        }

        @Nullable
        Snapshot find(long id) {
            while (state.snapshot(id) == null && !earlier.isEmpty()) {
                Location file =
                        Location.parse(earlier.remove(earlier.size() - 1).file());
                try {
                    state = TableRoot.parse(file, table.files().read(file));
                } catch (FirthException e) {
                    if (e.code().retryable()) {
                        throw e;
                    }
                    earlier.clear();
                }
            }
            return state.snapshot(id);
        }
    }
}
