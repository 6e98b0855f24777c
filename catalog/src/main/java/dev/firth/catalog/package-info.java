/**
 * Names for tables, who may use them, and keeping them fresh.
 *
 * <p>The store holds one tree of entries: databases, namespaces, tables and views, with volumes, integrations,
 * connections, users and roles beside the databases. Statements and REST calls reach it through a {@code Tree}, which
 * knows who is asking, so both obey the same grants.
 *
 * <p>A native table's entry is the pointer to its metadata, and a commit is a compare-and-set of that pointer. A mirror's
 * entry says only where its Delta table is. Its progress lives in its own metadata, so any number of servers may refresh
 * it, and none needs a lease to be right. A linked database's entries are only an index of another catalog's names.
 *
 * <table>
 *   <caption>Where to start reading</caption>
 *   <tr><td>The store<td>The package {@code store}
 *   <tr><td>Access<td>The package {@code access}; {@code Placement} and {@code TableFolders} for files
 *   <tr><td>Loads and commits<td>{@code Database}, then its {@code Authority}; {@code Publisher} for native tables
 *   <tr><td>Freshness<td>{@code Followers}, {@code Followed}, and an {@code Origin} for each kind of source
 *   <tr><td>Health and lag<td>{@code Overview}; each {@code Turn} tells the {@code Ledger} what it found
 *   <tr><td>Linked databases<td>{@code Discovery}, {@code Sighting}, {@code Adoption}, {@code LinkedNames}
 *   <tr><td>Statements<td>{@code SqlSession}, then {@code ObjectStatements} and each type's {@code Rules}
 *   <tr><td>Mappings and pipelines<td>The packages {@code jobs} and {@code runner}
 *   <tr><td>Statements made of values<td>{@code Commands}, and {@code Probes} to try one
 * </table>
 */
package dev.firth.catalog;
