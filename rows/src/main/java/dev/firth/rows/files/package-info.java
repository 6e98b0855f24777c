/** Encodes batches as files, spreads them over partitions, and publishes plain files as a sink. */
package dev.firth.rows.files;
