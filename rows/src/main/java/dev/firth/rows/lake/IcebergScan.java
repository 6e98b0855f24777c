package dev.firth.rows.lake;

import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.WriterCalendar;
import dev.firth.rows.Part;
import dev.firth.rows.Vector;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Makes parts of an Iceberg table's files, by Iceberg's rules alone. */
final class IcebergScan {
    /** Iceberg knows one calendar, whatever a file's writer says. */
    private static final WriterCalendar GREGORIAN = new WriterCalendar(false, false, ZoneOffset.UTC);

    /** Stands among wanted fields for a row's number: its file's place in the plan, then its position there. */
    static final TableField ROW = TableField.named(IcebergSource.ROW);

    private final ObjectStore store;
    private final IcebergFields fields;
    private final IcebergFaults faults;
    private final EqualityDeletes equalities;

    IcebergScan(ObjectStore store, IcebergFields fields, IcebergFaults faults) {
        this.store = store;
        this.fields = fields;
        this.faults = faults;
        this.equalities =
                new EqualityDeletes(fields, (delete, keys) -> part(new Live(delete, Map.of(), List.of(), 0), keys, ""));
    }

    List<Part> parts(List<PlannedFile> plan, List<TableField> wanted) {
        String reading = TableField.fingerprint(wanted);
        List<Part> parts = new ArrayList<>();
        for (PlannedFile task : plan) {
            Live file = new Live(task.entry(), task.identities(), task.deletes(), parts.size());
            task.deletes().forEach(IcebergScan::requireKnownFormat);
            List<DeleteFile> byValue = file.deletes(FileContent.EQUALITY_DELETES);
            parts.add(
                    byValue.isEmpty()
                            ? part(file, wanted, reading)
                            : equalities.apply(byValue, wanted, all -> part(file, all, reading)));
        }
        return parts;
    }

    private Part part(Live file, List<TableField> wanted, String reading) {
        int numbered = wanted.indexOf(ROW);
        if (numbered >= 0) {
            List<TableField> stored = new ArrayList<>(wanted);
            stored.remove(numbered);
            return new NumberedPart(part(file, stored, reading), numbered, (long) file.place << Integer.SIZE);
        }
        requireKnownFormat(file.entry);
        Supplier<@Nullable String> identity = () -> reading + " " + file.describe();
        return file.entry.format() == FileFormat.AVRO
                ? new AvroPart(file, wanted, fields, faults, identity)
                : new FilePart(store, file, wanted, identity);
    }

    private static void requireKnownFormat(ContentFile<?> file) {
        if (file.format() == FileFormat.ORC || file.format() == FileFormat.METADATA) {
            throw LakeErrors.unsupportedFormat(Location.parse(file.location()), file.format());
        }
    }

    private final class Live implements DataFile {
        private final ContentFile<?> entry;
        private final Map<Integer, @Nullable Object> identities;
        private final int place;
        private final List<DeleteFile> deletes;
        private final Location location;

        Live(ContentFile<?> entry, Map<Integer, @Nullable Object> identities, List<DeleteFile> deletes, int place) {
            this.entry = entry;
            this.identities = identities;
            this.place = place;
            this.deletes = deletes;
            this.location = Location.parse(entry.location());
        }

        String describe() {
            Set<String> applied = new TreeSet<>();
            for (DeleteFile delete : deletes) {
                applied.add(delete.location() + "@" + delete.contentOffset() + "+" + delete.fileSizeInBytes());
            }
            Map<Integer, String> partition = new TreeMap<>();
            identities.forEach((id, value) -> partition.put(
                    id,
                    value instanceof ByteBuffer bytes
                            ? Arrays.toString(IcebergTypes.bytes(bytes))
                            : value == null ? "" : "'" + value));
            return size() + " " + entry.recordCount() + " " + partition + " " + applied + location;
        }

        List<DeleteFile> deletes(FileContent content) {
            List<DeleteFile> files = new ArrayList<>(deletes);
            files.removeIf(file -> file.content() != content);
            return files;
        }

        @Override
        public Location location() {
            return location;
        }

        @Override
        public long size() {
            return entry.fileSizeInBytes();
        }

        /** Engines take an identity partition's value from the manifest, also where the file has the column. */
        @Override
        public Vector.@Nullable Constant constant(TableField field) {
            Integer id = field.id();
            return id == null || !identities.containsKey(id)
                    ? null
                    : new Vector.Constant(IcebergTypes.value(fields.field(id).type(), identities.get(id)));
        }

        /** Engines answer counts from the manifest. */
        @Override
        public void requireRows(long rows) {
            if (rows != entry.recordCount()) {
                throw LakeErrors.contradicts(
                        location, "it has " + rows + " rows, and its manifest says " + entry.recordCount());
            }
        }

        /** Engines find the footer by the size in the manifest. */
        @Override
        public Rules rules(ParquetFile opened) {
            if (opened.size() != size()) {
                throw LakeErrors.contradicts(
                        location, "it has " + opened.size() + " bytes, and its manifest says " + size());
            }
            boolean byId = opened.root().hasIds();
            if (!byId && fields.names() == null) {
                throw LakeErrors.noFieldIds(location);
            }
            return new Rules(
                    byId ? TableField::findById : (field, struct) -> field.findByName(struct, false), GREGORIAN, true);
        }

        @Override
        public @Nullable BitSet deleted(long rows) {
            List<DeleteFile> files = deletes(FileContent.POSITION_DELETES);
            if (files.isEmpty()) {
                return null;
            }
            FileIO io = fields.table().io();
            BitSet deleted = new BitSet();
            faults.guard(() -> new BaseDeleteLoader(file -> io.newInputFile(file.location(), file.fileSizeInBytes()))
                            .loadPositionDeletes(files, entry.location()))
                    .forEach(position -> {
                        if (position < rows) {
                            DataFile.mark(deleted, position, location);
                        }
                    });
            return deleted;
        }

        @Override
        public FirthException missing(FirthException cause) {
            return faults.gone(location, cause);
        }
    }
}
