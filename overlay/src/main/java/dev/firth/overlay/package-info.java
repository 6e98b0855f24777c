/**
 * Plans scans of Iceberg tables without reading their manifests again.
 *
 * <p>A manifest never changes, so each is read once and kept on local disk as a <em>segment</em>. A segment is a run of
 * blocks of a few thousand files. A block has its distinct partitions, a <em>sieve</em> for each column (every file's
 * bounds, cut to 31 bits in a way that keeps their order), and the files' full entries in small compressed pages.
 *
 * <p>A plan reads only the sieves of the columns in its filter. They can rule a file out, and never in: Iceberg's own
 * evaluators judge the entries that are left, and its own index matches them with their deletes.
 *
 * <p>The heap holds one block at a time, and a bounded cache of manifest lists. Each part of a segment has a checksum,
 * and a segment that fails one is made again.
 */
package dev.firth.overlay;
