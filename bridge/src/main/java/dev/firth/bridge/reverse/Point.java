package dev.firth.bridge.reverse;

import org.jspecify.annotations.Nullable;

/**
 * A state of the source table.
 *
 * @param table its UUID
 * @param pin an Iceberg snapshot's ID or a tree table's version; null for a table with no snapshot
 * @param mark tells two states with one pin apart: a hash of the schema, or of a tree table's commit, with its place
 * @param time when the pin was committed, in milliseconds
 * @param sequence the last sequence number of the metadata file that was read
 * @param updated that file's time
 */
record Point(String table, @Nullable Long pin, String mark, long time, long sequence, long updated) {}
