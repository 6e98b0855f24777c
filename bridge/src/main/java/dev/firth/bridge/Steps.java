package dev.firth.bridge;

import dev.firth.bridge.Evolution.Effort;
import dev.firth.formats.delta.CommitInfo;
import dev.firth.formats.delta.CommitRange;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.DeltaSnapshot;
import dev.firth.formats.delta.FileChanges;
import dev.firth.formats.delta.LogListing;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.iceberg.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The ways to write one snapshot. Each returns a new state and leaves the old one as it was, also when it throws. */
final class Steps {
    private static final String OVERWRITE = "overwrite";

    private final Attempt attempt;
    private final DeltaLog log;
    private final LogListing listing;

    Steps(Attempt attempt, LogListing listing) {
        this.attempt = attempt;
        this.log = attempt.log();
        this.listing = listing;
    }

    /**
     * A snapshot of all files, with no history before it.
     *
     * @param parent the snapshot that it follows, which is not kept
     */
    MirrorState start(DeltaSnapshot delta, Layout layout, @Nullable Snapshot parent, long nextRowId, boolean inDoubt) {
        return sampled(layout, delta.filesAtMost(), inDoubt, sampling -> {
            Draft draft = new Draft(attempt, layout, layout.hasLineage() ? 0 : nextRowId, client(layout, List.of()));
            FileList files = listAll(draft, FileList.empty(attempt, layout), sampling, delta);
            boolean appends = parent == null && draft.summary.operation().equals("append");
            return draft.complete(
                    List.of(),
                    parent != null && parent.sequence() < draft.sequence ? parent : null,
                    files,
                    stamp(appends ? "append" : OVERWRITE, layout.state(), log.leadingInfo(listing, draft.sequence)),
                    sampling.inDoubt());
        });
    }

    /**
     * One snapshot for the commits that follow the state.
     *
     * @param collapsed whether it stands in for versions that could not have one of their own
     */
    MirrorState follow(MirrorState before, CommitRange commits, boolean collapsed) {
        TableState state = before.layout().state().after(commits);
        Evolution evolution = Evolution.from(before.layout(), state);
        if (evolution.effort() != Effort.KEEP) {
            DeltaSnapshot delta = log.snapshot(listing, state.version());
            if (mustRelist(before, evolution, delta)) {
                return relist(before, evolution, delta);
            }
        }
        String operation = collapsed ? OVERWRITE : commits.rearranges() && !commits.changesData() ? "replace" : null;
        ClientSnapshot client = client(evolution.layout(), before.snapshots());
        if (client != null && !collapsed && state.version() == before.version() + 1) {
            operation = client.operation();
        }
        return change(before, evolution.layout(), commits, operation, commits.info());
    }

    /** One overwrite that leads to a later version without reading the commits between. */
    MirrorState jump(MirrorState before, long version) {
        DeltaSnapshot delta = log.snapshot(listing, version);
        Evolution evolution = Evolution.from(before.layout(), delta.state());
        if (mustRelist(before, evolution, delta)) {
            return relist(before, evolution, delta);
        }
        Difference difference = new Difference(before.files().edit(new Draft(attempt, before.layout(), 0)), delta);
        return change(before, evolution.layout(), difference, OVERWRITE, log.leadingInfo(listing, version));
    }

    private MirrorState change(
            MirrorState before, Layout layout, FileChanges changes, @Nullable String operation, CommitInfo info) {
        return sampled(layout, changes.addsAtMost(), before.inDoubt(), sampling -> {
            Draft draft = next(before, layout);
            FileList files = edit(draft, before.files(), editor -> {
                Fates fates = new Fates(draft, editor, changes);
                ManifestPipeline.write(draft, editor, sampling, fates.live, changes::forEachAdd);
                return editor.change(fates::of);
            });
            return draft.complete(
                    before.snapshots(),
                    before.current(),
                    files,
                    stamp(operation == null ? draft.summary.operation() : operation, layout.state(), info),
                    sampling.inDoubt());
        });
    }

    private boolean mustRelist(MirrorState before, Evolution evolution, DeltaSnapshot delta) {
        return switch (evolution.effort()) {
            case KEEP -> false;
            case CHECK_STRUCTS ->
                Survey.of(attempt, listing, delta, evolution.layout()).faults().stream()
                        .anyMatch(fault -> fault.check() == Check.NO_KNOWN_FIELDS);
            case CHECK_COLUMNS ->
                before.current().count(Summary.MENDED_FILES) > 0
                        || !Survey.of(attempt, listing, delta, evolution.layout())
                                .faults()
                                .isEmpty();
            case RELIST, RESTART -> true;
        };
    }

    private MirrorState relist(MirrorState before, Evolution evolution, DeltaSnapshot delta) {
        Layout layout = evolution.layout();
        if (evolution.effort() == Effort.RESTART) {
            MirrorState after = start(delta, layout, before.current(), before.nextRowId(), false);
            attempt.notes()
                    .warn(
                            "Version " + after.version() + " changed the schema or partitioning in a way that"
                                    + " Iceberg's older snapshots cannot follow, so time travel in the mirror now starts there");
            return after;
        }
        return sampled(layout, delta.filesAtMost(), before.inDoubt(), sampling -> {
            Draft draft = next(before, layout);
            FileList files = listAll(draft, before.files(), sampling, delta);
            return draft.complete(
                    before.snapshots(),
                    before.current(),
                    files,
                    stamp(OVERWRITE, layout.state(), log.leadingInfo(listing, draft.sequence)),
                    sampling.inDoubt());
        });
    }

    private static FileList listAll(Draft draft, FileList before, Sampling sampling, DeltaSnapshot delta) {
        return edit(draft, before, editor -> {
            ManifestPipeline.write(draft, editor, sampling, Map.of(), delta::forEachFile);
            return editor.replaceAll();
        });
    }

    private static FileList edit(Draft draft, FileList before, Function<FileList.Editor, FileList> work) {
        FileList.Editor editor = before.edit(draft);
        try {
            return work.apply(editor);
        } catch (RuntimeException | OutOfMemoryError e) {
            editor.abandon();
            throw e;
        }
    }

    private MirrorState sampled(Layout layout, long files, boolean inDoubt, Function<Sampling, MirrorState> step) {
        MirrorState state;
        try {
            state = step.apply(new Sampling(layout, attempt.settings(), files, inDoubt));
        } catch (Sampling.ReadAll again) {
            state = step.apply(new Sampling(layout, attempt.settings(), files, true));
        }
        attempt.index().retain(state.files().tags());
        return state;
    }

    private Draft next(MirrorState before, Layout layout) {
        return new Draft(attempt, layout, before.nextRowId(), client(layout, before.snapshots()));
    }

    /** The Iceberg snapshot that a tree table's version was made from, unless an earlier one has its ID. */
    private @Nullable ClientSnapshot client(Layout layout, List<Snapshot> history) {
        TableState state = layout.state();
        ClientSnapshot client =
                state.isTree() ? ClientSnapshot.in(log.leadingInfo(listing, state.version()), state) : null;
        return client == null || history.stream().anyMatch(earlier -> earlier.id() == client.id()) ? null : client;
    }

    private Draft.Stamp stamp(String operation, TableState state, CommitInfo info) {
        return new Draft.Stamp(operation, info.operation(), log.time(listing, state, info), state.isTimedBy(info));
    }
}
