package dev.firth.rows.lake;

import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.formats.iceberg.TreeMirror;
import dev.firth.rows.Changing;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Condition;
import dev.firth.rows.DeltaPoint;
import dev.firth.rows.Origin;
import dev.firth.rows.Part;
import dev.firth.rows.Pin;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** An Iceberg table at one snapshot. Iceberg's own library reads its delete files, and its manifests unless it is a mirror in the form of a tree. */
public final class IcebergSource implements Changing, Source.Pruning {
    /** May be wanted from a plan: the place of a row's file in the plan, and in the low 32 bits its position there. */
    public static final Column ROW = new Column("firth$row", ColumnType.LONG);

    /** A row's ID, and the sequence number of its last change. */
    public static final Column ROW_ID = new Column(MetadataColumns.ROW_ID.name(), ColumnType.LONG);

    public static final Column LAST_CHANGE =
            new Column(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.name(), ColumnType.LONG);

    private final Location address;
    private final WholeFiles files;
    private final Table table;
    private final TableMetadata metadata;
    private final @Nullable Snapshot snapshot;

    private final Schema schema;
    private final List<TableField> fields;
    private final IcebergScan scan;
    private final IcebergFaults faults;
    private final @Nullable MirrorTrees trees;
    private final List<String> warnings = new ArrayList<>();
    private @Nullable List<PlannedFile> tasks;
    private @Nullable Location metadataFile;

    /** Loads a metadata file. The pin is a snapshot's ID, a branch, a tag, or for a mirror {@code version:N}. */
    public IcebergSource(ObjectStore store, Location address, TableRoot.Newest newest, ReadOptions options) {
        this(store, address, TableRoot.parseEvenTree(newest.file(), store.read(newest.file())), options.at());
        metadataFile = newest.file();
        if (!newest.certain()) {
            warnings.add(
                    "The newest metadata file, " + newest.file().name() + ", was read. Only the table's catalog knows"
                            + " whether it was committed: to be certain, give the file that the catalog names");
        }
    }

    /** From metadata that a catalog gave. */
    public IcebergSource(ObjectStore store, Location address, TableMetadata metadata, @Nullable String at) {
        this.address = address;
        this.metadata = metadata;
        this.files = new WholeFiles(store);
        this.table = new BaseTable(new StaticTableOperations(metadata, files), "table", report -> {});

        SnapshotRef ref = at == null ? null : table.refs().get(at);
        this.snapshot = at == null
                ? table.currentSnapshot()
                : ref == null ? IcebergPins.find(address, metadata, at) : table.snapshot(ref.snapshotId());

        this.schema = snapshot == null || at == null || (ref != null && ref.isBranch())
                ? table.schema()
                : SnapshotUtil.schemaFor(table, snapshot.snapshotId());
        String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        this.faults = new IcebergFaults(address, pin());
        NameMapping names = mapping == null ? null : faults.guard(() -> NameMappingParser.fromJson(mapping));
        this.fields = IcebergTypes.fields(schema.columns(), names);
        this.scan = new IcebergScan(store, new IcebergFields(table, schema, names), faults);
        Location base = TreeMirror.base(metadata.formatVersion(), metadata.properties());
        this.trees = base == null ? null : new MirrorTrees(store, base, metadata, schema);
    }

    /** The file that it was loaded from. Not for metadata that a catalog gave. */
    public Location metadataFile() {
        return Objects.requireNonNull(metadataFile);
    }

    @Override
    public String format() {
        return "iceberg";
    }

    @Override
    public Pin pin() {
        return new Pin("snapshot", snapshot == null ? "none" : Long.toString(snapshot.snapshotId()));
    }

    @Override
    public List<Column> columns() {
        return TableField.columns(fields);
    }

    @Override
    public List<Part> parts(List<Column> wanted) {
        return scan.parts(tasks(), TableField.select(fields, wanted));
    }

