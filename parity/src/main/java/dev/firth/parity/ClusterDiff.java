package dev.firth.parity;

import dev.firth.parity.SharedSide.Effort;
import dev.firth.rows.cluster.Attempt;
import dev.firth.rows.cluster.Cluster;
import dev.firth.rows.cluster.Share;
import dev.firth.rows.cluster.Work;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The diff on a cluster. The rows of the buckets that differ are shuffled into ranges of keys, and a task sorts and
 * merges each range. One range after the other, their findings are in the order in which a single process has them. The
 * driver takes the counts of all, and then in pages as many findings as it has a use for.
 */
final class ClusterDiff {
    private static final int MOST_RANGES = 20_000;
    private static final int PAGES_HELD = 4;
    /** Less than in a single process, since an executor's tasks share its heap. */
    private static final long SORTED_BYTES = Examination.SORTED_BYTES / 4;

    private final Cluster cluster;
    private final List<Input> inputs;
    private final BitSet chosen;
    private final long rows;
    private final int pageBytes;

    /** A side, with what takes the effort of reading it. */
    record Input(SharedSide side, List<Share> shares, KeySample sample, Consumer<Effort> efforts) {}

    /** The left side comes first. The chosen buckets hold about so many rows. */
    ClusterDiff(Cluster cluster, List<Input> inputs, BitSet chosen, long rows, int pageBytes) {
        this.cluster = cluster;
        this.inputs = inputs;
        this.chosen = chosen;
        this.rows = rows;
        this.pageBytes = pageBytes;
    }

    private record SideShare(int side, Share share) {}

    /** A record is a {@link KeyedRow}, and then a byte for its side. */
    private record Scatter(List<SharedSide> sides, BitSet chosen, List<byte[]> bounds)
            implements Work<SideShare, Effort> {
        @Override
        public Effort run(SideShare task, Attempt attempt) {
            SharedSide side = sides.get(task.side);
            return side.read(task.share, attempt, new Picker(side.hasher(), chosen, encoded -> {
                KeyedRow row = KeyedRow.of(encoded, side.projection());
                byte[] record = Arrays.copyOf(row.bytes(), row.bytes().length + 1);
                record[record.length - 1] = (byte) task.side;
                attempt.emit(rangeOf(row), record);
            }));
        }

        private int rangeOf(KeyedRow row) {
            int end = row.orderEnd();
            int low = 0;
            for (int high = bounds.size(); low < high; ) {
                int middle = (low + high) >>> 1;
                byte[] bound = bounds.get(middle);
                if (Arrays.compareUnsigned(row.bytes(), 0, end, bound, 0, bound.length) <= 0) {
                    high = middle;
                } else {
                    low = middle + 1;
                }
            }
            return low;
        }
    }

    /** Without a plan, there is one side, and each of its rows is a finding. */
    private record Merge(@Nullable Plan plan) implements Work<Page.Request, Page.Reply> {
        @Override
        public Page.Reply run(Page.Request request, Attempt attempt) {
            Page page = new Page(request);
            try (Sorter left = new Sorter(SORTED_BYTES);
                    Sorter right = new Sorter(SORTED_BYTES)) {
                attempt.input(record ->
                        (record[record.length - 1] == 0 ? left : right).add(Arrays.copyOf(record, record.length - 1)));
                if (plan == null) {
                    Sorter.Cursor sorted = left.sorted();
                    for (byte[] row = sorted.peek(); row != null; sorted.advance(), row = sorted.peek()) {
                        page.offer(Finding.only(true, new KeyedRow(row)));
                    }
                    return page.reply(Findings.Tally.NONE);
                }
                Findings findings = Findings.relayed(plan, page::offer);
                new Differ(plan, findings).merge(left.sorted(), right.sorted());
                return page.reply(findings.tally());
            }
        }
    }

    /** Of two sides. */
    void locate(Plan plan, Findings findings) {
        // Where every column has a tolerance, any two rows may be a pair.
        boolean whole = plan.left().key().isEmpty() && !plan.tolerances().isEmpty();
        run(
                new Merge(plan),
                whole ? 1 : ranges(!findings.wantsOnlyTheFirst()),
                findings::add,
                findings::wanted,
                findings::report);
    }

