/** The table formats, each in its own package, and the JSON, percent-encoding and fingerprints that they share. */
package dev.firth.formats;
