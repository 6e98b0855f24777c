package dev.firth.bridge;

import dev.firth.formats.delta.DeltaSnapshot;
import dev.firth.storage.FirthException;

/**
 * Takes up a tree that was moved with its table. Its paths are relative and still hold, but the keys of its files are
 * hashes of absolute ones.
 */
final class Relocation {
    private Relocation() {}

    /**
     * Indexes the tree where it is now. Returns false, with nothing done, unless it lists exactly what the log does
     * there: a mended copy is named for its source's old place, and a log may have absolute paths.
     */
    static boolean adopt(Attempt attempt, MirrorState state) {
        if (!(state.files() instanceof TreeList list) || state.current().count(Summary.MENDED_FILES) > 0) {
            return false;
        }
        try {
            DeltaSnapshot delta = attempt.log().snapshot(attempt.log().listFrom(0), state.version());
            if (!new Difference(list.edit(new Draft(attempt, state.layout(), 0)), delta)
                    .actions()
                    .isEmpty()) {
                return false;
            }
        } catch (FirthException e) {
            if (!e.code().isRefusal()) {
                throw e;
            }
            // The log no longer has that version.
            return false;
        }
        attempt.index().startOver();
        TreeList.index(attempt, list.tree(), list.tree().liveLeaves());
        return true;
    }
}
