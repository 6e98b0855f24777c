/**
 * Iceberg's files: manifests, manifest lists, delete files and table metadata, for format versions 2 and 3,
 * and the metadata file of a mirror in version 4.
 *
 * <p>Schemas, name mappings, single values and Puffin come from Iceberg's library, which also parses all metadata before
 * it is published. Manifests and snapshots are written here. The library's commit path renumbers fields, erases a
 * file's first row ID and chooses its own times and sequence numbers, and its manifest writer makes several objects for
 * each statistic. The readers of manifests in this package read only what these writers wrote.
 * {@code TableRoot} and {@code WholeList} serve any writer's table.
 */
package dev.firth.formats.iceberg;
