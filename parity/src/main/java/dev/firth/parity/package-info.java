/**
 * Proves that two tables hold the same rows, and finds where they differ.
 *
 * <p>The proof is a count and a sum of row hashes, so it needs no order and no memory. The same sums, kept for each of
 * 65,536 buckets of keys, tell which rows are worth a second look when it fails. Only those are read again, written in
 * the canonical encoding, sorted (on disk if need be) and merged.
 */
package dev.firth.parity;
