/**
 * Translates Azure Data Factory's definitions into pipelines. A linked service becomes a connection, a dataset an
 * address with its options, and a Copy activity or a data flow one or more copies. A property that no code here reads
 * is named as unsupported, so nothing is skipped by oversight.
 */
package dev.firth.copy.factory;
