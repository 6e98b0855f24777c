package dev.firth.formats.delta;

import io.delta.kernel.DataWriteContext;
import io.delta.kernel.Operation;
import io.delta.kernel.Table;
import io.delta.kernel.Transaction;
import io.delta.kernel.TransactionBuilder;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.internal.data.DefaultColumnarBatch;
import io.delta.kernel.defaults.internal.data.vector.DefaultGenericVector;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** A small local table of orders, partitioned by port, written by Delta Kernel for people to try Firth on. */
public final class SampleTable {
    private static final StructType SCHEMA = new StructType()
            .add("id", LongType.LONG)
            .add("item", StringType.STRING)
            .add("price", new DecimalType(8, 2))
            .add("port", StringType.STRING);

    private final Engine engine = DefaultEngine.create(configuration());
    private final Table table;
    private boolean exists;

    /** One row, less its port. */
    public record Order(long id, String item, BigDecimal price) {}

    /** The folder must hold no table yet. */
    public SampleTable(Path folder) {
        this.table = Table.forPath(engine, folder.toAbsolutePath().toString());
    }

    /** Commits one file of orders and returns the new version. */
    public long append(String port, List<Order> orders) {
        TransactionBuilder builder =
                table.createTransactionBuilder(engine, "Firth", exists ? Operation.WRITE : Operation.CREATE_TABLE);
        Transaction transaction = (exists
                        ? builder
                        : builder.withSchema(engine, SCHEMA).withPartitionColumns(engine, List.of("port")))
                .build(engine);
        Row state = transaction.getTransactionState(engine);
        Map<String, Literal> partition = Map.of("port", Literal.ofString(port));
        DataWriteContext context = Transaction.getWriteContext(engine, state, partition);
        try (var data = Transaction.transformLogicalData(
                        engine, state, Utils.singletonCloseableIterator(batch(port, orders)), partition);
                var files = engine.getParquetHandler()
                        .writeParquetFiles(context.getTargetDirectory(), data, context.getStatisticsColumns());
                var actions = CloseableIterable.inMemoryIterable(
                        Transaction.generateAppendActions(engine, state, files, context))) {
            exists = true;
            return transaction.commit(engine, actions).getVersion();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a checkpoint of the latest version. */
    public void checkpoint() {
        try {
            table.checkpoint(engine, table.getLatestSnapshot(engine).getVersion());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Snappy, as Spark and delta-rs write by default. */
    private static Configuration configuration() {
        Configuration configuration = new Configuration();
        configuration.set("parquet.compression", "SNAPPY");
        return configuration;
    }

    private static FilteredColumnarBatch batch(String port, List<Order> orders) {
        List<Object[]> columns = List.of(
                orders.stream().map(Order::id).toArray(),
                orders.stream().map(Order::item).toArray(),
                orders.stream().map(Order::price).toArray(),
                orders.stream().map(order -> port).toArray());
        ColumnVector[] vectors = new ColumnVector[columns.size()];
        for (int i = 0; i < vectors.length; i++) {
            vectors[i] = DefaultGenericVector.fromArray(SCHEMA.at(i).getDataType(), columns.get(i));
        }
        return new FilteredColumnarBatch(new DefaultColumnarBatch(orders.size(), SCHEMA, vectors), Optional.empty());
    }
}
