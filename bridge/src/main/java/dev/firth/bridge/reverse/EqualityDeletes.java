package dev.firth.bridge.reverse;

import dev.firth.formats.iceberg.DoubtfulBounds;
import dev.firth.formats.iceberg.Partition;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Finds the rows of a data file that equality deletes name. Safe for many threads. */
final class EqualityDeletes {
    /** How many keys one scan of a data file looks for, unless a single delete file has more. */
    private static final int KEYS_AT_ONCE = 500_000;

    private final ObjectStore store;
    private final TableMetadata table;
    private final @Nullable NameMapping mapping;
    private final RecentDeletes<Set<List<@Nullable Object>>> keys = new RecentDeletes<>(KEYS_AT_ONCE);

    EqualityDeletes(ObjectStore store, TableMetadata table, @Nullable NameMapping mapping) {
        this.store = store;
        this.table = table;
        this.mapping = mapping;
    }

    /** Scans the key columns of a data file, unless bounds rule each delete out. */
    RoaringBitmap deleted(DataFile file, List<Deletes.Delete> deletes) {
        Map<List<Integer>, List<Deletes.Delete>> byIds = new LinkedHashMap<>();
        for (Deletes.Delete delete : deletes) {
            if (delete.equality() != null && mayMatch(file, delete.equality())) {
                byIds.computeIfAbsent(delete.equality().equalityFieldIds(), first -> new ArrayList<>())
                        .add(delete);
            }
        }
        RoaringBitmap deleted = new RoaringBitmap();
        byIds.forEach((ids, group) -> {
            DeleteReader.requireFewRows(file.location(), file.recordCount());
            Footer footer = new Footer(
                    ParquetFile.open(store, Location.parse(file.location()), file.fileSizeInBytes()), mapping);
            Map<Integer, @Nullable Object> constants = Partition.identities(file, table.spec(file.specId()));
            for (int id : ids) {
                if (footer.field(id) == null && !constants.containsKey(id)) {
                    constants.put(
                            id,
                            holding(ids, footer.file().location()).findField(id).initialDefault());
                }
            }
            Set<List<@Nullable Object>> sought = new HashSet<>();
            for (int i = 0; i < group.size(); i++) {
                sought.addAll(keys.get(group.get(i), delete -> readKeys(delete, ids)));
                if (sought.size() >= KEYS_AT_ONCE || i == group.size() - 1) {
                    int[] position = {0};
                    KeyValues.read(footer, ids, constants, key -> {
                        if (sought.contains(key)) {
                            deleted.add(position[0]);
                        }
                        position[0]++;
                    });
                    sought.clear();
                }
            }
        });
        return deleted;
    }

    private boolean mayMatch(DataFile file, DeleteFile delete) {
        for (int id : delete.equalityFieldIds()) {
            Type type = table.schema().findType(id);
            if (type == null
                    || !type.isPrimitiveType()
                    || type.typeId() == Type.TypeID.FLOAT
                    || type.typeId() == Type.TypeID.DOUBLE
                    || DoubtfulBounds.mayMislead(file, id, type)
                    || IcebergEntries.count(delete.nullValueCounts(), id) != 0) {
                continue;
            }
            Comparator<Object> order = Comparators.forType(type.asPrimitiveType());
            BiPredicate<@Nullable Object, @Nullable Object> below =
                    (high, low) -> high != null && low != null && order.compare(high, low) < 0;
            if (below.test(
                            IcebergEntries.bound(file.upperBounds(), id, type),
                            IcebergEntries.bound(delete.lowerBounds(), id, type))
                    || below.test(
                            IcebergEntries.bound(delete.upperBounds(), id, type),
                            IcebergEntries.bound(file.lowerBounds(), id, type))) {
                return false;
            }
        }
        return true;
    }

    private Set<List<@Nullable Object>> readKeys(Deletes.Delete delete, List<Integer> ids) {
        Set<List<@Nullable Object>> found = new HashSet<>();
        KeyValues.read(
                store, mapping, delete, TypeUtil.select(holding(ids, delete.file()), Set.copyOf(ids)), ids, found::add);
        return found;
    }

    /** The newest schema with all these fields, some of which may have been dropped since. */
    private Schema holding(List<Integer> ids, Location file) {
        return table.schemas().stream()
                .filter(schema -> ids.stream().allMatch(id -> schema.findField(id) != null))
                .max(Comparator.comparingInt(Schema::schemaId))
                .orElseThrow(() -> ReverseErrors.contradicts(file, "no schema has the fields " + ids + " of a delete"));
    }
}
