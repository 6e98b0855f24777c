package dev.firth.overlay;

import java.io.IOException;
import java.util.BitSet;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.ManifestEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.jspecify.annotations.Nullable;

/** Iceberg's evaluators of one filter, for the files of one partition spec. */
final class SpecFilter {
    private final Expression filter;
    private final PartitionData blank;
    private final ManifestEvaluator manifests;
    private final @Nullable Evaluator partitions;
    private final @Nullable InclusiveMetricsEvaluator metrics;
    private final ResidualEvaluator residuals;
    private final String schemaJson;
    private final String specJson;

    SpecFilter(PartitionSpec spec, Scan scan) {
        this.filter = scan.filter();
        boolean exact = scan.caseSensitive();
        Expression projected = Projections.inclusive(spec, exact).project(filter);
        this.blank = new PartitionData(spec.partitionType());
        this.manifests = ManifestEvaluator.forPartitionFilter(projected, spec, exact);
        this.partitions = isTrue(projected) ? null : new Evaluator(spec.partitionType(), projected, exact);
        // With no filter, Iceberg keeps even the files without rows, which its evaluator rejects.
        this.metrics = isTrue(filter) ? null : new InclusiveMetricsEvaluator(spec.schema(), filter, exact);
        this.residuals = ResidualEvaluator.of(spec, filter, exact);
        this.schemaJson = SchemaParser.toJson(spec.schema());
        this.specJson = PartitionSpecParser.toJson(spec);
    }

    private static boolean isTrue(Expression expression) {
        return expression.op() == Expression.Operation.TRUE;
    }

    PartitionData blank() {
        return blank;
    }

    boolean mayMatch(ManifestFile manifest) {
        return manifests.eval(manifest);
    }

    boolean mayMatch(ContentFile<?> file) {
        return metrics == null || metrics.eval(file);
    }

    void keepPartitions(Block block, BitSet rows) throws IOException {
        if (partitions != null && !rows.isEmpty()) {
            block.keepPartitions(blank, partitions::eval, rows);
        }
    }

    FileScanTask task(DataFile file, DeleteFile[] deletes) {
        return new Task(file, deletes, this);
    }

    private static final class Task extends BaseFileScanTask {
        private static final long serialVersionUID = 1L;

        private final Expression filter;

        Task(DataFile file, DeleteFile[] deletes, SpecFilter of) {
            super(file, deletes, of.schemaJson, of.specJson, of.residuals);
            this.filter = of.filter;
        }

        /** Iceberg fails to test a prefix against a null partition value. The whole filter is always a right residual. */
        @Override
        public Expression residual() {
            try {
                return super.residual();
            } catch (NullPointerException nullPartition) {
                return filter;
            }
        }
    }
}
