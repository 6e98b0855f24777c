/** Rows that wait in memory or on local disk, so that work on all of them needs little memory. */
package dev.firth.rows.spool;
