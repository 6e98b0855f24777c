/**
 * How tables are doing, as plain values: what refreshes last found, the health that follows from it, and a table's
 * history. Nothing here knows the store or the grants.
 */
package dev.firth.catalog.status;
