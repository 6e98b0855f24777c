/** Finds the rows that an incremental copy has not seen, and the cursor that says so. */
package dev.firth.copy.change;
