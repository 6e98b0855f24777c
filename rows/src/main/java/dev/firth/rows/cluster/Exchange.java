package dev.firth.rows.cluster;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An attempt's records, packed into the blocks of a shuffle. In a block, each follows its length. A length of -1 is
 * followed by a failure, so that no reader takes the records of a failed task for all of them.
 */
final class Exchange {
    private static final int BLOCK_BYTES = 256 << 10;
    private static final int HELD_BYTES = 16 << 20;
    private static final int SPOILED = -1;

    private final Transport.Link link;
    private final int partitions;
    private final Map<Integer, ByteArrayOutputStream> blocks = new HashMap<>();
    private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
    private long held;
    private @Nullable Throwable faultOfTransport;

    Exchange(Transport.Link link, int partitions) {
        this.link = link;
        this.partitions = partitions;
    }

    void write(int partition, byte[] record) {
        if (partition < 0 || partition >= partitions) {
            throw new IllegalArgumentException("Partition " + partition + " of " + partitions);
        }
        ByteArrayOutputStream block = blocks.computeIfAbsent(partition, absent -> new ByteArrayOutputStream());
        block.writeBytes(length.putInt(0, record.length).array());
        block.writeBytes(record);
        held += Integer.BYTES + record.length;
        if (block.size() >= BLOCK_BYTES) {
            held -= block.size();
            blocks.remove(partition);
            link.output().accept(block.toByteArray(), partition);
        } else if (held >= HELD_BYTES) {
            finish();
        }
    }

    void finish() {
        rethrowFaultOfTransport();
        blocks.forEach((partition, block) -> link.output().accept(block.toByteArray(), partition));
        blocks.clear();
        held = 0;
    }

    void spoil(Failure failure) {
        byte[] reason =
                Wire.write(new Failure(failure.code(), failure.message(), failure.hint(), new StackTraceElement[0]));
        byte[] block = ByteBuffer.allocate(Integer.BYTES + reason.length)
                .putInt(SPOILED)
                .put(reason)
                .array();
        for (int partition = 0; partition < partitions; partition++) {
            link.output().accept(block, partition);
        }
    }

    void read(Consumer<byte[]> consumer, Runnable betweenBlocks) {
        for (ByteBuffer block = nextBlock(); block != null; block = nextBlock()) {
            while (block.hasRemaining()) {
                int size = block.getInt();
                byte[] record = new byte[size == SPOILED ? block.remaining() : size];
                block.get(record);
                if (size == SPOILED) {
                    throw Wire.read(record, Failure.class).exception();
                }
                consumer.accept(record);
            }
            betweenBlocks.run();
        }
    }

    /** Blocks that were lost with their machine are the transport's to make again, whatever the work made of that. */
    void rethrowFaultOfTransport() {
        if (faultOfTransport != null) {
            throw new IllegalStateException("A partition could not be fetched", faultOfTransport);
        }
    }

    private @Nullable ByteBuffer nextBlock() {
        try {
            return link.input().hasNext() ? ByteBuffer.wrap(link.input().next()) : null;
        } catch (Exception e) {
            // A transport in Scala throws checked exceptions unannounced.
            faultOfTransport = e;
            throw new IllegalStateException(e);
        }
    }
}
