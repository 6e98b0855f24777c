package dev.firth.bridge;

import dev.firth.formats.delta.VectorDescriptor;
import dev.firth.formats.iceberg.Partition;
import dev.firth.formats.iceberg.Tracking;
import org.jspecify.annotations.Nullable;

/** What the mirror lists for a path that a commit acts on, and what becomes of it. Small, as there may be millions. */
final class LiveFile {
    /** What the commit does to the path. */
    enum Fate {
        /** Nothing: the actions name another vector. */
        KEPT,
        REMOVED,
        /** More of its rows are deleted. The data entry stays, and the deletes are replaced. */
        MORE_DELETED,
        /** It is added again as it is, perhaps with new statistics. It moves to a new manifest, and is no new file. */
        RESTATED,
        /** Rows come back. Iceberg's deletes only grow, so the file leaves and is added anew. */
        REPLACED
    }

    /**
     * The data entry of a path that is added again.
     *
     * @param copy the mended copy, if there is one
     */
    record Entry(
            Tracking tracking, @Nullable String copy, Partition partition, long rows, long size, long firstRowId) {}

    Fate fate = Fate.KEPT;
    long vectorId = VectorDescriptor.NONE;

    @Nullable
    Entry entry;
}
