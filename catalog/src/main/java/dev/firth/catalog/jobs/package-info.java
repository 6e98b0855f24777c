/**
 * Saved comparisons and pipelines, and running them once across any number of servers.
 *
 * <p>A job is an entry of the store, so it has a name and grants like any other. All else about it is rows too, and a
 * server keeps nothing that a restart could lose. Each step in a run's life is one transaction: a schedule's slot or a
 * table's new mark is noted together with the run that it queues, and a result together with its retry, its webhook and
 * its incremental state. All times are those of the store's clock.
 *
 * <p>A server that takes a run from the queue holds a lease on it. Only the holder can write the result, and it ends
 * the child process before its lease can run out.
 *
 * <table>
 *   <caption>Where to start reading</caption>
 *   <tr><td>What callers ask<td>{@code Jobs}, then {@code JobCommands} and {@code RunCommands}
 *   <tr><td>Who sees and runs what<td>{@code Viewer}, {@code Drafts}
 *   <tr><td>A run's life<td>{@code Transitions}, over {@code JobRows}, {@code RunRows}, {@code RunQueue} and {@code Notices}
 *   <tr><td>A server's part<td>{@code Scheduler}, then {@code Workers}, {@code CommitWatch} and {@code Notifier}
 * </table>
 */
package dev.firth.catalog.jobs;
