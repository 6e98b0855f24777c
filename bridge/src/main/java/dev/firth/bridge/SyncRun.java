package dev.firth.bridge;

import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.iceberg.MetadataFolder;
import dev.firth.formats.iceberg.Snapshot;
import dev.firth.formats.iceberg.TableMetadataFile;
import dev.firth.formats.iceberg.TableMetadataFile.PreviousFile;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** One attempt to sync: load the newest metadata, plan, and publish the next version with a conditional put. */
final class SyncRun {
    private static final int LOGGED_VERSIONS = 10;
    private static final int SWEEPS_PER_GRACE = 4;

    private final Clock clock;
    private final SyncOptions options;
    private final MetadataFolder folder;
    private final MetadataFolder.Head head;
    private final @Nullable Published before;
    private final Attempt attempt;

    private SyncRun(
            ObjectStore given,
            Places asked,
            Clock clock,
            SyncOptions options,
            Workers workers,
            MetadataFolder.Head head) {
        this.clock = clock;
        this.options = options;
        this.head = head;
        this.before = head.version() == 0 ? null : Published.load(given, asked.root(), head.version(), options.rebuild);
        if (options.forEngines && before != null && before.base() != null) {
            throw new TreeFound(before);
        }
        Places places = before == null ? asked : asked.spelledAs(before);
        ObjectStore store = given.neverMaking(places.table());
        this.folder = new MetadataFolder(store, places.root());
        MirrorFiles files = new MirrorFiles(store, places.root(), head.version() + 1);
        this.attempt = new Attempt(
                store,
                new DeltaLog(store, places.table()),
                (before == null ? Settings.DEFAULTS : before.settings()).with(options),
                files,
                new FileIndex(
                        files,
                        workers,
                        before == null ? List.of() : before.indexRuns(),
                        before == null ? 0 : before.nextTag()),
                workers,
                new Notes(),
                new OutsideFolders(before == null ? List.of() : before.outsideFolders()),
                false);
    }

    /** Returns null if another sync published first, so that this one must start again. */
    static @Nullable SyncReport attempt(
            ObjectStore store, Places places, Clock clock, SyncOptions options, Workers workers) {
        MetadataFolder folder = new MetadataFolder(store, places.root());
        MetadataFolder.Head head = folder.head();
        try {
            return new SyncRun(store, places, clock, options, workers, head).run();
        } catch (FirthException e) {
            // A put may have landed after all, or a rival's sweep deleted what this attempt was reading or writing.
            boolean mayBeSettled = e.code() == ErrorCode.PUBLISH_UNKNOWN
                    || e.code() == ErrorCode.MIRROR_DAMAGED
                    || (places.root().isLocal() && e.code().retryable());
            if (mayBeSettled && folder.head().version() != head.version()) {
                return null;
            }
            throw e;
        }
    }

