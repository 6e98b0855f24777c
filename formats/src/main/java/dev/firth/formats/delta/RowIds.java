package dev.firth.formats.delta;

import dev.firth.formats.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives out the row IDs of one attempt to commit. */
final class RowIds {
    private final long before;
    private final long version;
    private long highest;

    RowIds(long highest, long version) {
        this.before = highest;
        this.highest = highest;
        this.version = version;
    }

    /** The file with IDs, unless it has them. */
    FileEntry number(FileEntry file) {
        if (wasInTable(file.baseRowId())) {
            return file;
        }
        long rows = file.rows();
        if (rows < 0) {
            throw new IllegalArgumentException("The statistics of " + file.path() + " count no rows");
        } else if (file.baseRowId() < 0) {
            return file.withRowIds(take(rows), version);
        }
        highest = Math.max(highest, file.baseRowId() + rows - 1);
        return file;
    }

    /** The first of so many new IDs. */
    long take(long rows) {
        highest += rows;
        return highest - rows + 1;
    }

    /** Counts the IDs below this one as given out. */
    void skipTo(long next) {
        highest = Math.max(highest, next - 1);
    }

    /** Whether an earlier commit gave out this ID. */
    boolean wasInTable(long rowId) {
        return rowId >= 0 && rowId <= before;
    }

    /** The action that records them, or null if none was given out. */
    @Nullable
    Fields toDomain() {
        return highest == before
                ? null
                : new Fields(
                        "domainMetadata",
                        Commit.domain(
                                TableHead.ROW_TRACKING_DOMAIN, Json.write(Map.of("rowIdHighWaterMark", highest))));
    }
}
