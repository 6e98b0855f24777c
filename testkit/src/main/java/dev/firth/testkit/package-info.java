/**
 * Tables to test with, and readers to judge by.
 *
 * <p>{@link dev.firth.testkit.DeltaTable} writes a Delta table as Delta Spark would, and remembers what each
 * version holds. {@link dev.firth.testkit.RandomHistory} drives it from a seed. {@link
 * dev.firth.testkit.KernelReader} and {@link dev.firth.testkit.IcebergReader} read with each format's own library
 * and return the same {@link dev.firth.testkit.Row} values, so a test is one comparison of two lists.
 *
 * <p>Nothing here is shared with the product: a fault in common code would cancel itself out.
 */
package dev.firth.testkit;
