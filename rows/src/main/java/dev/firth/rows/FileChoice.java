package dev.firth.rows;

import java.time.Instant;
import java.util.Set;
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
 * @param list the address of a text with the paths of the files, from the source's address
 * @param listed those paths, once the text has been read, or where there is no text
 */
public record FileChoice(
        boolean recursive,
        @Nullable String folders,
        @Nullable String names,
        @Nullable String prefix,
        @Nullable Instant modifiedFrom,
        @Nullable Instant modifiedBefore,
        boolean partitions,
        @Nullable String partitionRoot,
        @Nullable String list,
        @Nullable Set<String> listed) {
    public static final FileChoice ALL = new FileChoice(true, null, null, null, null, null, true, null);

    public FileChoice(
            boolean recursive,
            @Nullable String folders,
            @Nullable String names,
            @Nullable String prefix,
            @Nullable Instant modifiedFrom,
            @Nullable Instant modifiedBefore,
            boolean partitions,
            @Nullable String partitionRoot) {
        this(recursive, folders, names, prefix, modifiedFrom, modifiedBefore, partitions, partitionRoot, null, null);
    }

    public FileChoice listing(@Nullable String address, @Nullable Set<String> paths) {
        return new FileChoice(
                recursive,
                folders,
                names,
                prefix,
                modifiedFrom,
                modifiedBefore,
                partitions,
                partitionRoot,
                address,
                paths);
    }
}