    @Override
    public List<Part> candidates(List<Column> wanted, Condition filter) {
        Snapshot read = snapshot;
        MirrorTrees mirror = trees;
        if (mirror != null && read != null) {
            return parts(faults.guard(() -> mirror.plan(read, pruning(filter))), wanted);
        }
        // A scan binds the filter's names to the table's schema, or to the snapshot's if it is told one.
        boolean current = Objects.equals(read, table.currentSnapshot()) && schema.sameSchema(table.schema());
        if (read == null || !(current || Objects.equals(read.schemaId(), schema.schemaId()))) {
            return parts(wanted);
        }
        TableScan scanning = current ? table.newScan() : table.newScan().useSnapshot(read.snapshotId());
        return parts(faults.guard(() -> plan(read, scanning.filter(pruning(filter)))), wanted);
    }

    @Override
    public String position() {
        Map<String, String> columns = TablePosition.identities(fields, IcebergChanges.NAMING);
        return new TablePosition(String.valueOf(metadata.uuid()), pin().value(), "", metadata.lastColumnId(), columns)
                .toJson(format());
    }

    @Override
    public @Nullable Long version() {
        return IcebergChanges.version(snapshot);
    }

    @Override
    public @Nullable Instant time() {
        return IcebergChanges.time(snapshot);
    }

    @Override
    public boolean keepsEveryChange() {
        return true;
    }

    @Override
    public List<Change> changes(String since, List<Column> wanted, boolean each) {
        TablePosition position = TablePosition.parse(address, format(), since);
        if (!position.table().equals(String.valueOf(metadata.uuid()))) {
            throw ChangeErrors.otherTable(address);
        }
        List<TableField> selected = TableField.select(fields, wanted);
        position.requireSameValues(address, selected, IcebergChanges.NAMING, false);
        Long from = position.pin().equals("none") ? null : Long.valueOf(position.pin());
        try {
            return faults.guard(() ->
                    new IcebergChanges(address, table, files, trees, scan, selected).between(from, snapshotId(), each));
        } catch (FirthException e) {
            throw ChangeErrors.explain(address, e);
        }
    }

    /** The parts for files that were planned elsewhere. */
    public List<Part> parts(List<PlannedFile> plan, List<Column> wanted) {
        List<TableField> known = new ArrayList<>(List.of(IcebergScan.ROW));
        known.addAll(fields);
        return scan.parts(plan, TableField.select(known, wanted));
    }

    /**
     * A file's rows, to be written again. {@link #ROW_ID} and {@link #LAST_CHANGE} may be wanted.
     *
     * @param exact the columns whose variants come as {@link VariantBytes#pack} makes them, and so keep their own types
     */
    public Part carried(PlannedFile file, List<Column> wanted, Set<String> exact) {
        List<TableField> known = new ArrayList<>(IcebergTypes.fields(
                List.of(MetadataColumns.ROW_ID, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER), null));
        fields.forEach(field -> known.add(exact.contains(field.name()) ? field.encoded() : field));
        boolean lineage = metadata.formatVersion() >= 3 && wanted.contains(ROW_ID);
        if (lineage && file.entry().format() == FileFormat.AVRO) {
            throw LakeErrors.unwritable(
                    "has format version 3 and the Avro file " + file.entry().location());
        }
        Part stored =
                scan.parts(List.of(file), TableField.select(known, wanted)).get(0);
        return lineage ? new LineagePart(stored, file, wanted) : stored;
    }

    /** Passes each live row of a file with its position: all columns, and from format version 3 on its lineage. */
    public void copy(PlannedFile file, ObjLongConsumer<@Nullable Object[]> consumer) {
        List<Column> wanted = new ArrayList<>(columns());
        if (metadata.formatVersion() >= 3) {
            wanted.addAll(List.of(ROW_ID, LAST_CHANGE));
        }
        carried(file, wanted, fields.stream().map(TableField::name).collect(Collectors.toSet()))
                .read(batch -> {
                    Origin origin = Objects.requireNonNull(batch.origin());
                    for (int row = 0; row < batch.size(); row++) {
                        if (batch.shows(row)) {
                            @Nullable Object[] values = new Object[wanted.size()];
                            for (int i = 0; i < values.length; i++) {
                                values[i] = batch.get(row, i);
                            }
                            consumer.accept(values, origin.line(row) - 1);
                        }
                    }
                    return true;
                });
    }

