/** Queries over lake tables. */
package dev.firth.query;
