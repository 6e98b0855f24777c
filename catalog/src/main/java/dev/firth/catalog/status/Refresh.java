package dev.firth.catalog.status;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One line of a table's refresh history.
 *
 * @param lag at its end, before what it published
 * @param commits how many Delta versions it published, up to {@code deltaVersion}
 */
public record Refresh(
        Instant ended, boolean failed, @Nullable Duration lag, long deltaVersion, long commits) {
    boolean published(long version) {
        return version <= deltaVersion && version > deltaVersion - commits;
    }
}
