package dev.firth.rows.files;

import dev.firth.rows.Batch;
import dev.firth.rows.spool.Batcher;
import dev.firth.rows.spool.Groups;
import dev.firth.rows.spool.RowCodec;
import dev.firth.rows.spool.Shelf;
import dev.firth.rows.spool.Workers;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One pass over rows. The first partitions get open files. The rows of the others wait on disk, spread by a hash, for
 * later rounds, so that no partition ends up in many small files.
 */
final class Round implements AutoCloseable {
    private static final int SHELVES = 64;
    private static final int SHELF_BUFFER = 64 << 10;
    private static final int BATCH_BYTES = 4 << 20;
    /** What an open file needs for row groups of a useful size, or for its compressor. */
    private static final long FILE_MEMORY = 8L << 20;

    private static final int MOST_FILES = 64;
    /** Threads share a partition's file until it is this large, so that little data makes one file. */
    private static final long SHARED_BYTES = 8L << 20;

    private static final byte[] NO_KEY = {};

    private final DataFiles.Layout layout;
    private final Function<List<@Nullable Object>, Draft> drafts;
    private final long memory;
    private final int depth;
    private final int mostFiles;
    private final List<Integer> allColumns;
    private final Map<ByteBuffer, Partition> partitions = new LinkedHashMap<>();
    private final List<Lane> lanes = new CopyOnWriteArrayList<>();
    private final List<Shelf> shelves = new ArrayList<>();

    private record Lane(Draft draft, ReentrantLock lock) {}

    /** The rows of one batch that have one partition. */
    private record Share(List<@Nullable Object> values, byte[] key, Rows rows) {}

    private static final class Partition {
        private final List<Lane> lanes = new CopyOnWriteArrayList<>();
        private volatile boolean large;
    }

    Round(DataFiles.Layout layout, Function<List<@Nullable Object>, Draft> drafts, long memory, int depth) {
        this.layout = layout;
        this.drafts = drafts;
        this.memory = memory;
        this.depth = depth;
        long each = FILE_MEMORY + 8192L * layout.stored();
        mostFiles = (int) Math.max(2, Math.min(MOST_FILES, memory / each));
        allColumns = IntStream.range(0, layout.columns().size()).boxed().toList();
        for (int i = 0; i < SHELVES; i++) {
            shelves.add(new Shelf(SHELF_BUFFER));
        }
    }

    void write(Batch batch) {
        RowCodec codec = new RowCodec();
        Batch stored = batch.with(batch.vectors().subList(0, layout.stored()));
        for (Share share : shares(batch, codec)) {
            Partition partition = partition(share);
            if (partition == null) {
                Shelf shelf = shelves.get((int) Long.rotateRight(Groups.hash(share.key), 6 * depth) & (SHELVES - 1));
                for (int i = 0; i < share.rows.count(); i++) {
                    shelf.add(NO_KEY, codec.encode(batch, share.rows.positions()[i], allColumns));
                }
                continue;
            }
            Lane lane = lock(partition, share);
            try {
                if (lane.draft.write(stored, share.rows, memory / lanes.size()) > SHARED_BYTES) {
                    partition.large = true;
                }
            } finally {
                lane.lock.unlock();
            }
        }
    }

    void finish() {
        each(lanes, lane -> lane.draft.finish());
        List<Shelf> waiting =
                shelves.stream().filter(shelf -> shelf.count() > 0).toList();
        long share = depth == 0 ? memory / Workers.count() : memory;
        each(waiting, shelf -> {
            try (Round next = new Round(layout, drafts, share, depth + 1)) {
                next.replay(shelf);
                shelf.close();
                next.finish();
            }
        });
    }

    @Override
    public void close() {
        lanes.forEach(lane -> lane.draft.abandon());
        shelves.forEach(Shelf::close);
    }

    private <T> void each(List<T> tasks, Consumer<T> work) {
        if (depth == 0 && tasks.size() > 1) {
            Workers.run(tasks, () -> (task, goOn) -> work.accept(task));
        } else {
            tasks.forEach(work);
        }
    }

    private void replay(Shelf shelf) {
        Batcher batcher = new Batcher(layout.columns(), this::write);
        long[] bytes = {0};
        shelf.forEach((key, row) -> {
            batcher.add(RowCodec.decode(row));
            bytes[0] += row.length;
            if (bytes[0] > BATCH_BYTES) {
                batcher.flush();
                bytes[0] = 0;
            }
        });
        batcher.flush();
    }

    private Collection<Share> shares(Batch batch, RowCodec codec) {
        DataFiles.Partitioner partitioner = layout.partitioner();
        if (partitioner == null) {
            Rows rows = Rows.shown(batch);
            return rows.count() == 0 ? List.of() : List.of(new Share(List.of(), NO_KEY, rows));
        }
        Map<ByteBuffer, Share> shares = new LinkedHashMap<>();
        Share last = null;
        for (int row = 0; row < batch.size(); row++) {
            if (batch.shows(row)) {
                List<@Nullable Object> values = partitioner.of(batch, row);
                if (last == null || !last.values.equals(values)) {
                    values.forEach(codec::add);
                    byte[] key = codec.take();
                    last = shares.computeIfAbsent(
                            ByteBuffer.wrap(key), absent -> new Share(new ArrayList<>(values), key, new Rows(8)));
                }
                last.rows.add(row);
            }
        }
        return shares.values();
    }

    /** Null if its rows must wait. Files are only ever added, so a partition that once waited always does. */
    private synchronized @Nullable Partition partition(Share share) {
        ByteBuffer key = ByteBuffer.wrap(share.key);
        Partition partition = partitions.get(key);
        if (partition == null && lanes.size() < mostFiles) {
            partition = new Partition();
            addLane(partition, share);
            partitions.put(key, partition);
        }
        return partition;
    }

    private Lane lock(Partition partition, Share share) {
        for (Lane lane : partition.lanes) {
            if (lane.lock.tryLock()) {
                return lane;
            }
        }
        Lane lane;
        synchronized (this) {
            lane = partition.large && !layout.merge() && lanes.size() < mostFiles
                    ? addLane(partition, share)
                    : partition.lanes.get(ThreadLocalRandom.current().nextInt(partition.lanes.size()));
        }
        lane.lock.lock();
        return lane;
    }

    private Lane addLane(Partition partition, Share share) {
        Lane lane = new Lane(drafts.apply(Collections.unmodifiableList(share.values)), new ReentrantLock());
        partition.lanes.add(lane);
        lanes.add(lane);
        return lane;
    }
}
