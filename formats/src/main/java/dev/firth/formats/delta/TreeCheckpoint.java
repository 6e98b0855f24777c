package dev.firth.formats.delta;

import dev.firth.formats.Json;
import dev.firth.formats.tree.Dialect;
import dev.firth.formats.tree.Tree;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@code checkpoint} action: a tree, and all else that the table has at the tree's version.
 *
 * @param version the last one whose file actions are in the tree
 * @param commit the version whose commit holds the action, or -1 if it was found elsewhere
 * @param actions the protocol, the metadata, transactions, domains and sidecars
 */
record TreeCheckpoint(long version, long commit, Tree.Root root, List<Fields> actions) {
    static final String ACTION = "checkpoint";

    /** Each kind of action, and its field in the object form. */
    private static final List<Map.Entry<String, String>> KINDS = List.of(
            Map.entry("protocol", "protocol"),
            Map.entry("metaData", "metaData"),
            Map.entry("domainMetadata", "domainMetadata"),
            Map.entry("txn", "txns"),
            Map.entry("sidecar", "sidecars"));

    /** From the RFC's array of actions, or from Delta Spark's object. */
    static TreeCheckpoint parse(Location table, long commit, @Nullable Object value) {
        Map<Object, List<@Nullable Object>> parts = new HashMap<>();
        BiConsumer<Object, @Nullable Object> note = (kind, part) -> {
            if (part != null) {
                parts.computeIfAbsent(kind, absent -> new ArrayList<>())
                        .addAll(part instanceof List<?> all ? all : List.of(part));
            }
        };
        if (value instanceof List<?> actions) {
            actions.forEach(action ->
                    Fields.of("an action of a checkpoint", action).values().forEach(note));
        } else {
            Fields object = Fields.of(ACTION, value);
            note.accept("checkpointMetadata", object.values());
            note.accept("contentRoot", object.get("contentRoot"));
            KINDS.forEach(kind -> note.accept(kind.getKey(), object.get(kind.getValue())));
        }
        for (String kind : List.of("checkpointMetadata", "contentRoot", "protocol", "metaData")) {
            if (parts.getOrDefault(kind, List.of()).size() != 1) {
                throw new MalformedAction("its checkpoint action does not have exactly one " + kind);
            }
        }
        Function<String, List<Fields>> all = kind -> parts.getOrDefault(kind, List.of()).stream()
                .map(part -> Fields.of(kind, part))
                .toList();
        long version = all.apply("checkpointMetadata").get(0).number("version");
        Fields root = all.apply("contentRoot").get(0);
        long rootVersion = root.number("version", version);
        if (rootVersion < 0 || rootVersion > version || (commit >= 0 && version > commit)) {
            throw new MalformedAction(
                    "its checkpoint action is of version " + version + ", with a root of version " + rootVersion);
        }
        return new TreeCheckpoint(
                rootVersion,
                commit,
                rootOf(table, root),
                KINDS.stream()
                        .flatMap(kind -> all.apply(kind.getKey()).stream())
                        .toList());
    }

    static Tree.Root rootOf(Location table, Fields contentRoot) {
        return new Tree.Root(
                LogPaths.resolveLiteral(table, contentRoot.text("path")), contentRoot.number("sizeInBytes"));
    }

    Header header() {
        Header header = new Header();
        actions.forEach(action -> header.accept(action.owner(), action));
        return header;
    }

    /** The action's value. */
    Object toAction(Location table, Dialect dialect) {
        Map<String, @Nullable Object> content =
                Json.object("path", LogPaths.spellLiteral(table, root.location()), "sizeInBytes", root.size());
        if (dialect == Dialect.DELTA_SPARK) {
            Map<String, @Nullable Object> object = Json.object("version", version, "contentRoot", content);
            for (Map.Entry<String, String> kind : KINDS) {
                List<Map<?, ?>> all = valuesOf(kind.getKey());
                object.put(kind.getValue(), List.of("protocol", "metaData").contains(kind.getKey()) ? all.get(0) : all);
            }
            return object;
        }
        content.put("version", version);
        List<Object> array = new ArrayList<>(
                List.of(Map.of("checkpointMetadata", Map.of("version", version)), Map.of("contentRoot", content)));
        KINDS.forEach(kind -> valuesOf(kind.getKey()).forEach(values -> array.add(Map.of(kind.getKey(), values))));
        return array;
    }

    private List<Map<?, ?>> valuesOf(String kind) {
        List<Map<?, ?>> all = new ArrayList<>();
        for (Fields action : actions) {
            if (action.owner().equals(kind)) {
                Map<?, ?> present = new LinkedHashMap<>(action.values());
                present.values().removeIf(Objects::isNull);
                all.add(present);
            }
        }
        return all;
    }
}
