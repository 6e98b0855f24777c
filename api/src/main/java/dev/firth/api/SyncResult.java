package dev.firth.api;

import dev.firth.bridge.SyncReport;
import java.util.List;

/** The mirror, or the Delta log, after a sync. */
public final class SyncResult {
    private final SyncReport report;

    SyncResult(SyncReport report) {
        this.report = report;
    }

    /** Returns the URI of the mirror's metadata file, or of a Delta log's root. */
    public String metadataLocation() {
        return report.metadataLocation().toString();
    }

    /** Returns the Delta version that it holds. */
    public long deltaVersion() {
        return report.deltaVersion();
    }

    /** Returns Iceberg's format version. */
    public int formatVersion() {
        return report.formatVersion();
    }

    /** Returns whether this run published, or found nothing to do. */
    public boolean published() {
        return report.published();
    }

    /** Returns how many Delta versions this run moved it forward; 1 where a mirror was made, or made anew. */
    public long commits() {
        return report.commits();
    }

    /** Returns the number of data files that it lists now. */
    public long dataFiles() {
        return report.dataFiles();
    }

    /** Returns the number of its delete files or deletion vectors. */
    public long deleteFiles() {
        return report.deleteFiles();
    }

    /** Returns how many of the data files are Firth's own copies. */
    public long mendedFiles() {
        return report.mendedFiles();
    }

    /** Returns what the user should know, though the run went on. */
    public List<String> warnings() {
        return List.copyOf(report.warnings());
    }

    @Override
    public String toString() {
        return "Delta version " + deltaVersion() + " at " + metadataLocation();
    }
}
