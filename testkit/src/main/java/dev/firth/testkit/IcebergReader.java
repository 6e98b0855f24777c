package dev.firth.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.IncrementalAppendScan;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.expressions.AggregateEvaluator;
import org.apache.iceberg.expressions.BoundAggregate;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/**
 * Reads an Iceberg table as an engine does, with Iceberg's library alone. Immutable: each refinement returns a new
 * reader.
 *
 * <p>It opens Parquet files itself because {@code IcebergGenerics} ignores the name mapping.
 */
public final class IcebergReader {
    /** An aggregate that Spark would take from manifests. The value is in {@link Row}'s form, and null over no rows. */
    public record Answer(@Nullable Object value) {}

    private final Table table;
    private final TableScan scan;
    private final @Nullable Filter filter;

    private IcebergReader(Table table, TableScan scan, @Nullable Filter filter) {
        this.table = table;
        this.scan = scan;
        this.filter = filter;
    }

    /** Opens a local metadata file, such as {@code file:///t/metadata/v1.metadata.json}. The location is literal. */
    public static IcebergReader open(String metadataLocation) {
        return open(metadataLocation, new LocalFileIO());
    }

    public static IcebergReader open(String metadataLocation, FileIO io) {
        Table table = new BaseTable(new StaticTableOperations(metadataLocation, io), metadataLocation);
        return new IcebergReader(table, table.newScan(), null);
    }

    public Table table() {
        return table;
    }

    /** Travels to a snapshot, and reads with that snapshot's schema. */
    public IcebergReader atSnapshot(long snapshotId) {
        return new IcebergReader(table, scan.useSnapshot(snapshotId), filter);
    }

    /** Lets Iceberg prune manifests, files and row groups by the filter, then tests the rows that are left. */
    public IcebergReader where(Filter condition) {
        if (filter != null) {
            throw new IllegalStateException("This reader has a filter already: " + filter);
        }
        return new IcebergReader(table, scan.filter(condition.expression()), condition);
    }

    public List<Row> rows() {
        return read(plan(scan.planFiles()), scan.schema());
    }

    /** The rows of a v3 table, with {@link Row#ROW_ID} and {@link Row#LAST_UPDATED}. */
    public List<Row> rowsWithLineage() {
        return read(
                plan(scan.planFiles()),
                TypeUtil.join(
                        scan.schema(),
                        new Schema(MetadataColumns.ROW_ID, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER)));
    }

    /** The rows that {@code append} snapshots added after the first snapshot, up to the second, in the current schema. */
    public List<Row> appendedRows(long afterSnapshotId, long toSnapshotId) {
        IncrementalAppendScan appends = table.newIncrementalAppendScan()
                .fromSnapshotExclusive(afterSnapshotId)
                .toSnapshot(toSnapshotId)
                .filter(scan.filter());
        return read(plan(appends.planFiles()), appends.schema());
    }

    /** How many data files are left after pruning. */
    public int plannedFiles() {
        return plan(scan.planFiles()).size();
    }

    /** {@code MIN(column)} from manifests, or empty if Spark would read rows for it. */
    public Optional<Answer> min(String column) {
        return pushDown(Expressions.min(column));
    }

    public Optional<Answer> max(String column) {
        return pushDown(Expressions.max(column));
    }

    /** {@code COUNT(column)}, which leaves out nulls. */
    public Optional<Answer> count(String column) {
        return pushDown(Expressions.count(column));
    }

    /** {@code COUNT(*)}. */
    public Optional<Answer> count() {
        return pushDown(Expressions.countStar());
    }

    private Optional<Answer> pushDown(Expression aggregate) {
        if (filter != null) {
            throw new IllegalStateException("Aggregates are modelled for whole tables only");
        }
        AggregateEvaluator evaluator = AggregateEvaluator.create(scan.schema(), List.of(aggregate));
        if (!metricsModeAllows(evaluator.aggregates().get(0))) {
            return Optional.empty();
        }
        for (FileScanTask task : plan(scan.includeColumnStats().planFiles())) {
            if (!task.deletes().isEmpty()) {
                return Optional.empty();
            }
            evaluator.update(task.file());
        }
        if (!evaluator.allAggregatorsValid()) {
            return Optional.empty();
        }
        Type type = evaluator.resultType().fields().get(0).type();
        return Optional.of(new Answer(IcebergValues.value(IdentityPartitionConverters.convertConstant(
                type, evaluator.result().get(0, Object.class)))));
    }

    /** The rules of Iceberg's {@code SparkScanBuilder}. */
    private boolean metricsModeAllows(BoundAggregate<?, ?> aggregate) {
        if (aggregate.op() == Expression.Operation.COUNT_STAR) {
            return true;
        }
        MetricsModes.MetricsMode mode = MetricsConfig.forTable(table).columnMode(aggregate.columnName());
        if (mode instanceof MetricsModes.None) {
            return false;
        }
        Type.TypeID type = aggregate.type().typeId();
        return aggregate.op() == Expression.Operation.COUNT
                || !(mode instanceof MetricsModes.Counts || type == Type.TypeID.STRING || type == Type.TypeID.BINARY);
    }

    /**
     * Iceberg can skip a row group whose only match for {@code >} or {@code >=} is NaN. No table metadata can prevent
     * that, so such a filter prunes manifests and files only.
     */
    private boolean rowGroupsMayHideNaN() {
        return filter != null
                && (filter.operator() == Filter.Operator.GT || filter.operator() == Filter.Operator.GT_EQ)
                && (filter.literals().get(0) instanceof Float
                        || filter.literals().get(0) instanceof Double);
    }

    private static List<FileScanTask> plan(CloseableIterable<FileScanTask> planned) {
        try (planned) {
            List<FileScanTask> tasks = new ArrayList<>();
            planned.forEach(tasks::add);
            return tasks;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads files that were planned elsewhere. */
    public List<Row> read(List<FileScanTask> tasks, Schema schema) {
        String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        List<Row> rows = new ArrayList<>();
        for (FileScanTask task : tasks) {
            GenericDeleteFilter deletes = new GenericDeleteFilter(table.io(), task, schema, schema);
            Schema required = deletes.requiredSchema();
            Map<Integer, ?> constants = PartitionUtil.constantsMap(task, IdentityPartitionConverters::convertConstant);
            Parquet.ReadBuilder file = Parquet.read(table.io().newInputFile(task.file()))
                    .project(required)
                    .split(task.start(), task.length())
                    .filter(rowGroupsMayHideNaN() ? Expressions.alwaysTrue() : task.residual())
                    .createReaderFunc(fileSchema -> GenericParquetReaders.buildReader(required, fileSchema, constants));
            if (mapping != null) {
                file.withNameMapping(NameMappingParser.fromJson(mapping));
            }
            try (CloseableIterable<Record> records = deletes.filter(file.build())) {
                records.forEach(record -> rows.add(IcebergValues.row(schema.asStruct(), record)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return filter == null ? rows : filter.select(rows);
    }
}
