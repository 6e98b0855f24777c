package dev.firth.rows;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which of the files at an address are read.
 *
 * @param recursive whether those in folders below it are, too
 * @param folders a pattern for the path from the address to a file's folder, in which {@code *} and {@code ?} stay
 *     within one name and {@code **} is any number of names
 * @param names a pattern for a file's name
 * @param prefix the start of the path from the address to the file
 * @param modifiedFrom inclusive
 * @param modifiedBefore exclusive
 * @param partitions whether folders named {@code column=value} give columns
 * @param partitionRoot the path of the folder below which they do, if that is above the address
 */
public record FileChoice(
        boolean recursive,
        @Nullable String folders,
        @Nullable String names,
        @Nullable String prefix,
        @Nullable Instant modifiedFrom,
        @Nullable Instant modifiedBefore,
        boolean partitions,
        @Nullable String partitionRoot) {
    public static final FileChoice ALL = new FileChoice(true, null, null, null, null, null, true, null);
}
