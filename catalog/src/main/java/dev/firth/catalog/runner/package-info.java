/**
 * What a job needs beyond its place in the store: running it, its schedule, and its webhook.
 *
 * <p>A mapping or a pipeline runs in a child process that starts with nothing: no environment, and no secret in its
 * arguments or files. It asks its parent for each table, connection and secret, and {@code Access} answers by the
 * owner's rights. The parent reads and writes the files of catalog tables and buckets for it, and commits for it, so a
 * child that outlives its parent can publish nothing in the catalog.
 */
package dev.firth.catalog.runner;
