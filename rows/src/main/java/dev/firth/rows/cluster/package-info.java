/**
 * Work that is spread over the machines of a cluster.
 *
 * <p>The driver runs a command as one process would, and where it would read or write many parts, it hands {@link
 * dev.firth.rows.cluster.Work} to the {@link dev.firth.rows.cluster.Cluster}. No table travels: an executor opens it
 * again at the driver's pin, and proves that it sees the same parts. A {@link dev.firth.rows.cluster.Transport} moves
 * bytes and schedules tasks, and knows nothing of what they mean.
 */
package dev.firth.rows.cluster;
