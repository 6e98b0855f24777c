/** Converts values to a sink's types, exactly or not at all. */
package dev.firth.copy.convert;
