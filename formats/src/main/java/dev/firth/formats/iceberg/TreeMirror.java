package dev.firth.formats.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.formats.tree.Dialect;
import dev.firth.formats.tree.Tree;
import dev.firth.formats.tree.TreeSchema;
import dev.firth.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The metadata file of a mirror in format version 4, whose snapshots name a tree's root. Nothing upstream defines that,
 * so the form is Firth's own: a snapshot has {@value #ROOT} and no manifest list, on which any other reader fails.
 *
 * <p>In memory such a table has the usual shape: its location is the mirror's root, a root manifest stands in the place
 * of each manifest list, and all is absolute and where the file was found.
 */
public final class TreeMirror {
    public static final int FORMAT_VERSION = 4;
    public static final Dialect DIALECT = Dialect.ICEBERG;

    /** In each snapshot's summary. */
    public static final String ROOT_BYTES = "firth.root-manifest-bytes";

    private static final String ROOT = "firth-root-manifest";
    private static final String LIST = "manifest-list";
    private static final String PREVIOUS = "metadata-file";
    private static final String DIALECT_KEY = "firth.tree.dialect";
    private static final String REVISION_KEY = "firth.tree.revision";

    /** The mirror's root, from the table's location. */
    private static final String MIRROR_KEY = "firth.tree.mirror-path";

    /** Only in memory: where relative paths start. */
    private static final String BASE_KEY = "firth.tree.base";

    private TreeMirror() {}

    /**
     * Where a mirror's relative paths start, which is the stored table's location. They cannot climb, so for a mirror
     * inside its table it is the table. A tree in a bucket may name no local file, so there it is the local one.
     */
    public static Location base(Location table, Location root) {
        return root.isWithin(table) || (table.isLocal() && !root.isLocal()) ? table : root;
    }

    /** Of a parsed table, by its properties. Null unless it is such a mirror. */
    public static @Nullable Location base(int formatVersion, Map<String, String> properties) {
        String base = formatVersion == FORMAT_VERSION ? properties.get(BASE_KEY) : null;
        return base == null ? null : Location.parse(base);
    }

    /** Whether this is the text of such a file. */
    public static boolean isTree(byte[] json) {
        String text = new String(json, UTF_8);
        return text.contains(ROOT) && stored(text) != null;
    }

    public static Tree.Root root(Location root, Map<String, String> summary) {
        String bytes = summary.getOrDefault(ROOT_BYTES, "");
        if (!bytes.matches("\\d{1,18}")) {
            throw IcebergErrors.damaged(root, null);
        }
        return new Tree.Root(root, Long.parseLong(bytes));
    }

    /** What the entries can say. Every live file has the spec {@code current}, as a new spec lists all anew. */
    public static TreeSchema schema(Schema table, List<IdentitySpec> specs, int current) {
        List<TreeSchema.Field> columns = new ArrayList<>();
        addPrimitives(table.asStruct(), columns);
        Map<Integer, TreeSchema.PartitionField> partition = new TreeMap<>();
        for (IdentitySpec spec : specs) {
            for (IdentitySpec.Field field : spec.fields()) {
                if (spec.specId() == current || !partition.containsKey(field.fieldId())) {
                    partition.put(
                            field.fieldId(),
                            new TreeSchema.PartitionField(
                                    field.fieldId(),
                                    field.sourceId(),
                                    IdentitySpec.avroName(field.name()),
                                    field.type().asPrimitiveType(),
                                    spec.specId() == current));
                }
            }
        }
        return new TreeSchema(columns, new ArrayList<>(partition.values()));
    }

    /** Null if the text is not such a file's. */
    static @Nullable TableMetadata parse(Location file, String text) {
        Map<?, ?> stored = stored(text);
        if (stored == null) {
            return null;
        }
        Map<Object, Object> table = copy(stored);
        Map<Object, Object> properties = copy(table.get("properties"));
        if (!DIALECT.toString().equals(properties.get(DIALECT_KEY))
                || !Integer.toString(Dialect.REVISION).equals(properties.get(REVISION_KEY))) {
            throw IcebergErrors.unknownDialect(file, properties.get(DIALECT_KEY), properties.get(REVISION_KEY));
        }
        Location recorded = Location.parse(text(table, "location"));
        String mirror = text(properties, MIRROR_KEY);
        Location base = whereNow(file, recorded, mirror);
        if (recorded.toString().equals(properties.get(MirrorKeys.DELTA_LOCATION))) {
            properties.put(MirrorKeys.DELTA_LOCATION, base.toString());
        }
        properties.put(BASE_KEY, base.toString());
        table.put("properties", properties);
        table.put("location", resolve(base, mirror));
        rename(table, "snapshots", ROOT, LIST, path -> resolve(base, path));
        rename(table, "metadata-log", PREVIOUS, PREVIOUS, path -> resolve(base, path));
        return TableMetadataParser.fromJson(file.toString(), Json.write(table));
    }

