package dev.firth.formats.tree;

import dev.firth.storage.Location;

/**
 * Where a data file's deletion vector is.
 *
 * @param offset of the blob's length field
 * @param size with that field and the checksum, so 8 more than Delta's {@code sizeInBytes}
 */
public record FileVector(Location location, long offset, long size, long cardinality) {}
