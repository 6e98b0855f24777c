package dev.firth.rows.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The manifest of one load.
 *
 * @param load names the load's staged files
 * @param shape a fingerprint of its format, columns and partitions
 * @param columns their names in order, with those of partitions last
 * @param partitions with the types that folders' names do not tell
 * @param cursors of every stream
 * @param added by their paths below the sink's folder
 * @param undoable whether it only appends and has no cursor, so that nothing tells a rerun that its rows are there
 * @param replaced the number of the last commit that replaced all files, or 0
 */
record Commit(
        long number,
        String load,
        String shape,
        List<String> columns,
        List<Column> partitions,
        Map<String, String> cursors,
        List<Added> added,
        List<String> removed,
        boolean undoable,
        long replaced) {
    private static final long VERSION = 1;

    /** A new file, with the number under which it was staged. */
    record Added(String path, long bytes, long staged) {}

    static Commit parse(long number, Location file, byte[] content) {
        try {
            Map<?, ?> json = Json.parseObject(new String(content, UTF_8));
            if (Json.field(json, "version", Long.class) != VERSION) {
                throw new FirthException(
                        ErrorCode.UNSUPPORTED_FEATURE,
                        file + " has the version " + json.get("version") + ", which a newer Firth wrote",
                        "Upgrade Firth");
            }
            Map<String, String> cursors = new TreeMap<>();
            Map<?, ?> stored = Json.field(json, "cursors", Map.class);
            stored.forEach((stream, cursor) -> cursors.put((String) stream, (String) cursor));
            return new Commit(
                    number,
                    Json.field(json, "load", String.class),
                    Json.field(json, "shape", String.class),
                    items(json, "columns", String.class::cast),
                    items(json, "partitions", item -> column((Map<?, ?>) item)),
                    cursors,
                    items(
                            json,
                            "added",
                            item -> new Added(
                                    Json.field((Map<?, ?>) item, "path", String.class),
                                    Json.field((Map<?, ?>) item, "bytes", Long.class),
                                    Json.field((Map<?, ?>) item, "staged", Long.class))),
                    items(json, "removed", String.class::cast),
                    Json.field(json, "undoable", Boolean.class),
                    Json.field(json, "replaced", Long.class));
        } catch (IOException | ClassCastException | IllegalArgumentException e) {
            throw FileErrors.damaged(file, "cannot be read", e);
        }
    }

    byte[] bytes() {
        return Json.write(Json.object(
                        "version", VERSION,
                        "load", load,
                        "shape", shape,
                        "columns", columns,
                        "partitions", partitions.stream().map(Commit::json).toList(),
                        "undoable", undoable,
                        "replaced", replaced,
                        "added",
                                added.stream()
                                        .map(file -> Json.object(
                                                "path", file.path, "bytes", file.bytes, "staged", file.staged))
                                        .toList(),
                        "removed", removed,
                        "cursors", cursors))
                .getBytes(UTF_8);
    }

    List<String> addedPaths() {
        return added.stream().map(Added::path).toList();
    }

    private static Map<String, @Nullable Object> json(Column column) {
        ColumnType type = column.type();
        return Json.object(
                "name",
                column.name(),
                "kind",
                type.kind().name().toLowerCase(Locale.ROOT),
                "precision",
                (long) type.precision(),
                "scale",
                (long) type.scale());
    }

    private static Column column(Map<?, ?> json) {
        return new Column(
                Json.field(json, "name", String.class),
                new ColumnType(
                        ColumnType.Kind.valueOf(
                                Json.field(json, "kind", String.class).toUpperCase(Locale.ROOT)),
                        Json.field(json, "precision", Long.class).intValue(),
                        Json.field(json, "scale", Long.class).intValue(),
                        List.of(),
                        null,
                        ""));
    }

    private static <T> List<T> items(Map<?, ?> json, String key, Function<Object, T> parse) {
        List<?> items = Json.field(json, key, List.class);
        if (items.contains(null)) {
            throw new IllegalArgumentException(key + " holds a null");
        }
        return items.stream().map(parse).toList();
    }
}
