package dev.firth.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.storage.Location;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A data file as the log describes it.
 *
 * @param partitionValues text by physical column name, in which a value may be null
 * @param stats the statistics as UTF-8 JSON in a buffer with an array, also where a checkpoint holds them as a struct
 * @param baseRowId the first row's ID, or -1
 * @param rowCommitVersion the version that its rows were written in, or -1
 * @param version the commit or checkpoint that lists it
 * @param statsFromSpark whether the statistics count NaN as highest, as those that Spark computed or a tree holds do
 */
public record AddFile(
        Location location,
        Map<String, @Nullable String> partitionValues,
        long size,
        @Nullable ByteBuffer stats,
        @Nullable VectorDescriptor vector,
        long baseRowId,
        long rowCommitVersion,
        long version,
        boolean statsFromSpark) {
    public FileKey key() {
        return FileKey.of(location);
    }

    /** With statistics that count NaN as highest, unless a vector shows that they were passed on from elsewhere. */
    AddFile withTrustedStats() {
        return new AddFile(
                location, partitionValues, size, stats, vector, baseRowId, rowCommitVersion, version, vector == null);
    }

    AddFile withoutStats() {
        return new AddFile(location, partitionValues, size, null, vector, baseRowId, rowCommitVersion, version, false);
    }

    @Nullable
    String statsText() {
        return stats == null ? null : UTF_8.decode(stats.duplicate()).toString();
    }

    /** The vector, unless it deletes nothing. */
    public @Nullable VectorDescriptor deletes() {
        return vector == null || vector.cardinality() == 0 ? null : vector;
    }
}
