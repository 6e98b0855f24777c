/**
 * The reverse bridge: a classic Delta log over the data files of an Iceberg table or a tree table.
 *
 * <p>An {@code Origin} turns the distance between the log's {@code Progress} and the table into steps. Each step fills a
 * {@code Draft}, which becomes one commit by one conditional put, with the new progress in it. A commit is spooled to
 * local disk, and memory holds only a hash for each file.
 *
 * <p>Iceberg finds columns by ID and most Delta readers by name, so each new file's footer is read once. {@code
 * StoredColumns} sums up what the footers said, and the lowest protocol that is right follows from that alone.
 */
package dev.firth.bridge.reverse;
