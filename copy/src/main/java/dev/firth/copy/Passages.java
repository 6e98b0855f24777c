package dev.firth.copy;

import dev.firth.copy.change.Feed;
import dev.firth.rows.Connection;
import dev.firth.rows.address.Reopening;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.SharedSink;
import dev.firth.rows.spool.Workers;
import dev.firth.rows.text.TextFiles;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Chooses who moves a copy's rows: a cluster's executors where they can, and else the threads of this process. */
record Passages(Tables tables, Ends ends, CopyOptions options, Rejects rejects) {
    private static final String UNSHARED_CHANGES = "the old and new rows of changes are matched in one place";

    /**
     * The rows of a load.
     *
     * @param replay how executors would come to them
     * @param obstacle why they cannot, where only the flows tell
     */
    record Run(
            List<Feed.Flow> flows,
            @Nullable Replay replay,
            @Nullable String obstacle) {}

    /** Why executors cannot come to a feed's flows, if they cannot. */
    static @Nullable String obstacle(Feed feed, Increment increment) {
        return feed.isRepeatable()
                ? null
                : increment.watermark() == null ? UNSHARED_CHANGES : "a watermark is followed by one reader";
    }

    Passage choose(Plan plan, Run run, Consumer<String> warnings) {
        if (tables.cluster() != null) {
            String obstacle = obstacle();
            obstacle = obstacle == null ? run.obstacle : obstacle;
            Spread spread = obstacle == null && run.replay != null
                    ? Spread.of(
                            tables,
                            run.replay,
                            new Flows(ends.source(), (SharedSink) ends.sink(), plan, run.flows),
                            rejects)
                    : null;
            if (spread != null) {
                return spread;
            }
            warnings.accept("The copy ran on the driver alone, since "
                    + Objects.requireNonNullElse(obstacle, UNSHARED_CHANGES));
        }
        return new Transfer(plan, run.flows, keepsOrder() ? 1 : Workers.count(), rejects, options.progress);
    }

    /** Null in a single process, and where executors cannot open both ends. */
    @Nullable
    Replay replay(Replay.@Nullable Since since) {
        if (!(ends.sink() instanceof SharedSink sink
                && tables.isReachable(sink)
                && tables.recipe(ends.source()) instanceof Reopening source)) {
            return null;
        }
        Connection connection = tables.connection(ends.to());
        Replay.Reach shared = new Replay.Reach(
                source,
                ends.folder(tables),
                sink.twin(),
                connection == null ? null : connection.name(),
                rejects.isTolerant());
        return new Replay(UUID.randomUUID(), shared, options, since, true);
    }

    /** Why executors cannot move rows between these ends, if they cannot. */
    private @Nullable String obstacle() {
        if (!(ends.sink() instanceof SharedSink sink)) {
            return "a database takes its rows in one transaction";
        } else if (!tables.isReachable(sink)) {
            return "executors cannot reach a table by its name in a catalog";
        } else if (!(tables.recipe(ends.source()) instanceof Reopening)) {
            return "executors cannot read a database, or a table by its name in a catalog";
        }
        return keepsOrder() ? "one text file keeps the order of its rows" : sink.needsOneWriter();
    }

    /** People read a single text file from the top. */
    private boolean keepsOrder() {
        boolean text =
                ends.sink().format().equals("csv") || ends.sink().format().equals("json");
        return text && (ends.write().merge() || TextFiles.formatOf(ends.to()) != null);
    }
}
