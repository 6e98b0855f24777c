package dev.firth.copy.pipeline;

import dev.firth.formats.Json;
import dev.firth.parity.CompareOptions;
import dev.firth.parity.CompareReport;
import dev.firth.parity.Comparison;
import dev.firth.parity.Side;
import dev.firth.rows.address.Tables;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A comparison, which fails unless the tables are proven equal. */
record CompareWork(Side left, Side right, CompareOptions options) implements Work {
    @Override
    public Done run(Scope scope) {
        CompareReport report;
        try (Tables tables = scope.tables()) {
            report = Comparison.run(tables, left, right, options.reportingTo(scope.progress()));
        }
        Map<String, @Nullable Object> output =
                Json.object("status", report.status().toString());
        CompareReport.Counts counts = report.counts();
        if (counts != null) {
            output.putAll(Json.object(
                    "left_rows", counts.left(),
                    "right_rows", counts.right(),
                    "only_left", counts.onlyLeft(),
                    "only_right", counts.onlyRight(),
                    "changed", counts.changed()));
        }
        return new Done(output, Done.Rows.NONE, report.warnings(), Failure.of(report), false);
    }

    @Override
    public List<String> plan(Scope scope) {
        return List.of("Compare " + left.address() + " with " + right.address());
    }

    @Override
    public boolean isHeavy() {
        return true;
    }

    @Override
    public boolean onlyReads() {
        return true;
    }
}
