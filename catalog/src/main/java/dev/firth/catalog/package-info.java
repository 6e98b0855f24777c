/**
 * Names for tables, and keeping them fresh.
 *
 * <p>The store holds one tree of entries: databases, namespaces, tables and views, with volumes, integrations,
 * connections, users and roles beside the databases. Statements and REST calls reach it through a {@code Tree}, which
 * knows who is asking, so both obey the same grants.
 *
 * <p>A native table's entry is the pointer
 * to its metadata, and a commit is a compare-and-set of that pointer. A mirror's entry says only where its Delta table
 * is. Its progress lives in its own metadata, so any number of servers may refresh it, and none needs a lease to be
 * right.
 */
package dev.firth.catalog;
