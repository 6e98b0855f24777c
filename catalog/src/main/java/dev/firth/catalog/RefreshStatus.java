package dev.firth.catalog;

import dev.firth.storage.FirthException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one mirror or link is served by this server.
 *
 * @param name its namespace's levels, then its own name
 * @param table where its source is
 * @param state {@code starting}, {@code running}, {@code failing}, {@code manual} where nothing polls it, {@code linked} where its database does, or {@code
 *     elsewhere} where another server does
 * @param deltaVersion the last one published, if any was
 * @param checked when it was last known to hold every commit
 * @param failure why the last refresh failed, or why the table has no name; null if all is well
 * @param failures in a row
 */
public record RefreshStatus(
        String database,
        List<String> name,
        String table,
        String state,
        @Nullable Long deltaVersion,
        @Nullable String metadata,
        @Nullable Instant checked,
        @Nullable FirthException failure,
        int failures,
        List<String> warnings) {}
