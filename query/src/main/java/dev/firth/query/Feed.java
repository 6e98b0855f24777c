package dev.firth.query;

import dev.firth.query.child.Child;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Part;
import dev.firth.storage.FirthException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * The table function through which DuckDB gets rows. Parts push batches and DuckDB pulls them, so readers fill a short
 * queue, and stand still when a query has had enough.
 */
final class Feed implements DuckDBTableFunction<Feed.Input, Feed.Scan, Object>, AutoCloseable {
    private static final String NAME = "firth_rows";

    /** As many rows as DuckDB takes at once. */
    private static final int CHUNK = 2048;

    private static final Chunk LAST = new Chunk(0, List.of());

    private final List<Input> inputs = new CopyOnWriteArrayList<>();
    private final ExecutorService readers = Executors.newCachedThreadPool(Child::daemon);
    private final AtomicReference<@Nullable FirthException> failure = new AtomicReference<>();
    private int threads = 1;

    /**
     * A table at its pin.
     *
     * @param rows about how many, or -1
     * @param parts for the columns that the query turns out to need
     */
    record Input(List<Column> columns, long rows, Function<List<Column>, List<Part>> parts) {
        /** Why a column cannot be read, or null. */
        @Nullable
        String obstacle(Column column) {
            return Transport.obstacle(columns, column);
        }
    }

    private record Chunk(int rows, List<Consumer<DuckDBWritableVector>> columns) {}

    void register(Connection connection, int threadCount) throws SQLException {
        threads = threadCount;
        try (DuckDBTableFunctionBuilder builder = DuckDBFunctions.tableFunction()) {
            builder.withName(NAME)
                    .withParameter(DuckDBColumnType.INTEGER)
                    .withProjectionPushdown()
                    .withFunction(this)
                    .register(connection);
        }
    }

    int inputs() {
        return inputs.size();
    }

    /** Returns a SELECT of the input's rows. */
    String add(Input input) {
        StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM " + NAME + "(" + inputs.size() + ")");
        for (int i = 0; i < input.columns.size(); i++) {
            Column column = input.columns.get(i);
            String value = input.obstacle(column) == null ? Transport.received(column.type(), "c" + i) : "c" + i;
            select.add(value + " AS " + Sql.name(column.name()));
        }
        inputs.add(input);
        return select.toString();
    }

    /** The first failure of a reader, of which DuckDB passes on only the text. */
    @Nullable
    FirthException failure() {
        return failure.get();
    }

    @Override
    public Input bind(DuckDBTableFunctionBindInfo info) throws SQLException {
        Input input = inputs.get(info.getParameter(0).getInt());
        // DuckDB asks for the first column where it needs none.
        info.addResultColumn("nothing", DuckDBColumnType.BOOLEAN);
        for (int i = 0; i < input.columns.size(); i++) {
            Column column = input.columns.get(i);
            try (DuckDBLogicalType type =
                    Transport.carrier(input.obstacle(column) == null ? column.type() : ColumnType.STRING)) {
                info.addResultColumn("c" + i, type);
            }
        }
        if (input.rows >= 0) {
            info.setCardinality(input.rows, false);
        }
        return input;
    }

    @Override
    public Scan init(DuckDBTableFunctionInitInfo info) {
        Input input = info.getBindData();
        Scan scan = new Scan(input);
        for (int i = 0; i < info.getColumnCount(); i++) {
            long index = info.getColumnIndex(i);
            if (index > 0) {
                scan.wanted.add(input.columns.get((int) index - 1));
                scan.targets.add(i);
            }
        }
        info.setMaxThreads(threads);
        return scan;
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter output) throws InterruptedException {
        Scan scan = info.getInitData();
        Chunk chunk = scan.next();
        for (int i = 0; i < chunk.columns.size(); i++) {
            chunk.columns.get(i).accept(output.vector(scan.targets.get(i)));
        }
        return chunk.rows;
    }

    @Override
    public void close() {
        readers.shutdownNow();
    }

    /** One pass over an input, which starts when its first rows are asked for. */
    final class Scan {
        private final Input input;
        private final List<Column> wanted = new ArrayList<>();
        private final List<Integer> targets = new ArrayList<>();
        private final BlockingQueue<Chunk> chunks = new ArrayBlockingQueue<>(2 * threads + 2);
        private final Queue<Part> parts = new ConcurrentLinkedQueue<>();
        private final AtomicBoolean started = new AtomicBoolean();
        private final AtomicInteger running = new AtomicInteger();

        Scan(Input input) {
            this.input = input;
        }

        private Chunk next() throws InterruptedException {
            if (started.compareAndSet(false, true)) {
                start(this::plan);
            }
            Chunk chunk = chunks.take();
            if (chunk.rows == 0) {
                // For the other threads that wait.
                chunks.put(LAST);
            }
            FirthException failed = failure.get();
            if (failed != null) {
                throw failed;
            }
            return chunk;
        }

        private void start(Runnable task) {
            running.incrementAndGet();
            readers.execute(() -> {
                try {
                    task.run();
                } catch (RuntimeException | Error e) {
                    failure.compareAndSet(null, FirthException.of(e));
                }
                if (running.decrementAndGet() == 0) {
                    put(LAST);
                }
            });
        }

        private void plan() {
            for (Column column : wanted) {
                String obstacle = input.obstacle(column);
                if (obstacle != null) {
                    throw QueryErrors.unreadable(column.name(), obstacle);
                }
            }
            List<Part> files = input.parts.apply(wanted);
            files.forEach(file -> parts.addAll(files.size() < threads ? file.split() : List.of(file)));
            for (int more = Math.min(threads, parts.size()) - 1; more > 0; more--) {
                start(this::read);
            }
            read();
        }

        private void read() {
            for (Part part = parts.poll(); part != null && isWanted(); part = parts.poll()) {
                part.read(this::pass);
            }
        }

        private boolean pass(Batch batch) {
            int[] rows = new int[Math.min(CHUNK, batch.size())];
            for (int row = 0; row < batch.size() && isWanted(); ) {
                int count = 0;
                for (; row < batch.size() && count < rows.length; row++) {
                    if (batch.shows(row)) {
                        rows[count++] = row;
                    }
                }
                if (count > 0) {
                    List<Consumer<DuckDBWritableVector>> columns = new ArrayList<>();
                    for (int i = 0; i < wanted.size(); i++) {
                        columns.add(
                                Transport.pack(wanted.get(i), batch.vectors().get(i), rows, count));
                    }
                    put(new Chunk(count, columns));
                }
            }
            return isWanted();
        }

        private boolean isWanted() {
            return failure.get() == null && !readers.isShutdown();
        }

        private void put(Chunk chunk) {
            try {
                chunks.put(chunk);
            } catch (InterruptedException ended) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
