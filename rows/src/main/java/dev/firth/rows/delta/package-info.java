/** Loads rows into a Delta table, each load as one commit. */
package dev.firth.rows.delta;
