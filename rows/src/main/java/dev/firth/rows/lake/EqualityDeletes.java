package dev.firth.rows.lake;

import dev.firth.rows.Batch;
import dev.firth.rows.Part;
import dev.firth.rows.SievedPart;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.iceberg.DeleteFile;
import org.jspecify.annotations.Nullable;

/** Applies the equality deletes of one Iceberg table. Their keys stay in memory once read. Safe for many threads. */
final class EqualityDeletes {
    private final IcebergFields fields;
    private final BiFunction<DeleteFile, List<TableField>, Part> reader;
    private final Map<String, Set<List<@Nullable Object>>> keysByFile = new ConcurrentHashMap<>();

    EqualityDeletes(IcebergFields fields, BiFunction<DeleteFile, List<TableField>, Part> reader) {
        this.fields = fields;
        this.reader = reader;
    }

    /** The keys of the deletes that name the same fields, and where a batch has those fields. */
    private record Keys(int firstColumn, int columns, Set<List<@Nullable Object>> deleted) {}

    /** The rows of a data file that the deletes leave. {@code data} reads the file with the given fields. */
    Part apply(List<DeleteFile> deletes, List<TableField> wanted, Function<List<TableField>, Part> data) {
        Map<List<Integer>, List<DeleteFile>> byIds = new LinkedHashMap<>();
        for (DeleteFile delete : deletes) {
            byIds.computeIfAbsent(delete.equalityFieldIds(), same -> new ArrayList<>())
                    .add(delete);
        }
        List<TableField> all = new ArrayList<>(wanted);
        byIds.keySet().forEach(ids -> all.addAll(columns(ids)));
        Part whole = data.apply(all);
        return new SievedPart(whole, wanted.size(), () -> sieve(byIds, wanted.size()), whole::identity);
    }

    private SievedPart.Sieve sieve(Map<List<Integer>, List<DeleteFile>> byIds, int width) {
        List<Keys> tests = new ArrayList<>();
        int column = width;
        for (Map.Entry<List<Integer>, List<DeleteFile>> group : byIds.entrySet()) {
            List<DeleteFile> files = group.getValue();
            Set<List<@Nullable Object>> deleted = files.size() == 1 ? keysOf(files.get(0)) : new HashSet<>();
            if (files.size() > 1) {
                files.forEach(file -> deleted.addAll(keysOf(file)));
            }
            tests.add(new Keys(column, group.getKey().size(), deleted));
            column += group.getKey().size();
        }
        return (batch, row) -> {
            for (Keys keys : tests) {
                if (keys.deleted.contains(key(batch, row, keys.firstColumn, keys.columns))) {
                    return false;
                }
            }
            return true;
        };
    }

    private Set<List<@Nullable Object>> keysOf(DeleteFile file) {
        return keysByFile.computeIfAbsent(file.location(), location -> {
            Set<List<@Nullable Object>> keys = new HashSet<>();
            List<TableField> columns = columns(file.equalityFieldIds());
            reader.apply(file, columns).read(batch -> {
                for (int row = 0; row < batch.size(); row++) {
                    keys.add(key(batch, row, 0, columns.size()));
                }
                return true;
            });
            return keys;
        });
    }

    private List<TableField> columns(List<Integer> ids) {
        List<TableField> columns = new ArrayList<>();
        ids.forEach(id -> columns.add(fields.pathTo(id)));
        return columns;
    }

    private static List<@Nullable Object> key(Batch batch, int row, int first, int count) {
        List<@Nullable Object> key = new ArrayList<>(count);
        for (int column = first; column < first + count; column++) {
            key.add(comparable(batch.get(row, column)));
        }
        return key;
    }

    /** A struct of one field only leads to the key, which is null where the struct is. */
    private static @Nullable Object comparable(@Nullable Object value) {
        if (value instanceof Object[] struct) {
            return struct.length == 1 ? comparable(struct[0]) : comparable(Arrays.asList(struct));
        } else if (value instanceof List<?> items) {
            List<@Nullable Object> converted = new ArrayList<>();
            items.forEach(item -> converted.add(comparable(item)));
            return converted;
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }
}
