/** The table formats, each in its own package, and the JSON that they share. */
package dev.firth.formats;
