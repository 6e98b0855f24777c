package dev.firth.copy;

import dev.firth.copy.change.Feed;
import dev.firth.rows.Part;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.address.Tables;
import dev.firth.rows.cluster.Cluster;
import dev.firth.rows.cluster.Share;
import dev.firth.rows.cluster.SharedParts;
import dev.firth.rows.cluster.Witness;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.SharedLoad;
import dev.firth.rows.spool.Workers;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Has a cluster's executors write a load's files, in place of a {@link Transfer}. */
final class Spread implements Passage {
    /** For the bad rows of all tasks. Those of a task that has more than its part are found again by the driver. */
    private static final long BAD_ROW_BYTES = 256L << 20;

    private final Cluster cluster;
    private final Replay replay;
    private final Flows flows;
    private final SharedParts.Listing listing;
    private final Rejects rejects;
    /** For each part of the listing, its place in the source. */
    private final int[] ranks;

    private final List<Share> shares;
    private final NavigableSet<Integer> running = new TreeSet<>();
    private final Map<String, String> warnings = new LinkedHashMap<>();
    private Writing.@Nullable Refusal refusal;
    private long read;
    private long passed;
    private boolean keyed;

    private Spread(Cluster cluster, Replay replay, Flows flows, SharedParts.Listing listing, Rejects rejects) {
        this.cluster = cluster;
        this.replay = replay;
        this.flows = flows;
        this.listing = listing;
        this.rejects = rejects;
        IdentityHashMap<Part, Integer> listed = new IdentityHashMap<>();
        listing.parts().forEach(part -> listed.put(part, listed.size()));
        List<Integer> inOrder = flows.all().stream()
                .map(flow -> Objects.requireNonNull(listed.get(flow)))
                .toList();
        this.ranks = new int[inOrder.size()];
        IntStream.range(0, ranks.length).forEach(rank -> ranks[inOrder.get(rank)] = rank);
        this.shares = Share.of(inOrder, cluster.tasks());
    }

    /** Null unless other processes can tell the flows apart. */
    static @Nullable Spread of(Tables tables, Replay replay, Flows flows, Rejects rejects) {
        SharedParts.Listing listing = SharedParts.list(
                tables, tables.open(tables.bind(flows, replay), ReadOptions.DEFAULTS), flows.columns(), null, false);
        return listing == null
                ? null
                : new Spread(Objects.requireNonNull(tables.cluster()), replay, flows, listing, rejects);
    }

    @Override
    public void run(LoadPlan plan, Load begun) {
        SharedLoad load = (SharedLoad) begun;
        List<Action> actions =
                flows.all().stream().map(Feed.Flow::action).distinct().toList();
        try (Witness witness = Witness.at(replay.ends().sink().location())) {
            Stage stage = new Stage(listing.shared(), actions, plan.stream(), load.terms(), witness);
            long room = BAD_ROW_BYTES / Math.max(1, shares.size());
            IntStream.range(0, shares.size()).forEach(running::add);
            cluster.reportingTo(replay.options().progress)
                    .run(
                            new Writing(stage, replay.ends().tolerant(), replay.options().mostRejects, room),
                            shares,
                            (done, task) -> take(done, task, load));
            if (keyed || (passed > 0 && !plan.onlyAppends())) {
                Joining.run(cluster, stage, shares, load);
            }
        }
    }

    @Override
    public long rowsRead() {
        return read + rejects.unreadCount();
    }

    @Override
    public long rowsPassed() {
        return passed;
    }

    /** Those of the executors' reads, on topics that the driver has not met. */
    @Override
    public List<String> warnings() {
        Map<String, String> news = new LinkedHashMap<>(warnings);
        news.keySet().removeAll(flows.source().warningsByTopic().keySet());
        return List.copyOf(news.values());
    }

    private void take(Writing.Done done, int task, SharedLoad load) {
        running.remove(task);
        if (done.files() != null) {
            load.adopt(done.files());
        }
        read += done.read();
        passed += done.passed();
        keyed |= done.keyed();
        done.warnings().forEach(warnings::putIfAbsent);
        if (done.bad() == null) {
            findBadRows(shares.get(task));
        } else {
            rejects.adopt(done.bad());
        }
        Comparator<Writing.Refusal> order = Comparator.<Writing.Refusal>comparingInt(one -> ranks[one.part()])
                .thenComparingInt(Writing.Refusal::piece);
        if (done.refusal() != null && (refusal == null || order.compare(done.refusal(), refusal) < 0)) {
            refusal = done.refusal();
        } else if (done.refusal() == null && done.files() == null) {
            throw new IllegalStateException("A task met more bad rows than the driver");
        }
        // The tasks before it run on, so that the fault that is named does not depend on the cluster.
        Writing.Refusal first = refusal;
        if (first != null
                && (running.isEmpty()
                        || ranks[shares.get(running.first()).parts().get(0)] > ranks[first.part()])) {
            throw new FirthException(first.code(), first.message(), first.hint());
        }
    }

    private void findBadRows(Share share) {
        List<Part> pieces = new ArrayList<>();
        share.forEach(listing.parts(), (piece, part) -> pieces.add(piece));
        Workers.run(pieces, () -> {
            Shaper shaper = new Shaper(flows.plan(), rejects);
            return (piece, goOn) -> piece.read(batch -> {
                shaper.shape(((Feed.Flow) piece).action(), batch, (action, converted, given) -> {});
                return goOn.getAsBoolean();
            });
        });
    }
}
