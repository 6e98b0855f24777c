package dev.firth.catalog.jobs;

import java.util.List;

/**
 * Part of a list.
 *
 * @param total how many pass the filter, on all pages
 */
public record Page<T>(List<T> items, boolean hasMore, long total) {}
