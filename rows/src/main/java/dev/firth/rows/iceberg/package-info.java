/** Loads rows into an Iceberg table, each load as one commit. */
package dev.firth.rows.iceberg;
