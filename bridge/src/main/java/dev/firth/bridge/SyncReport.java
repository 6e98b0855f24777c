package dev.firth.bridge;

import dev.firth.storage.Location;
import java.util.List;

/**
 * The mirror after a sync.
 *
 * @param published whether this run published, or found nothing to do
 * @param commits how many Delta versions this run moved the mirror forward; 1 where it was made or made anew
 * @param dataFiles in the current snapshot, as are the other counts of files
 * @param mendedFiles those of the data files that are Firth's own copies
 */
public record SyncReport(
        Location metadataLocation,
        long deltaVersion,
        int formatVersion,
        boolean published,
        long commits,
        long dataFiles,
        long deleteFiles,
        long mendedFiles,
        List<String> warnings) {
    public SyncReport {
        warnings = List.copyOf(warnings);
    }
}
