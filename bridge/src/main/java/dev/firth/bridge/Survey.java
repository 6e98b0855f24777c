package dev.firth.bridge;

import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.DeltaSnapshot;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.delta.LogListing;
import dev.firth.formats.iceberg.Snapshot;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.util.List;
import java.util.Set;

/**
 * A dry run over all files of one version: every check that a first sync would make, with nothing written.
 *
 * @param snapshot what the sync would publish, in which each file that fails a check counts as mended
 * @param faults one finding for each check and column that binds
 * @param inDoubt whether the footers showed that a sample is not enough
 */
record Survey(
        Snapshot snapshot, List<Finding> faults, Set<FileKey> faultyFiles, List<String> warnings, boolean inDoubt) {
    /** A survey in the middle of a real attempt, which is given its warnings. */
    static Survey of(Attempt real, LogListing listing, DeltaSnapshot delta, Layout layout) {
        Survey survey = of(
                real.source(),
                real.log(),
                listing,
                delta,
                layout,
                real.settings(),
                real.files().root(),
                real.workers());
        survey.warnings.forEach(real.notes()::warn);
        return survey;
    }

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
        MirrorFiles files = new MirrorFiles(Storage.dryRun(source), root, 0);
        Notes notes = new Notes();
        FileIndex index = new FileIndex(files, workers, List.of(), 0);
        Attempt attempt =
                new Attempt(source, log, settings, files, index, workers, notes, new OutsideFolders(List.of()), true);
        MirrorState state = new Steps(attempt, listing).start(delta, layout, null, 0, false);
        return new Survey(state.current(), notes.faults(), notes.faultyFiles(), notes.warnings(), state.inDoubt());
    }
}