    /** Of one side, for a driver that holds the other. */
    void forEachRow(Consumer<byte[]> consumer) {
        run(new Merge(null), ranges(true), tally -> {}, () -> Long.MAX_VALUE, finding -> {
            KeyedRow row = finding.row();
            consumer.accept(Arrays.copyOfRange(row.bytes(), row.rowStart(), row.bytes().length));
        });
    }

    /** A range is merged again for each page, so where all findings are fetched, they should fit into one. */
    private int ranges(boolean fetched) {
        long rowBytes = inputs.stream()
                .mapToLong(input -> input.sample.rowBytes())
                .max()
                .orElse(0);
        long room = fetched ? pageBytes / 2 : 2L * pageBytes;
        return (int) Math.min(MOST_RANGES, Math.max(cluster.slots(), rows * rowBytes / room + 1));
    }

    private void run(
            Merge merge, int most, Consumer<Findings.Tally> tallies, LongSupplier wanted, Consumer<Finding> taker) {
        List<byte[]> bounds =
                KeySample.bounds(inputs.stream().map(Input::sample).toList(), most);
        int ranges = bounds.size() + 1;
        try (Cluster.Shuffle shuffle = scatter(bounds)) {
            Map<Integer, Page.Request> requests = new HashMap<>();
            for (int range = 0; range < ranges; range++) {
                requests.put(
                        range, new Page.Request(0, wanted.getAsLong(), (long) PAGES_HELD * pageBytes / ranges, false));
            }
            List<Range> all = new ArrayList<>();
            requests.forEach((range, request) -> all.add(new Range()));
            shuffle.run(merge, requests, (reply, range) -> {
                tallies.accept(reply.tally());
                all.get(range).add(reply);
            });
            for (int index = 0; index < ranges && wanted.getAsLong() > 0; index++) {
                Range range = all.get(index);
                range.drainTo(taker);
                while (range.fetched < range.total && wanted.getAsLong() > 0) {
                    shuffle.run(
                            merge,
                            nextPages(all, index, wanted.getAsLong()),
                            (reply, number) -> all.get(number).add(reply));
                    range.drainTo(taker);
                }
            }
        }
    }

    /** The next page of one range, and of a few that will soon be wanted and have no page waiting. */
    private Map<Integer, Page.Request> nextPages(List<Range> all, int from, long wanted) {
        Map<Integer, Page.Request> requests = new HashMap<>();
        long ahead = 0;
        for (int index = from, held = 0; index < all.size() && held < PAGES_HELD && ahead < wanted; index++) {
            Range range = all.get(index);
            if (range.fetched < range.total && !range.paged) {
                requests.put(index, new Page.Request(range.fetched, wanted, pageBytes, true));
                range.paged = true;
            }
            held += range.paged ? 1 : 0;
            ahead += range.total - range.passed;
        }
        return requests;
    }

    private Cluster.Shuffle scatter(List<byte[]> bounds) {
        List<SideShare> tasks = new ArrayList<>();
        for (int side = 0; side < inputs.size(); side++) {
            for (Share share : inputs.get(side).shares) {
                tasks.add(new SideShare(side, share));
            }
        }
        return cluster.shuffle(
                new Scatter(inputs.stream().map(Input::side).toList(), chosen, bounds),
                tasks,
                bounds.size() + 1,
                (effort, task) -> inputs.get(tasks.get(task).side).efforts.accept(effort));
    }

    /** What the driver knows of one range. */
    private static final class Range {
        final Queue<byte[]> waiting = new ArrayDeque<>();
        long passed;
        long fetched;
        long total;
        /** Whether a full page is among those that wait. */
        boolean paged;

        void add(Page.Reply reply) {
            if (fetched > 0 && reply.total() != total) {
                throw ParityErrors.unsteady(true);
            }
            waiting.add(reply.findings());
            fetched += reply.count();
            total = reply.total();
        }

        void drainTo(Consumer<Finding> taker) {
            while (!waiting.isEmpty()) {
                for (ByteBuffer page = ByteBuffer.wrap(waiting.remove()); page.hasRemaining(); ) {
                    taker.accept(Finding.read(page));
                }
            }
            passed = fetched;
            paged = false;
        }
    }
}
