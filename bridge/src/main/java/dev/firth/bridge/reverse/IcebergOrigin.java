package dev.firth.bridge.reverse;

import dev.firth.formats.delta.FileKey;
import dev.firth.formats.iceberg.IcebergErrors;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** An Iceberg table's history as steps: one for each snapshot, or one for a change of the schema alone. */
final class IcebergOrigin implements Origin {
    private final Context context;
    private final Location file;
    private final boolean fixed;
    private final boolean pinned;
    private final TableMetadata table;
    private final @Nullable Snapshot target;
    private final Schema schema;

    IcebergOrigin(Context context, Location address, @Nullable String at) {
        this.context = context;
        this.fixed = TableRoot.isMetadataName(address.name());
        TableRoot.Newest newest =
                fixed ? new TableRoot.Newest(address, true) : TableRoot.newest(context.store(), address);
        if (newest == null || (fixed && context.store().stat(address) == null)) {
            throw ReverseErrors.notIceberg(address);
        } else if (!newest.certain()) {
            context.warnings()
                    .add("The newest metadata file, " + newest.file().name() + ", was read. Only the table's catalog"
                            + " knows whether it was committed: to be certain, give the file that the catalog names");
        }
        this.file = newest.file();
        byte[] json = context.store().read(file);
        this.table = TableRoot.parse(file, json);
        String source = table.properties().get(MirrorKeys.DELTA_LOCATION);
        if (source != null) {
            throw ReverseErrors.isMirror(address, source);
        } else if (table.formatVersion() > 3) {
            throw ReverseErrors.file(
                    file, "has format version " + table.formatVersion(), "Give a table of version 1 to 3");
        }
        Roots.requireApart(Location.parse(table.location()), context.root());
        SnapshotRef ref = at == null ? null : table.ref(at);
        this.pinned = at != null && (ref == null || ref.isTag());
        this.target = at == null ? table.currentSnapshot() : ref == null ? find(at) : table.snapshot(ref.snapshotId());
        this.schema = pinned && target != null ? schemaOf(target) : table.schema();
        for (int id : new TreeSet<>(schema.idToName().keySet())) {
            if (schema.findType(id).typeId() == Type.TypeID.UUID) {
                context.warnings()
                        .add("Delta has no uuid type, so its readers get the column " + schema.findColumnName(id)
                                + " as 16 bytes");
            }
        }
    }

    @Override
    public String id() {
        return Objects.requireNonNullElse(table.uuid(), table.location());
    }

    @Override
    public int formatVersion() {
        return table.formatVersion();
    }

    @Override
    public List<Step> stepsAfter(@Nullable Point synced) {
        Point end = point(target, schema);
        if (synced == null) {
            return List.of(step(target, schema, target == null ? end.updated() : end.time()));
        } else if (Objects.equals(synced.pin(), end.pin())
                && (pinned || synced.mark().equals(end.mark()))) {
            return List.of();
        } else if (end.sequence() < synced.sequence()
                || (fixed && end.sequence() == synced.sequence() && end.updated() < synced.updated())) {
            throw ReverseErrors.ahead(context.root(), file.toString());
        }
        Set<Long> passed = new HashSet<>();
        Snapshot old = synced.pin() == null ? null : table.snapshot(synced.pin());
        ancestors(old).forEach(snapshot -> passed.add(snapshot.snapshotId()));
        if (pinned && (passed.contains(end.pin()) || (old == null && end.time() < synced.time()))) {
            throw ReverseErrors.ahead(context.root(), "the snapshot " + end.pin());
        }
        List<Step> steps = new ArrayList<>();
        Long parent = end.pin();
        for (Snapshot snapshot : ancestors(target)) {
            if (passed.contains(snapshot.snapshotId()) || (old == null && snapshot.timestampMillis() < synced.time())) {
                break;
            }
            steps.add(step(snapshot, steps.isEmpty() ? schema : schemaOf(snapshot), snapshot.timestampMillis()));
            parent = snapshot.parentId();
        }
        if (synced.pin() != null && old == null) {
            context.warnings()
                    .add("The snapshot " + synced.pin() + " of the last sync is gone, so all files were compared");
        } else if (synced.pin() != null && !synced.pin().equals(parent)) {
            context.warnings()
                    .add("The table was rolled back or replaced, or has lost snapshots, since the snapshot "
                            + synced.pin() + ". One commit has the difference");
        }
        Collections.reverse(steps);
        return steps.isEmpty() ? List.of(step(target, schema, end.updated())) : steps;
    }

    private Step step(@Nullable Snapshot snapshot, Schema columns, long time) {
        return new Step(point(snapshot, columns), time, draft -> {
            try {
                return new IcebergStep(context, table, snapshot, columns, draft).write();
            } catch (RuntimeException e) {
                throw IcebergErrors.missing(e) != null
                        ? ReverseErrors.gone(context.table(), e)
                        : IcebergErrors.unreadable(file, e);
            }
        });
    }

    private Point point(@Nullable Snapshot snapshot, Schema columns) {
        String definition = SchemaParser.toJson(columns) + table.property(TableProperties.DEFAULT_NAME_MAPPING, "");
        return new Point(
                id(),
                snapshot == null ? null : snapshot.snapshotId(),
                FileKey.of(definition).toString(),
                snapshot == null ? 0 : snapshot.timestampMillis(),
                table.lastSequenceNumber(),
                table.lastUpdatedMillis());
    }

    private Iterable<Snapshot> ancestors(@Nullable Snapshot last) {
        return last == null ? List.of() : SnapshotUtil.ancestorsOf(last.snapshotId(), table::snapshot);
    }

    private Schema schemaOf(Snapshot snapshot) {
        Schema own = snapshot.schemaId() == null ? null : table.schemasById().get(snapshot.schemaId());
        return own == null ? table.schema() : own;
    }

    private Snapshot find(String pin) {
        return table.snapshots().stream()
                .filter(snapshot -> pin.equals(Long.toString(snapshot.snapshotId())))
                .findFirst()
                .orElseThrow(() ->
                        ReverseErrors.noPin(context.table(), "snapshot " + pin, "a snapshot's ID, a branch or a tag"));
    }
}
