/**
 * What Prometheus scrapes. Events are counted as they happen, and states are read at each scrape. No label takes its
 * value from a request, and only the tables and jobs that most need attention are named.
 */
package dev.firth.server.metrics;
