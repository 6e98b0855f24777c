package dev.firth.copy;

import dev.firth.copy.change.Feed;
import dev.firth.copy.change.Feeds;
import dev.firth.rows.Part;
import dev.firth.rows.Source;
import dev.firth.rows.address.Reopening;
import dev.firth.rows.cluster.Attempt;
import dev.firth.rows.cluster.Recipe;
import dev.firth.rows.filter.Filters;
import dev.firth.rows.sink.SharedSink;
import dev.firth.storage.Location;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How an executor comes to the driver's plan and flows: by the same code, from both ends as the driver opened them.
 *
 * @param since absent for all of the source's rows
 * @param pruned whether statistics are trusted to find those
 */
record Replay(
        UUID id, Reach ends, CopyOptions options, @Nullable Since since, boolean pruned) implements Recipe {
    /**
     * What is copied where.
     *
     * @param folder as {@link Plan} takes it
     * @param connection the sink's, if any
     * @param tolerant whether bad rows are set aside
     */
    record Reach(
            Reopening source,
            @Nullable Location folder,
            SharedSink.Twin sink,
            @Nullable String connection,
            boolean tolerant) {}

    /** What a request for changes has beyond the plan. */
    record Since(
            List<Integer> key,
            Increment increment,
            @Nullable String cursor,
            @Nullable String place) {
        Feed.Request request(Source source, Plan plan) {
            return new Feed.Request(source, plan.read, key, plan.filter, increment, plan.appends, cursor, place);
        }
    }

    /** The same plan, with the flows that a proof of the whole source reads. */
    Replay whole() {
        return new Replay(UUID.randomUUID(), ends, options, null, false);
    }

    @Override
    public Location location() {
        return ends.source.location();
    }

    @Override
    public Flows open(Attempt attempt) {
        Reopening reopening = ends.tolerant ? ends.source.rejectingTo(SetAside::addUnread) : ends.source;
        Source source = attempt.once(List.of(id, "source"), () -> reopening.open(attempt));
        SharedSink sink = attempt.once(
                List.of(id, "sink"), () -> ends.sink.open(attempt.tables().store(ends.connection)));
        Plan plan = new Plan(source, ends.folder, sink, options);
        if (since != null) {
            Feed feed = attempt.once(List.of(id, "feed"), () -> Feeds.open(since.request(source, plan)));
            return new Flows(source, sink, plan, feed.flows());
        }
        List<Part> parts =
                pruned ? Filters.pruned(source, plan.read, plan.filter) : Filters.parts(source, plan.read, plan.filter);
        return new Flows(source, sink, plan, Feed.Flow.appending(parts));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Replay replay && id.equals(replay.id);
    }

    @Override
    public int hashCode() {
        return id.hashCode();
    }
}