    private @Nullable SyncReport run() {
        Planner planner = new Planner(attempt, options, before);
        if (before != null && planner.isUpToDate() && !hasExpiredSnapshots(before)) {
            return idle(before);
        }
        long version = head.version() + 1;
        Planner.Plan plan;
        TableMetadataFile metadata;
        boolean sweeps;
        byte[] json;
        try {
            plan = planner.plan();
            long now = clock.millis();
            sweeps = before != null && now - before.sweptMillis() >= grace() / SWEEPS_PER_GRACE;
            metadata =
                    describe(plan, planner.fingerprint(), before == null || sweeps ? now : before.sweptMillis(), now);
            json = metadata.toJson();
            if (before == null) {
                requireOwnFolder();
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            attempt.files().abandon(attempt.workers());
            throw e;
        }
        MetadataFolder.Outcome outcome = folder.publish(version, json);
        if (outcome == MetadataFolder.Outcome.LOST) {
            attempt.files().abandon(attempt.workers());
        }
        if (outcome != MetadataFolder.Outcome.PUBLISHED) {
            return null;
        }
        if (sweeps) {
            sweep();
        }
        if (before == null && head.version() > 0) {
            attempt.notes().warn("The damaged mirror's settings could not be read. It now has those of this run");
        }
        SchemaAdvice.of(plan.state().layout()).forEach(attempt.notes()::warn);
        return report(version, metadata, true, plan.commits());
    }

    private void requireOwnFolder() {
        if (head.version() == 0 && folder.holdsCatalogTable()) {
            throw BridgeErrors.notAMirror(attempt.files().root());
        }
        folder.requireConditionalPut(attempt.files().newProbe());
    }

    /** A mirror that no commit has touched for a grace period looks after itself. */
    private boolean isQuiet(Published mirror) {
        return clock.millis() - mirror.metadata().updatedMillis() >= grace();
    }

    private boolean hasExpiredSnapshots(Published mirror) {
        List<Snapshot> snapshots = mirror.metadata().snapshots();
        return isQuiet(mirror)
                && Expiry.kept(attempt, snapshots, mirror.table(), Long.MAX_VALUE, false, clock.millis())
                                .size()
                        < snapshots.size();
    }

    private SyncReport idle(Published mirror) {
        if (!head.hinted()) {
            try {
                folder.writeHint(head.version());
            } catch (FirthException e) {
                attempt.notes().warn("The version hint is stale and could not be written: " + e.getMessage());
            }
        }
        if (isQuiet(mirror) && folder.exists(head.version() - 1)) {
            sweep();
        }
        return report(head.version(), mirror.metadata(), false, 0);
    }

    private void sweep() {
        try {
            Sweep.run(attempt.files(), attempt.workers(), clock.millis() - grace());
            if (before != null && before.table().isTree()) {
                Sweep.staged(attempt.files(), attempt.workers(), before.table(), clock.millis());
            }
        } catch (FirthException e) {
            attempt.notes().warn("The mirror's old files were left for a later run: " + e.getMessage());
        }
    }

    private TableMetadataFile describe(Planner.Plan plan, @Nullable String fingerprint, long sweptMillis, long now) {
        MirrorState planned = plan.state();
        Layout layout = planned.layout();
        long lastSeen = before == null ? -1 : before.table().version();
        List<Snapshot> snapshots =
                Expiry.kept(attempt, planned.snapshots(), layout.state(), lastSeen, plan.vacuumed(), now);
        List<Schema> schemas = new ArrayList<>(layout.schemas());
        schemas.removeIf(schema -> schema.schemaId() < snapshots.get(0).schemaId());

        TableMetadataFile previous = before != null && plan.sameTable() ? before.metadata() : null;
        List<PreviousFile> log = new ArrayList<>();
        long updated = Math.max(now, planned.current().timeMillis());
        if (previous != null) {
            log.addAll(previous.previousFiles());
            log.add(new PreviousFile(
                    previous.updatedMillis(), folder.file(head.version()).toString()));
            log.removeIf(file -> file.timeMillis() < now - grace());
            updated = Math.max(updated, previous.updatedMillis());
        }
        return new TableMetadataFile(
                layout.formatVersion(),
                previous == null ? newUuid(options, before) : previous.uuid(),
                attempt.files().root(),
                updated,
                lastColumnId(layout),
                schemas,
                layout.specs(),
                layout.spec().specId(),
                Published.properties(attempt, planned, schemas, fingerprint, sweptMillis),
                snapshots,
                log.subList(Math.max(0, log.size() - LOGGED_VERSIONS), log.size()),
                planned.nextRowId());
    }

    /** A view's writers number new columns from it, and a mirror that was made anew knows no dropped one. */
    private static int lastColumnId(Layout layout) {
        long given = layout.state().isTree() ? layout.state().maxColumnId() : 0;
        return (int) Math.max(layout.names().highestId(), Math.min(given, FieldNames.LAST_ORDINARY_ID));
    }

    private SyncReport report(long version, TableMetadataFile metadata, boolean published, long commits) {
        Snapshot current = metadata.current();
        return new SyncReport(
                folder.file(version),
                current.sequence(),
                metadata.formatVersion(),
                published,
                commits,
                current.count(Summary.DATA_FILES),
                current.count(Summary.DELETE_FILES),
                current.count(Summary.MENDED_FILES),
                attempt.notes().warnings());
    }

    private long grace() {
        return attempt.settings().grace().toMillis();
    }

    /** A view starts as the same table as its tree. One that is rebuilt for another Delta table may be ahead of that. */
    private static String newUuid(SyncOptions options, @Nullable Published before) {
        String tree = options.treeUuid;
        return tree != null && (before == null || !tree.equals(before.metadata().uuid())) ? tree : newUuid();
    }

    /** Version 4. It names a table and guards nothing, so it is not worth the start of a secure generator. */
    private static String newUuid() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return new UUID((random.nextLong() & ~0xF000L) | 0x4000L, (random.nextLong() >>> 2) | Long.MIN_VALUE)
                .toString();
    }
}
