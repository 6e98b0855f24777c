package dev.firth.rows.files;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.sink.BatchWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Spreads the rows of any number of threads over files, by partition and size, in bounded memory. */
public final class DataFiles implements AutoCloseable {
    /** Tells a row's partition, as values that {@link RowCodec} can encode. Several threads may use one. */
    public interface Partitioner {
        List<@Nullable Object> of(Batch batch, int row);
    }

    /**
     * How files are cut.
     *
     * @param columns of the batches
     * @param stored how many of them, from the first, go into the files; the rest only tell the partition
     * @param partitioner absent where there is one partition
     * @param fileBytes no file is longer, unless one row makes it so
     * @param merge whether each partition gets as few files as that allows, however many threads write
     * @param fileRows no file has more; 0 for no limit
     */
    public record Layout(
            BatchEncoder.Format format,
            List<Column> columns,
            int stored,
            @Nullable Partitioner partitioner,
            long fileBytes,
            boolean merge,
            long fileRows) {
        public Layout(
                BatchEncoder.Format format,
                List<Column> columns,
                int stored,
                @Nullable Partitioner partitioner,
                long fileBytes,
                boolean merge) {
            this(format, columns, stored, partitioner, fileBytes, merge, 0);
        }
    }

    /** A finished local file, which is deleted once the consumer returns. */
    public record Written(Path file, List<@Nullable Object> partition, FileFacts facts) {}

    private final Scratch scratch = new Scratch();
    private final Round round;

    /** The consumer is called from any thread. No rows make no file. */
    public DataFiles(Layout layout, Consumer<Written> consumer) {
        this(layout, consumer, usualMemory());
    }

    public DataFiles(Layout layout, Consumer<Written> consumer, long memory) {
        round = new Round(layout, partition -> new Draft(layout, partition, scratch, consumer), memory, 0);
    }

    /** For all the files that a process has open. */
    public static long usualMemory() {
        return Runtime.getRuntime().maxMemory() / 4;
    }

    public BatchWriter writer() {
        return round::write;
    }

    /** Hands over the last files, after every writer has finished. */
    public void finish() {
        round.finish();
    }

    @Override
    public void close() {
        round.close();
        scratch.close();
    }
}
