package dev.firth.bridge;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/**
 * The ID of every name that a data file may hold. It is published as Iceberg's name mapping, and that mapping is also
 * the only record of the IDs given, so a dropped column stays in it and its ID is never given again.
 *
 * <p>Without column mapping, struct fields are numbered from 1 in the order that Delta would use, so that history
 * usually survives when mapping is turned on. IDs that Delta will never give, for elements, keys, values and stray
 * columns, start at {@value #FIRST_INVENTED_ID}. Safe for many threads, since footers add to it.
 */
final class FieldNames {
    /** The parent of the top-level fields. */
    static final int ROOT = -1;

    /** Iceberg keeps the IDs above for its own columns. */
    static final int LAST_ORDINARY_ID = Integer.MAX_VALUE - 200;

    private static final int FIRST_INVENTED_ID = 500_000;

    private final Map<Integer, Node> nodes = new HashMap<>();
    private int nextOwnId = 1;
    private int nextInventedId = FIRST_INVENTED_ID;

    /** Its children are keyed by lower-case name, because Delta's names are unique regardless of case. */
    private record Node(int id, List<String> spellings, Map<String, Node> children) {}

    FieldNames() {
        nodes.put(ROOT, new Node(ROOT, List.of(), new LinkedHashMap<>()));
    }

    static FieldNames parse(String json) {
        FieldNames names = new FieldNames();
        names.addAll(ROOT, NameMappingParser.fromJson(json).asMappedFields());
        return names;
    }

    synchronized FieldNames copy() {
        FieldNames copy = new FieldNames();
        copy.addAll(ROOT, toFields(node(ROOT)));
        copy.nextOwnId = nextOwnId;
        copy.nextInventedId = nextInventedId;
        return copy;
    }

    synchronized String toJson() {
        return NameMappingParser.toJson(NameMapping.of(toFields(node(ROOT))));
    }

    synchronized @Nullable Integer idOf(int parent, String name) {
        Node node = node(parent).children.get(fold(name));
        return node == null ? null : node.id;
    }

    synchronized boolean isGiven(int id) {
        return nodes.containsKey(id);
    }

    /** The highest ordinary ID given. */
    synchronized int highestId() {
        int highest = 0;
        for (int id : nodes.keySet()) {
            highest = id <= LAST_ORDINARY_ID ? Math.max(highest, id) : highest;
        }
        return highest;
    }

    /** Binds a name to an ID that Delta chose. False if either is bound otherwise. */
    synchronized boolean bind(int parent, String name, int id) {
        Integer known = idOf(parent, name);
        if (known == null ? isGiven(id) : known != id) {
            return false;
        }
        add(parent, name, id);
        return true;
    }

    /** The ID of a struct field of a table without column mapping, given now if need be. */
    synchronized int own(int parent, String name) {
        Integer known = idOf(parent, name);
        while (known == null && isGiven(nextOwnId)) {
            nextOwnId++;
        }
        return add(parent, name, known == null ? nextOwnId : known);
    }

    /** The ID of a field that Delta gives none, invented now if need be. */
    synchronized int invent(int parent, String name) {
        Integer known = idOf(parent, name);
        while (known == null && isGiven(nextInventedId)) {
            nextInventedId++;
        }
        return add(parent, name, known == null ? nextInventedId : known);
    }

    /** Records a column of a file that the table lacks, under the file's own ID if that is free. */
    synchronized int adopt(int parent, String name, @Nullable Integer id) {
        return id != null && id >= 0 && id <= LAST_ORDINARY_ID && bind(parent, name, id) ? id : invent(parent, name);
    }

    synchronized boolean hasSpelling(int parent, String name) {
        Node node = node(parent).children.get(fold(name));
        return node != null && node.spellings.contains(name);
    }

    /** Adds a name by which a file calls a field. False if the name belongs to another field. */
    synchronized boolean alias(int parent, String name, int id) {
        Integer known = idOf(parent, name);
        if (known != null && known != id) {
            return false;
        }
        add(parent, name, id);
        return true;
    }

    /** Frees a field's names. Its ID and those below it stay given. */
    synchronized void release(int parent, int id) {
        node(parent).children.values().removeIf(child -> child.id == id);
    }

    private int add(int parent, String name, int id) {
        Node node = nodes.get(id);
        if (node == null) {
            node = new Node(id, new ArrayList<>(), new LinkedHashMap<>());
            nodes.put(id, node);
        }
        if (!node.spellings.contains(name)) {
            node.spellings.add(name);
        }
        node(parent).children.put(fold(name), node);
        return id;
    }

    private void addAll(int parent, @Nullable MappedFields fields) {
        for (MappedField field : fields == null ? List.<MappedField>of() : fields.fields()) {
            int id = field.id();
            for (String name : field.names()) {
                add(parent, name, id);
            }
            if (id < FIRST_INVENTED_ID) {
                nextOwnId = Math.max(nextOwnId, id + 1);
            } else if (id < 2 * FIRST_INVENTED_ID) {
                nextInventedId = Math.max(nextInventedId, id + 1);
            }
            addAll(id, field.nestedMapping());
        }
    }

    private Node node(int id) {
        Node node = nodes.get(id);
        if (node == null) {
            throw new IllegalArgumentException("No field has the ID " + id);
        }
        return node;
    }

    private static MappedFields toFields(Node parent) {
        Map<Integer, MappedField> fields = new LinkedHashMap<>();
        for (Node child : parent.children.values()) {
            fields.put(
                    child.id,
                    child.children.isEmpty()
                            ? MappedField.of(child.id, child.spellings)
                            : MappedField.of(child.id, child.spellings, toFields(child)));
        }
        return MappedFields.of(new ArrayList<>(fields.values()));
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
