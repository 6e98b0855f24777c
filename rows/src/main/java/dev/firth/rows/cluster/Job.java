package dev.firth.rows.cluster;

import dev.firth.rows.Connection;
import java.util.Map;
import java.util.UUID;

/**
 * All that the tasks of a job share.
 *
 * @param run the same for the jobs of one command
 * @param partitions of the shuffle that its tasks write, or 0
 */
record Job(UUID run, Site site, Map<String, Connection> connections, Work<?, ?> work, int partitions) {}
