/**
 * Clients of the catalogs that others run. A {@link dev.firth.links.Remote} gives a whole answer or fails: a catalog
 * that is down never passes for one that is empty, and a write whose reply was lost never passes for one that failed.
 * What a catalog sends is data. Of its configuration only the path prefix, the namespace separator and the list of
 * endpoints are used, so it cannot choose a class, a file or a host.
 */
package dev.firth.links;
