package dev.firth.catalog;

import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one Delta table is served by this server.
 *
 * @param name its namespace's levels, then its own name
 * @param deltaVersion the last one published, if any was
 * @param checked when the mirror was last known to hold every commit
 * @param failure why the last refresh failed, or why the table has no name; null if all is well
 * @param failures in a row
 */
public record RefreshStatus(
        List<String> name,
        Location table,
        @Nullable Long deltaVersion,
        @Nullable Location metadata,
        @Nullable Instant checked,
        @Nullable FirthException failure,
        int failures,
        List<String> warnings) {}
