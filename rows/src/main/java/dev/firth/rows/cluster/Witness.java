package dev.firth.rows.cluster;

import dev.firth.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A hidden file, by which a task tells that a local folder is the driver's before it writes there.
 *
 * @param file null for a bucket, which all machines share
 */
public record Witness(Location place, @Nullable String file) implements AutoCloseable {
    /** On the driver, which closes it. It lies in the nearest folder that exists, at or above the place. */
    public static Witness at(Location place) {
        if (!place.isLocal()) {
            return new Witness(place, null);
        }
        Path folder = place.toPath();
        while (!Files.isDirectory(folder) && folder.getParent() != null) {
            folder = folder.getParent();
        }
        try {
            return new Witness(
                    place,
                    Files.createFile(folder.resolve(".firth-" + UUID.randomUUID()))
                            .toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** On an executor, for a folder that is only read, where the driver may be unable to leave a file. */
    public static void requireFolder(Location place) {
        if (place.isLocal() && !Files.isDirectory(place.toPath())) {
            throw ClusterErrors.notShared(place);
        }
    }

    /** On an executor. */
    public void require() {
        if (file != null && !Files.exists(Path.of(file))) {
            throw ClusterErrors.notShared(place);
        }
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                Files.deleteIfExists(Path.of(file));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
