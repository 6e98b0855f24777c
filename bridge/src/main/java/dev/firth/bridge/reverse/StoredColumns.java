package dev.firth.bridge.reverse;

import dev.firth.formats.Json;
import dev.firth.formats.delta.TableHead;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What is known of how a log's files hold their columns, and how the log's entries name them. It covers all live files,
 * and may cover some that have left, which can only make it stricter.
 */
final class StoredColumns {
    static final String DOMAIN = "firth.reverse.columns";

    /** As a field's ID: the table has no field for it. */
    static final String UNKNOWN = "";

    /** IDs of the fields that all files have. Null while there is no file. */
    @Nullable
    Set<String> everywhere;

    /** IDs of the fields that all files are partitioned by, with the identity transform. Null while there is no file. */
    @Nullable
    Set<String> identities;

    /** IDs of the fields whose value some file has only in its partition. */
    final Set<String> onlyInPartition = new TreeSet<>();

    /** IDs of the fields with a partition value that Delta's readers would not get back from its text. */
    final Set<String> unspelled = new TreeSet<>();

    /** A hash of the name mapping by which files without IDs were read. Null if all have IDs. */
    @Nullable
    String nameMapping;

    /** The names under which entries have statistics or partition values, by ID. */
    Map<String, String> physicalNames = Map.of();

    /** IDs of the partition columns. */
    List<String> partitionedBy = List.of();

    private final Set<Field> fields = new LinkedHashSet<>();
    private final Map<String, List<Field>> byId = new HashMap<>();
    private final Map<List<String>, Set<String>> idsByName = new HashMap<>();

    /**
     * A field as some file has it.
     *
     * @param parent the enclosing field's ID, or an empty text
     * @param id readers find the items of lists and maps by position, so these go by a path such as {@code 7.element}
     */
    record Field(String parent, String name, String id, String type) {}

    static StoredColumns of(TableHead head) {
        StoredColumns columns = new StoredColumns();
        try {
            Map<?, ?> stored = Json.parseObject(Objects.requireNonNullElse(head.domain(DOMAIN), ""));
            for (Object field : list(stored.get("fields"))) {
                List<String> parts = texts(field);
                columns.add(new Field(parts.get(0), parts.get(1), parts.get(2), parts.get(3)));
            }
            columns.everywhere = optionalSet(stored.get("everywhere"));
            columns.identities = optionalSet(stored.get("identities"));
            columns.onlyInPartition.addAll(texts(stored.get("onlyInPartition")));
            columns.unspelled.addAll(texts(stored.get("unspelled")));
            columns.nameMapping = stored.get("nameMapping") instanceof String hash ? hash : null;
            columns.partitionedBy = texts(stored.get("partitionedBy"));
            Map<String, String> names = new TreeMap<>();
            if (stored.get("physicalNames") instanceof Map<?, ?> known) {
                known.forEach((id, name) -> names.put(String.valueOf(id), String.valueOf(name)));
            }
            columns.physicalNames = names;
        } catch (IOException | IndexOutOfBoundsException e) {
            throw ReverseErrors.damaged(head.table(), "has lost its record of the files' columns");
        }
        return columns;
    }

    /** Its format has the version that {@link Progress} states. */
    String toJson() {
        return Json.write(Json.object(
                "fields",
                fields.stream()
                        .map(field -> List.of(field.parent, field.name, field.id, field.type))
                        .toList(),
                "everywhere",
                everywhere,
                "identities",
                identities,
                "onlyInPartition",
                onlyInPartition,
                "unspelled",
                unspelled,
                "nameMapping",
                nameMapping,
                "physicalNames",
                new TreeMap<>(physicalNames),
                "partitionedBy",
                partitionedBy));
    }

    void add(Footer file) {
        file.fields().forEach(this::add);
        everywhere = common(everywhere, file.ids());
    }

    static Set<String> common(@Nullable Set<String> known, Set<String> more) {
        Set<String> common = known == null ? new TreeSet<>(more) : known;
        common.retainAll(more);
        return common;
    }

    /** The names that files give a field, in the order in which they were met. */
    List<String> names(String id) {
        return byId.getOrDefault(id, List.of()).stream()
                .map(Field::name)
                .distinct()
                .toList();
    }

    List<String> types(String id) {
        return byId.getOrDefault(id, List.of()).stream()
                .map(Field::type)
                .distinct()
                .toList();
    }

    /** Whether no file has another field under this name in any case, which a reader would take for this one. */
    boolean isFree(String parent, String name, String id) {
        return idsByName.getOrDefault(List.of(parent, name.toLowerCase(Locale.ROOT)), Set.of()).stream()
                .allMatch(id::equals);
    }

    /** Whether a reader that looks for this name gets the field, and nothing else, from every file. */
    boolean isFoundBy(String parent, String name, String id) {
        return isFree(parent, name, id) && names(id).stream().allMatch(name::equals);
    }

    private void add(Field field) {
        if (fields.add(field)) {
            byId.computeIfAbsent(field.id, first -> new ArrayList<>()).add(field);
            idsByName
                    .computeIfAbsent(
                            List.of(field.parent, field.name.toLowerCase(Locale.ROOT)), first -> new HashSet<>())
                    .add(field.id);
        }
    }

    private static List<?> list(@Nullable Object value) throws IOException {
        if (value instanceof List<?> items) {
            return items;
        }
        throw new IOException("An array is missing");
    }

    private static List<String> texts(@Nullable Object value) throws IOException {
        return list(value).stream().map(String::valueOf).toList();
    }

    private static @Nullable Set<String> optionalSet(@Nullable Object value) throws IOException {
        return value == null ? null : new TreeSet<>(texts(value));
    }
}
