package dev.firth.rows;

import dev.firth.rows.ConnectionErrors.Place;
import dev.firth.rows.ConnectionValue.Form;
import dev.firth.storage.Secret;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Flattens a connections file into each connection's settings, by dotted key. */
final class ConnectionsFile {
    /** Counted with aliases expanded. */
    static final int MAX_ENTRIES = 100_000;

    private static final String WRAPPER = "connections";
    private static final String MERGE = "<<";
    /** Any other key is likely a line with a slip in it, and may hold a password. */
    private static final Pattern KEY = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.@ -]{0,127}");

    private final Path file;
    private int entries;

    private ConnectionsFile(Path file) {
        this.file = file;
    }

    static Map<String, Map<String, ConnectionValue>> read(Path file) {
        Node document = YamlTree.parse(file);
        return document == null ? Map.of() : new ConnectionsFile(file).connections(document);
    }

    /** A file that is one map of values, by keys that match in any case. */
    static Map<String, ConnectionValue> readFlat(Path file) {
        Node document = YamlTree.parse(file);
        Map<String, ConnectionValue> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (document != null) {
            ConnectionsFile reader = new ConnectionsFile(file);
            reader.entries(document, 0).forEach((key, entry) -> reader.flatten(key, entry, values, 1));
        }
        return values;
    }

    private Map<String, Map<String, ConnectionValue>> connections(Node document) {
        Map<String, Map<String, ConnectionValue>> connections = new LinkedHashMap<>();
        unwrap(entries(document, 0)).forEach((name, entry) -> {
            Map<String, ConnectionValue> settings = new LinkedHashMap<>();
            if (!isTemplate(name)) {
                entries(entry.getValueNode(), 1).forEach((key, setting) -> flatten(key, setting, settings, 2));
                connections.put(name, settings);
            }
        });
        return connections;
    }

    /** A connection may itself be named {@code connections}: it then has a type. */
    private Map<String, NodeTuple> unwrap(Map<String, NodeTuple> top) {
        NodeTuple wrapper = top.get(WRAPPER);
        if (wrapper == null) {
            return top;
        }
        Map<String, NodeTuple> inside = entries(wrapper.getValueNode(), 0);
        NodeTuple type = inside.get("type");
        if (type != null && type.getValueNode() instanceof ScalarNode) {
            return top;
        }
        top.forEach((name, entry) -> {
            if (!name.equals(WRAPPER)
                    && !isTemplate(name)
                    && entry.getValueNode().getAnchor().isEmpty()) {
                throw ConnectionErrors.besideWrapper(place(entry.getKeyNode(), ""));
            }
        });
        return inside;
    }

    private static boolean isTemplate(String name) {
        return name.startsWith("x-");
    }

    private void flatten(String key, NodeTuple entry, Map<String, ConnectionValue> settings, int depth) {
        flatten(place(entry.getKeyNode(), key), entry.getValueNode(), settings, depth);
    }

    private void flatten(Place place, Node node, Map<String, ConnectionValue> settings, int depth) {
        count(node, depth);
        if (node instanceof ScalarNode scalar) {
            put(settings, scalar.isPlain() ? Form.UNQUOTED : Form.QUOTED, scalar, place);
        } else if (node instanceof SequenceNode list) {
            for (int i = 0; i < list.getValue().size(); i++) {
                Node item = list.getValue().get(i);
                flatten(place(item, place.key() + '.' + i), item, settings, depth + 1);
            }
        } else {
            Map<String, NodeTuple> map = entries(node, depth);
            NodeTuple reference = map.getOrDefault("env", map.get("file"));
            if (reference == null) {
                map.forEach((key, entry) -> flatten(place.key() + '.' + key, entry, settings, depth + 1));
            } else if (map.size() == 1
                    && reference.getValueNode() instanceof ScalarNode name
                    && !YamlTree.isEmpty(name)) {
                put(settings, map.containsKey("env") ? Form.VARIABLE : Form.FILE, name, place);
            } else {
                throw ConnectionErrors.badReference(place);
            }
        }
    }

    private static void put(Map<String, ConnectionValue> settings, Form form, ScalarNode text, Place place) {
        if (settings.put(place.key(), new ConnectionValue(form, new Secret(text.getValue()), place)) != null) {
            throw ConnectionErrors.repeated(place);
        }
    }

    /** A map's entries, then those that {@code <<} brings in and that it does not have itself. */
    private Map<String, NodeTuple> entries(Node node, int depth) {
        count(node, depth);
        Map<String, NodeTuple> map = new LinkedHashMap<>();
        if (YamlTree.isEmpty(node)) {
            return map;
        }
        if (!(node instanceof MappingNode mapping)) {
            throw ConnectionErrors.notAMap(place(node, ""));
        }
        for (NodeTuple entry : mapping.getValue()) {
            count(entry.getKeyNode(), depth);
            String key = key(entry, mapping);
            if (map.put(key, entry) != null) {
                throw ConnectionErrors.repeated(place(entry.getKeyNode(), key));
            }
        }
        NodeTuple merge = map.remove(MERGE);
        if (merge != null) {
            Node merged = merge.getValueNode();
            for (Node other : merged instanceof SequenceNode list ? list.getValue() : List.of(merged)) {
                entries(other, depth + 1).forEach(map::putIfAbsent);
            }
        }
        return map;
    }

    private String key(NodeTuple entry, MappingNode map) {
        Place place = place(entry.getKeyNode(), "");
        String key = entry.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "";
        if (key.indexOf(YamlTree.UNDECODED) >= 0) {
            throw ConnectionErrors.notUnicode(place);
        } else if (!key.equals(MERGE) && !KEY.matcher(key).matches()) {
            throw ConnectionErrors.badKey(place);
        } else if (map.getFlowStyle() == FlowStyle.FLOW && YamlTree.isEmpty(entry.getValueNode())) {
            // In braces, what follows a password's comma becomes a key, which must not be named.
            throw ConnectionErrors.noValue(place);
        }
        return key;
    }

    private void count(Node node, int depth) {
        if (depth > YamlTree.MAX_DEPTH) {
            throw ConnectionErrors.tooDeep(place(node, ""));
        } else if (++entries > MAX_ENTRIES) {
            throw ConnectionErrors.tooMany(file);
        }
    }

    private Place place(Node node, String key) {
        return new Place(file, Place.of(file, node.getStartMark()).line(), key);
    }
}