    /** The stored form of a table in the usual shape. */
    static byte[] encode(String usual) throws IOException {
        Map<Object, Object> table = copy(Json.parseObject(usual));
        Map<Object, Object> properties = new TreeMap<>(copy(table.get("properties")));
        String root = text(table, "location");
        Location base = base(Location.parse(text(properties, MirrorKeys.DELTA_LOCATION)), Location.parse(root));
        properties.remove(BASE_KEY);
        properties.put(DIALECT_KEY, DIALECT.toString());
        properties.put(REVISION_KEY, Integer.toString(Dialect.REVISION));
        properties.put(MIRROR_KEY, relative(base, root));
        table.put("properties", properties);
        table.put("location", base.toString());
        rename(table, "snapshots", LIST, ROOT, path -> relative(base, path));
        rename(table, "metadata-log", PREVIOUS, PREVIOUS, path -> relative(base, path));
        return Json.write(table).getBytes(UTF_8);
    }

    /** A location as it is stored: relative if it lies below {@code base}. */
    public static String relative(Location base, String location) {
        Location parsed = Location.parse(location);
        if (!parsed.isWithin(base)) {
            return location;
        }
        String path = parsed.below(base);
        // A colon in the first name would pass for a scheme.
        return path.matches("(?s)[^/]*:.*") ? location : path;
    }

    /** The reverse of {@link #relative}. */
    public static String resolve(Location base, String path) {
        return Location.hasScheme(path) ? path : (path.isEmpty() ? base : base.resolve(path)).toString();
    }

    /** The recorded place stands, unless the file lies in the same way below another. */
    private static Location whereNow(Location file, Location recorded, String mirror) {
        Location root = file.parent().parent();
        Location base = root;
        for (int levels = mirror.isEmpty() ? 0 : mirror.split("/", -1).length; levels > 0; levels--) {
            base = base.parent();
        }
        boolean fits = file.parent().name().equals("metadata")
                && !Location.hasScheme(mirror)
                && resolve(base, mirror).equals(root.toString());
        return fits && !base.real().equals(recorded.real()) ? base : recorded;
    }

    private static @Nullable Map<?, ?> stored(String text) {
        try {
            Map<?, ?> table = Json.parseObject(text);
            return Long.valueOf(FORMAT_VERSION).equals(table.get("format-version"))
                            && table.get("snapshots") instanceof List<?> snapshots
                            && snapshots.stream()
                                    .anyMatch(each -> each instanceof Map<?, ?> map && map.containsKey(ROOT))
                    ? table
                    : null;
        } catch (IOException notJson) {
            return null;
        }
    }

    private static void rename(
            Map<Object, Object> table, String array, String from, String to, UnaryOperator<String> change) {
        List<Object> items = new ArrayList<>();
        for (Object item : table.get(array) instanceof List<?> list ? list : List.of()) {
            Map<Object, Object> fields = copy(item);
            String path = change.apply(text(fields, from));
            fields.remove(from);
            fields.put(to, path);
            items.add(fields);
        }
        table.put(array, items);
    }

    private static Map<Object, Object> copy(@Nullable Object object) {
        if (object instanceof Map<?, ?> fields) {
            return new LinkedHashMap<>(fields);
        }
        throw new IllegalArgumentException("An object is missing");
    }

    private static String text(Map<Object, Object> fields, String key) {
        if (fields.get(key) instanceof String text) {
            return text;
        }
        throw new IllegalArgumentException("The field " + key + " is missing");
    }

    private static void addPrimitives(Types.StructType struct, List<TreeSchema.Field> columns) {
        for (Types.NestedField field : struct.fields()) {
            Type type = field.type();
            if (type.isStructType()) {
                addPrimitives(type.asStructType(), columns);
            } else if (type.isPrimitiveType()) {
                columns.add(new TreeSchema.Field(field.fieldId(), type.asPrimitiveType()));
            }
        }
    }
}
