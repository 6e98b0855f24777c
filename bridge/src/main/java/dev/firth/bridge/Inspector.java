package dev.firth.bridge;

import dev.firth.bridge.Inspection.Blocker;
import dev.firth.bridge.Inspection.MirrorStatus;
import dev.firth.formats.delta.DeltaField;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.DeltaSnapshot;
import dev.firth.formats.delta.LogListing;
import dev.firth.formats.delta.Protocol;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.iceberg.MetadataFolder;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes a Delta table, and finds what would stop its sync by a dry run. */
final class Inspector {
    static final String MOVED =
            "The table or its mirror has moved, and the mirror still names the old place. The next sync makes it anew";

    private final ObjectStore store;
    private final Places places;
    private final SyncOptions options;
    private final Workers workers;
    private final DeltaLog log;
    private final List<Blocker> blockers = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private @Nullable Published published;
    private @Nullable MirrorStatus status;
    private Inspection.@Nullable Size size;

    Inspector(ObjectStore store, Places places, SyncOptions options, Workers workers) {
        this.store = store;
        this.places = places;
        this.options = options;
        this.workers = workers;
        this.log = new DeltaLog(store, places.table());
    }

    static MirrorStatus status(Location file, Published mirror, @Nullable Long lag) {
        return new MirrorStatus(
                file,
                mirror.table().table(),
                mirror.metadata().formatVersion(),
                mirror.table().version(),
                lag,
                mirror.metadata().snapshots().size(),
                mirror.metadata().current().count(Summary.MENDED_FILES));
    }

    Inspection inspect() {
        LogListing listing;
        try {
            listing = log.listLatest();
        } catch (FirthException e) {
            Inspection iceberg =
                    e.code() == ErrorCode.NOT_A_DELTA_TABLE ? IcebergInspector.inspect(store, places.table()) : null;
            if (iceberg == null) {
                throw e;
            }
            return iceberg;
        }
        DeltaSnapshot delta = log.snapshot(listing, options.at == null ? listing.latest() : options.at);
        TableState state = delta.state();
        List<Inspection.Field> columns = new ArrayList<>();
        noteRefusal(places::requireSafe);
        noteRefusal(() -> findMirror(listing.latest()));
        noteRefusal(() -> {
            for (DeltaField field : state.columns()) {
                columns.add(new Inspection.Field(field.name(), field.describeType()));
            }
            survey(listing, delta);
        });
        Protocol protocol = state.protocol();
        return new Inspection(
                "delta",
                places.table(),
                state.tableId(),
                state.version(),
                "reader " + protocol.readerVersion() + ", writer " + protocol.writerVersion(),
                List.copyOf(protocol.features()),
                columns,
                state.partitionColumns(),
                size,
                status,
                blockers,
                warnings);
    }

    private void findMirror(long latest) {
        MetadataFolder folder = new MetadataFolder(store, places.root());
        long version = folder.head().version();
        Published mirror = version == 0 ? null : Published.load(store, places.root(), version, false);
        if (mirror != null) {
            long mirrored = mirror.table().version();
            status = status(folder.file(version), mirror, null);
            Identity.requireSameLog(log, log.listFrom(mirrored), mirror, places.root());
            Places now = places.spelledAs(mirror);
            if (mirror.hasMoved(now.table(), now.root())) {
                warnings.add(MOVED);
            } else {
                status = status(folder.file(version), mirror, Math.max(0, latest - mirrored));
            }
            published = mirror;
            Planner.requireForward(options, mirror, places.root());
        }
    }

    private void survey(LogListing listing, DeltaSnapshot delta) {
        TableState state = delta.state();
        Settings settings = (published == null ? Settings.DEFAULTS : published.settings())
                .with(
                        // Only reading every footer tells whether VACUUM has left an older version whole.
                        state.version() < listing.latest() ? options.checkFooters(true) : options);
        int formatVersion = Planner.formatVersion(options, state, published, published != null);
        Layout layout = Evolution.fresh(state, formatVersion, published == null ? new FieldNames() : published.names())
                .layout();
        Survey survey = Survey.of(store, log, listing, delta, layout, settings, places.root(), workers);
        long deleted = survey.snapshot().count(Summary.DELETED_ROWS);
        size = new Inspection.Size(
                survey.snapshot().count(Summary.DATA_FILES),
                survey.snapshot().count(Summary.ROWS) - deleted,
                survey.snapshot().count(Summary.SIZE),
                deleted,
                survey.snapshot().count(Summary.MENDED_FILES));
        for (Finding fault : survey.faults()) {
            if (settings.mend() && fault.check().remedy() == Check.Remedy.MEND) {
                warnings.add(fault.describe() + ". A sync mends such files");
            } else {
                block(BridgeErrors.refused(state, fault));
            }
        }
        warnings.addAll(survey.warnings());
        warnings.addAll(SchemaAdvice.of(layout));
        log.requireFileCount(listing, state.version(), size.files());
    }

    private void noteRefusal(Runnable check) {
        try {
            check.run();
        } catch (FirthException e) {
            if (!e.code().isRefusal()) {
                throw e;
            }
            block(e);
        }
    }

    private void block(FirthException refusal) {
        blockers.add(new Blocker(refusal.code(), refusal.getMessage(), refusal.hint()));
    }
}
