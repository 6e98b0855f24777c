package dev.firth.bridge.reverse;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.LeafType;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.WriterCalendar;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/** The fields of one Parquet file, each with the ID that Iceberg's readers give it. */
final class Footer {
    /** Stored types that Delta has no name for. */
    static final String MILLIS = "timestamp in milliseconds";

    static final String INT96 = "INT96 timestamp";
    static final String NULLS = "null";

    private final ParquetFile file;
    private final boolean hasIds;
    private final @Nullable NameMapping mapping;
    private final List<StoredColumns.Field> fields = new ArrayList<>();
    private final Map<String, FileField> byId = new HashMap<>();

    /** @param mapping serves a file without IDs */
    Footer(ParquetFile file, @Nullable NameMapping mapping) {
        this.file = file;
        this.hasIds = file.root().hasIds();
        this.mapping = mapping;
        if (!hasIds && mapping == null) {
            throw ReverseErrors.file(
                    file.location(),
                    "has no field IDs, and the table has no name mapping that would give them",
                    "Set the table's property schema.name-mapping.default, or rewrite the file");
        }
        walk(file.root(), "", List.of());
    }

    ParquetFile file() {
        return file;
    }

    boolean hasIds() {
        return hasIds;
    }

    List<StoredColumns.Field> fields() {
        return fields;
    }

    Set<String> ids() {
        return byId.keySet();
    }

    @Nullable
    FileField field(int id) {
        return byId.get(Integer.toString(id));
    }

    /** Iceberg knows one calendar. Spark recounts early dates in a file that says it was written in another. */
    void requireOneCalendar() {
        WriterCalendar calendar = WriterCalendar.of(file, ZoneOffset.UTC);
        if (!calendar.hybrid() && !calendar.hybridInt96()) {
            return;
        }
        for (FileField field : byId.values()) {
            if (field.shape() == FileField.Shape.PRIMITIVE && isRecounted(field, calendar)) {
                throw ReverseErrors.file(
                        file.location(),
                        "has early dates in " + String.join(".", field.path())
                                + " and is marked with Spark's legacy calendar, so Delta's readers would shift them",
                        ReverseErrors.REWRITE);
            }
        }
    }

    private boolean isRecounted(FileField leaf, WriterCalendar calendar) {
        LeafType type = LeafType.of(leaf);
        if (type.kind() == LeafType.Kind.DATE) {
            return file.statistics(leaf).leastInteger() < WriterCalendar.FIRST_COMMON_DAY
                    && file.anyValue(leaf, day -> calendar.day((int) day) != (int) day);
        }
        boolean int96 = type.kind() == LeafType.Kind.INT96;
        return type.isTimestamp()
                && (int96 ? calendar.hybridInt96() : calendar.hybrid())
                && file.statistics(leaf).leastInteger() < 0
                && file.anyValue(leaf, time -> calendar.micros(type.micros(time), int96) != type.micros(time));
    }

    private void walk(FileField parent, String parentId, List<String> path) {
        boolean struct = parent.shape() == FileField.Shape.STRUCT;
        for (int i = 0; i < parent.children().size(); i++) {
            FileField child = parent.children().get(i);
            String name = struct ? child.name() : parent.isList() ? "element" : i == 0 ? "key" : "value";
            List<String> below = new ArrayList<>(path);
            below.add(name);
            String id = struct ? id(child, below) : parentId + "." + name;
            fields.add(new StoredColumns.Field(parentId, name, id, type(child)));
            if (!id.equals(StoredColumns.UNKNOWN)) {
                byId.put(id, child);
                if (child.shape() != FileField.Shape.VARIANT) {
                    walk(child, id, below);
                }
            }
        }
    }

    private String id(FileField field, List<String> path) {
        MappedField mapped = hasIds || mapping == null ? null : mapping.find(path);
        Integer id = mapped == null ? field.id() : mapped.id();
        return id == null ? StoredColumns.UNKNOWN : id.toString();
    }

    private static String type(FileField field) {
        return switch (field.shape()) {
            case STRUCT ->
                field.children().size() == 2
                                && field.child("metadata") != null
                                && field.child("value") != null
                                && field.id() != null
                                && !field.hasIds()
                        ? "variant"
                        : "struct";
            case LIST, TWO_LEVEL_LIST, BARE_LIST -> "array";
            case MAP -> "map";
            case VARIANT -> field.child("typed_value") == null ? "variant" : "shredded variant";
            case PRIMITIVE -> type(LeafType.of(field));
        };
    }

    private static String type(LeafType leaf) {
        return switch (leaf.kind()) {
            case INT -> "integer";
            case DECIMAL, VARYING_DECIMAL -> "decimal(" + leaf.precision() + "," + leaf.scale() + ")";
            case MICROS -> "timestamp";
            case MILLIS -> MILLIS;
            case INT96 -> INT96;
            case NANOS -> "timestamp in nanoseconds";
            case TEXT -> "string";
            case BYTES, FIXED_BYTES -> "binary";
            case NULL -> NULLS;
            case BOOLEAN, LONG, FLOAT, DOUBLE, DATE, UNSIGNED_INT, UNSIGNED_LONG, OTHER ->
                leaf.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ');
        };
    }
}
