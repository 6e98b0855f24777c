package dev.firth.bridge;

import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.DeltaSnapshot;
import dev.firth.formats.delta.LogListing;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.iceberg.Snapshot;
import dev.firth.formats.iceberg.TableMetadataFile;
import dev.firth.formats.iceberg.TreeMirror;
import dev.firth.storage.Location;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out a mirror's next state from the published one, the log and the options. It publishes nothing. */
final class Planner {
    private final Attempt attempt;
    private final SyncOptions options;
    private final @Nullable Published before;
    private final DeltaLog log;
    private final Location root;
    private final LogListing listing;
    private final long target;

    /**
     * A state to publish.
     *
     * @param sameTable whether it continues the published table, and so keeps its UUID
     * @param vacuumed whether VACUUM is known to have run since the published version
     */
    record Plan(MirrorState state, long commits, boolean sameTable, boolean vacuumed) {}

    /** Lists the log, pins the target version, and refuses another table or a step backward. */
    Planner(Attempt attempt, SyncOptions options, @Nullable Published before) {
        this.attempt = attempt;
        this.options = options;
        this.before = before;
        this.log = attempt.log();
        this.root = attempt.files().root();
        if (before != null && !options.rebuild) {
            this.listing = log.listFrom(before.table().version());
            Identity.requireSameLog(log, listing, before, root);
            requireForward(options, before, root);
        } else {
            LogListing latest = log.listLatest();
            this.listing = options.at == null || options.at >= latest.latest() ? latest : log.listFrom(0);
        }
        this.target = options.at == null ? listing.latest() : options.at;
        log.requireWritten(listing, target);
    }

    /** Refuses options that would take a mirror back, in Delta's versions or in Iceberg's. */
    static void requireForward(SyncOptions options, Published mirror, Location root) {
        if (options.at != null && options.at < mirror.table().version()) {
            throw BridgeErrors.behindMirror(root, options.at, mirror.table().version());
        } else if (options.formatVersion != null
                && options.formatVersion < mirror.metadata().formatVersion()) {
            throw BridgeErrors.downgrade(root, mirror.metadata().formatVersion(), options.formatVersion);
        }
    }

    /** The version asked for, or else the mirror's own. Only for a table that is new to it may its types or its tree raise that. */
    static int formatVersion(SyncOptions options, TableState state, @Nullable Published mirror, boolean sameTable) {
        if (options.formatVersion != null) {
            return options.formatVersion;
        }
        int current = mirror == null ? 2 : mirror.metadata().formatVersion();
        return !sameTable && (state.isTree() || DeltaTypes.needVersionThree(state.columns()))
                ? Math.max(current, 3)
                : current;
    }

    /** Whether the published mirror is already what was asked for. Nothing but its metadata file has been read. */
    boolean isUpToDate() {
        return before != null
                && before.table().version() == target
                && !startsOver(before)
                && !before.isRelocated()
                && attempt.settings().toProperties().equals(before.settings().toProperties());
    }

    Plan plan() {
        if (Boolean.TRUE.equals(options.columnUpdates)
                && Objects.requireNonNullElse(
                                options.formatVersion,
                                before == null ? 2 : before.metadata().formatVersion())
                        != TreeMirror.FORMAT_VERSION) {
            throw BridgeErrors.usage(
                    "Only a tree has column updates", "Add --format-version 4, or leave out --column-updates");
        }
        Plan plan = before == null || startsOver(before) ? anew() : onward(before);
        MirrorState state = plan.state;
        log.requireFileCount(listing, target, state.current().count(Summary.DATA_FILES));
        if (target < listing.latest()) {
            Vacuum.requireWhole(attempt, listing, state);
        }
        return plan;
    }

    @Nullable
    String fingerprint() {
        return log.fingerprint(listing, target);
    }

