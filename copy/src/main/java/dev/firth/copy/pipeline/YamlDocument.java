package dev.firth.copy.pipeline;

import dev.firth.copy.pipeline.Node.Place;
import dev.firth.rows.YamlTree;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Reads a YAML file into nodes, whose scalars are the text that was typed. */
final class YamlDocument {
    private static final int MOST_VALUES = 100_000;
    private static final String MERGE = "<<";

    private final Path file;
    private int values;

    private YamlDocument(Path file) {
        this.file = file;
    }

    static Node read(Path file) {
        return read(
                file,
                YamlTree.text(
                        file,
                        reason -> Problems.refusal("Cannot read " + file + ": " + reason, "Give a pipeline's file")));
    }

    /** The file only names the text. */
    static Node read(Path file, String text) {
        try {
            var root = YamlTree.parse(file, text);
            return root == null
                    ? Node.of(new Place(file, 1, "$", 0, 0), null)
                    : new YamlDocument(file).node(root, "$", 0);
        } catch (FirthException e) {
            throw e.code() == ErrorCode.INVALID_CONNECTION ? Problems.refusal(e.getMessage(), e.hint()) : e;
        }
    }

    private Node node(org.snakeyaml.engine.v2.nodes.Node yaml, String path, int depth) {
        Place place = place(yaml, path);
        if (++values > MOST_VALUES || depth > YamlTree.MAX_DEPTH) {
            throw new FirthException(
                    ErrorCode.LIMIT_EXCEEDED,
                    file + " has more than " + MOST_VALUES + " values or " + YamlTree.MAX_DEPTH
                            + " levels once aliases are expanded",
                    "Write it with fewer aliases");
        } else if (yaml instanceof SequenceNode list) {
            List<Node> items = new ArrayList<>();
            list.getValue().forEach(item -> items.add(node(item, path + "[" + items.size() + "]", depth + 1)));
            return Node.of(place, items);
        } else if (yaml instanceof MappingNode map) {
            return Node.of(place, fields(map, path, depth));
        }
        return Node.of(place, YamlTree.isEmpty(yaml) ? null : text((ScalarNode) yaml, place));
    }

    private Map<String, Node> fields(MappingNode map, String path, int depth) {
        Map<String, Node> fields = new LinkedHashMap<>();
        for (NodeTuple entry : map.getValue()) {
            Place place = place(entry.getKeyNode(), path);
            if (!(entry.getKeyNode() instanceof ScalarNode scalar)) {
                throw Problems.refusal(place + ": a key is a list or a map", "Put a value with braces in quotes");
            }
            String key = text(scalar, place);
            Node value = node(entry.getValueNode(), path + "." + key, depth + 1);
            if (fields.put(key, new Node(place.below(key), value.fields(), value.items(), value.scalar())) != null) {
                throw Problems.refusal(place + ": the key " + key + " is repeated", "Keep one");
            }
        }
        Node merged = fields.remove(MERGE);
        if (merged != null) {
            for (Node other : merged.items() == null ? List.of(merged) : merged.list()) {
                if (other.fields() == null) {
                    throw Problems.refusal(other + ": only maps can be merged", "Write <<: *NAME");
                }
                other.entries().forEach(fields::putIfAbsent);
            }
        }
        return fields;
    }

    private static String text(ScalarNode scalar, Place place) {
        if (scalar.getValue().indexOf(YamlTree.UNDECODED) >= 0) {
            throw Problems.refusal(place + ": there are bytes that are not UTF-8", "Save the file as UTF-8");
        } else if (scalar.isPlain() && YamlTree.isPasted(scalar.getValue())) {
            throw Problems.refusal(
                    place + ": there are typographic quotes or an invisible character around a key or value",
                    "Remove them. If they are part of it, put it in single quotes");
        }
        return scalar.getValue();
    }

    private Place place(org.snakeyaml.engine.v2.nodes.Node yaml, String path) {
        return new Place(
                file, yaml.getStartMark().map(mark -> mark.getLine() + 1).orElse(1), path, 0, 0);
    }
}
