package dev.firth.bridge;

import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.DeltaSnapshot;
import dev.firth.formats.delta.LogListing;
import dev.firth.formats.iceberg.Snapshot;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.List;

/**
 * A dry run over all files of one version: every check that a first sync would make, with nothing written.
 *
 * @param snapshot what the sync would publish, in which each file that fails a check counts as mended
 * @param faults one finding for each check and column that binds
 * @param inDoubt whether the footers showed that a sample is not enough
 */
record Survey(Snapshot snapshot, List<Finding> faults, List<String> warnings, boolean inDoubt) {
    /** What the footers teach is added to the layout's names. */
    static Survey of(
            ObjectStore source,
            DeltaLog log,
            LogListing listing,
            DeltaSnapshot delta,
            Layout layout,
            Settings settings,
            Location root,
            Workers workers) {
        MirrorFiles files = new MirrorFiles(new DiscardingStore(), root, 0);
        Notes notes = new Notes();
        FileIndex index = new FileIndex(files, workers, List.of(), 0);
        Attempt attempt = new Attempt(source, log, settings, files, index, workers, notes, true);
        MirrorState state = new Steps(attempt, listing).start(delta, layout, null, 0, false);
        return new Survey(state.current(), notes.faults(), notes.warnings(), state.inDoubt());
    }
}
