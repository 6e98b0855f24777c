/**
 * The adaptive metadata tree: a Parquet root that lists data files and leaves, and leaves that list data files.
 *
 * <p>A {@link dev.firth.formats.tree.Tree} is one root, read under the table's present schema. A {@link
 * dev.firth.formats.tree.TreeEdit} writes the next root, and whatever leaves it needs, and commits nothing: the root counts
 * once a Delta commit or an Iceberg snapshot names it. A leaf never changes. Its dead rows are a bitmap in the root, and
 * many new deletion vectors are a narrow file beside it, so a commit writes about as much as it changes.
 *
 * <p>Nothing here knows Delta's log or Iceberg's metadata files, and nothing else knows the layout.
 */
package dev.firth.formats.tree;
