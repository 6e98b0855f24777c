/**
 * Copies rows from any source to any sink. A copy is planned from the two schemas, and then streams batches through the
 * conversions into one load, whose commit also holds the cursor of an incremental copy.
 */
package dev.firth.copy;