    /** Whether every entry of the manifests would be written otherwise now. */
    private boolean startsOver(Published mirror) {
        TableMetadataFile metadata = mirror.metadata();
        return options.rebuild
                || mirror.hasMoved(log.table(), root)
                || (options.formatVersion != null && options.formatVersion != metadata.formatVersion())
                || (!attempt.settings().zoneOrUtc().equals(mirror.settings().zoneOrUtc()) && dependsOnZone(metadata));
    }

    private static boolean dependsOnZone(TableMetadataFile metadata) {
        return metadata.current().count(Summary.MENDED_FILES) > 0
                || metadata.specs().stream()
                        .flatMap(spec -> spec.fields().stream())
                        .anyMatch(field -> LeafConversions.hasZone(field.type()));
    }

    private Plan anew() {
        DeltaSnapshot delta = log.snapshot(listing, target);
        TableState state = delta.state();
        state.requireReadable();
        if (before != null && !options.rebuild) {
            attempt.notes()
                    .warn(
                            before.hasMoved(log.table(), root) || before.isRelocated()
                                    ? "The table or its mirror has moved, so the mirror was made anew and its history starts here"
                                    : "The new settings change how every file is listed, so the mirror's history starts here");
        }
        Published same =
                before != null && (!options.rebuild || before.table().tableId().equals(state.tableId()))
                        ? before
                        : null;
        int formatVersion = formatVersion(options, state, before, same != null);
        FieldNames names = same == null || options.rebuild ? new FieldNames() : same.names();
        Layout layout = Evolution.fresh(state, formatVersion, names).layout();
        if (layout.isTree()) {
            attempt.notes()
                    .warn("Format version 4 is experimental. It follows a draft, and only Firth reads such a mirror");
        }
        attempt.index().startOver();
        attempt.outside().startOver();
        MirrorState next = new Steps(attempt, listing)
                .start(
                        delta,
                        layout,
                        same == null ? null : same.metadata().current(),
                        same == null ? 0 : same.metadata().nextRowId(),
                        false);
        return new Plan(next, 1, same != null, false);
    }

    private Plan onward(Published mirror) {
        MirrorState state = mirror.load(attempt.files());
        if (mirror.isRelocated() && !Relocation.adopt(attempt, state)) {
            return anew();
        }
        CatchUp catchUp = new CatchUp(attempt, listing, target);
        long commits = target - state.version();
        if (commits > 0) {
            state = catchUp.from(state);
        }
        if (attempt.settings().isStricterThan(mirror.settings())) {
            state = recheck(state, mirror.metadata().current());
        }
        return new Plan(state, commits, true, catchUp.sawVacuum());
    }

    /** Holds the files already listed to stricter settings, and starts over only if some of them now fail. */
    private MirrorState recheck(MirrorState state, Snapshot lastSeen) {
        DeltaSnapshot delta = log.snapshot(listing, target);
        Survey survey = Survey.of(attempt, listing, delta, state.layout());
        if (FileList.findShared(attempt, state, survey.faultyFiles()) == null
                && survey.snapshot().count(Summary.ROWS) == state.current().count(Summary.ROWS)) {
            if (state.snapshots().stream().skip(1).anyMatch(each -> each.count(Summary.DELETED_FILES) > 0)) {
                attempt.notes()
                        .warn(
                                "The stricter checks covered the files of version " + target + ", and not those that"
                                        + " only older snapshots list. If time travel must pass them too, --rebuild drops those snapshots");
            }
            boolean inDoubt = state.inDoubt() || survey.inDoubt();
            return new MirrorState(state.layout(), state.snapshots(), state.files(), state.nextRowId(), inDoubt);
        }
        Layout layout = Evolution.fresh(
                        delta.state(),
                        state.layout().formatVersion(),
                        state.layout().names())
                .layout();
        attempt.index().startOver();
        MirrorState next = new Steps(attempt, listing).start(delta, layout, lastSeen, state.nextRowId(), true);
        attempt.notes()
                .warn("Files that the mirror already listed fail the stricter checks, so its history starts here");
        return next;
    }
}