    /** A filter for a planner, in the names of {@link #schema}. It is true wherever the condition is. */
    public Expression pruning(Condition filter) {
        return IcebergFilters.loosely(filter, schema);
    }

    public Schema schema() {
        return schema;
    }

    public @Nullable Long snapshotId() {
        return snapshot == null ? null : snapshot.snapshotId();
    }

    @Override
    public long storedRows() {
        String total = snapshot == null || snapshot.summary() == null
                ? null
                : snapshot.summary().get("total-records");
        return total != null && total.matches("\\d{1,18}") ? Long.parseLong(total) : -1;
    }

    public @Nullable Long parentSnapshot() {
        return snapshot == null ? null : snapshot.parentId();
    }

    /** The ID of the snapshot that was current at a time. Null if the table's history starts later. */
    public @Nullable Long snapshotAt(long millis) {
        return SnapshotUtil.nullableSnapshotIdAsOfTime(table, millis);
    }

    /** Whether a snapshot holds this version of a mirrored Delta table. */
    public boolean mirrors(long version) {
        return metadata.snapshots().stream()
                .anyMatch(held -> Long.toString(version).equals(IcebergPins.deltaVersion(held)));
    }

    @Override
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    @Override
    public String definition() {
        return TableField.fingerprint(fields);
    }

    @Override
    public String mark() {
        return metadata.uuid() + " " + pin().value();
    }

    @Override
    public boolean isUnchangedSince(String mark) {
        Snapshot later = snapshot;
        while (!mark.equals(mark())) {
            if (later == null || later.parentId() == null || !keepsRows(later)) {
                return false;
            } else if (mark.equals(metadata.uuid() + " " + later.parentId())) {
                break;
            }
            later = table.snapshot(later.parentId());
        }
        return true;
    }

    @Override
    public @Nullable DeltaPoint mirrored() {
        Map<String, String> properties = table.properties();
        String source = properties.get(MirrorKeys.DELTA_LOCATION);
        String version = source != null
                ? IcebergPins.deltaVersion(snapshot)
                : Objects.equals(snapshot, table.currentSnapshot()) ? properties.get(MirrorKeys.UNIFORM_VERSION) : null;
        return version == null || !version.matches("\\d{1,18}")
                ? null
                : DeltaPoint.parse(source == null ? table.location() : source, Long.parseLong(version));
    }

    @Override
    public @Nullable ZoneId mirroredZone() {
        String zone = table.properties().get(MirrorKeys.PARTITION_ZONE);
        return zone == null ? null : faults.guard(() -> ZoneId.of(zone));
    }

    /** A snapshot that only rearranges files says so. Any other has to show that it lists the same manifests. */
    private boolean keepsRows(Snapshot later) {
        Snapshot earlier = table.snapshot(later.parentId());
        return DataOperations.REPLACE.equals(later.operation()) || (earlier != null && listSame(earlier, later));
    }

    private boolean listSame(Snapshot earlier, Snapshot later) {
        MirrorTrees mirror = trees;
        return mirror == null
                ? liveManifests(earlier).equals(liveManifests(later))
                : faults.guard(() -> mirror.between(earlier, later)).isEmpty();
    }

    private Set<String> liveManifests(Snapshot of) {
        Set<String> paths = new HashSet<>();
        manifests(of).forEach(manifest -> {
            if (manifest.hasAddedFiles() || manifest.hasExistingFiles()) {
                paths.add(manifest.path());
            }
        });
        return paths;
    }

    private List<ManifestFile> manifests(Snapshot of) {
        return faults.guard(() -> {
            files.requireWholeList(of);
            return of.allManifests(files);
        });
    }

    private synchronized List<PlannedFile> tasks() {
        if (tasks == null) {
            Snapshot read = snapshot;
            tasks = read == null
                    ? List.of()
                    : faults.guard(() -> plan(read, table.newScan().useSnapshot(read.snapshotId())));
        }
        return tasks;
    }

    private List<PlannedFile> plan(Snapshot read, TableScan scanning) {
        if (trees != null) {
            return trees.plan(read, Expressions.alwaysTrue());
        }
        files.requireWholeList(read);
        return PlannedFile.all(scanning);
    }
}
