package dev.firth.rows.lake;

import dev.firth.formats.delta.PartitionText;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.WriterCalendar;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.FileSet;
import dev.firth.rows.Part;
import dev.firth.rows.Pin;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.Vector;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/** Plain Parquet files, whose columns match by name. A column that some files lack is NULL in their rows. */
public final class ParquetSource implements Source {
    private final ObjectStore store;
    private final FileSet set;
    private final @Nullable ZoneId zone;
    private final List<Plain> files = new ArrayList<>();
    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final Set<String> fromFolders = new HashSet<>();
    private final Set<String> warnings = new ConcurrentSkipListSet<>();

    /** Reads every footer. Folders between {@code root} and a file may give it columns. */
    public ParquetSource(ObjectStore store, @Nullable Location root, List<ObjectInfo> listed, ReadOptions options) {
        this.store = store;
        this.set = new FileSet(store, listed);
        this.zone = options.partitionZone();
        Iterator<ColumnType> schemas = Footers.schemas(store, listed).iterator();
        for (ObjectInfo file : listed) {
            files.add(new Plain(file, FolderPartitions.of(root, file.location())));
            addColumns(file.location(), schemas.next());
        }
        for (Plain file : files) {
            for (String name : file.partition.keySet()) {
                if (columns.putIfAbsent(name, new Column(name, ColumnType.STRING)) == null) {
                    fromFolders.add(name);
                }
            }
        }
    }

    @Override
    public String format() {
        return "parquet";
    }

    @Override
    public Pin pin() {
        return set.pin();
    }

    @Override
    public String mark() {
        return set.mark();
    }

    @Override
    public List<Column> columns() {
        return List.copyOf(columns.values());
    }

    @Override
    public List<Column> exactColumns() {
        List<Column> exact = new ArrayList<>(columns.values());
        exact.replaceAll(column -> fromFolders.contains(column.name()) ? typedByFolders(column.name()) : column);
        return exact;
    }

    @Override
    public boolean takesAnyType(String column) {
        return fromFolders.contains(column);
    }

    @Override
    public List<Part> parts(List<Column> wanted) {
        List<TableField> fields = new ArrayList<>();
        wanted.forEach(column -> fields.add(TableField.named(column)));
        String reading = TableField.fingerprint(fields) + " " + zone;
        List<Part> parts = new ArrayList<>();
        for (Plain file : files) {
            parts.add(new FilePart(store, file, fields, () -> reading + " " + FileSet.describe(file.info)));
        }
        return parts;
    }

    @Override
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    private Column typedByFolders(String name) {
        List<String> values = files.stream()
                .map(file -> file.partition.get(name))
                .filter(Objects::nonNull)
                .toList();
        return new Column(name, FolderPartitions.exactType(values));
    }

    private void addColumns(Location file, ColumnType schema) {
        for (Column column : schema.children()) {
            ColumnType earlier = columns.getOrDefault(column.name(), column).type();
            ColumnType merged = StoredTypes.merge(earlier, column.type());
            if (merged == null) {
                throw LakeErrors.typesClash(column.name(), earlier, column.type(), file);
            }
            columns.put(column.name(), new Column(column.name(), merged));
        }
    }

    private final class Plain implements DataFile {
        private final ObjectInfo info;
        private final Map<String, @Nullable String> partition;

        Plain(ObjectInfo info, Map<String, @Nullable String> partition) {
            this.info = info;
            this.partition = partition;
        }

        @Override
        public Location location() {
            return info.location();
        }

        @Override
        public ObjectInfo listed() {
            return info;
        }

        @Override
        public long size() {
            return info.size();
        }

        @Override
        public Vector.@Nullable Constant constant(TableField field) {
            return null;
        }

        @Override
        public @Nullable Object absent(TableField field, boolean topLevel) {
            return topLevel && partition.containsKey(field.name())
                    ? FolderPartitions.parse(
                            location(), field, partition.get(field.name()), new PartitionText(zone, warnings::add))
                    : null;
        }

        @Override
        public Rules rules(ParquetFile opened) {
            return new Rules(
                    (field, struct) -> field.findByName(struct, false),
                    WriterCalendar.of(opened, zone == null ? ZoneOffset.UTC : zone),
                    false);
        }

        @Override
        public FirthException missing(FirthException cause) {
            set.requireUnchanged(info);
            return cause;
        }

        @Override
        public void finish() {
            set.requireUnchanged(info);
        }
    }
}
