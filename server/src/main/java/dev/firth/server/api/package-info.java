/**
 * Firth's own API, and the dashboard's files.
 *
 * <p>{@code Api} holds the one table of routes. A route reads its {@code ApiCall}, gives the catalog the same command
 * that a statement would, and writes JSON: grants and the audit log are the catalog's business. Each class of routes
 * has a YAML resource that describes them, and {@code OpenApi} merges those.
 */
package dev.firth.server.api;
