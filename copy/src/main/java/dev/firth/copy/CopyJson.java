package dev.firth.copy;

import dev.firth.formats.Json;
import dev.firth.parity.CompareJson;
import dev.firth.parity.CompareReport;
import dev.firth.rows.sink.Loaded;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A copy's report for scripts. */
public final class CopyJson {
    private CopyJson() {}

    public static Map<String, @Nullable Object> of(CopyReport report) {
        Loaded loaded = report.loaded();
        CompareReport proof = report.proof();
        return Json.object(
                "status", report.outcome().toString(),
                "rows_read", report.rowsRead(),
                "rows_written", report.rowsWritten(),
                "rows_rejected", report.rowsRejected(),
                "rows_inserted", loaded.inserted(),
                "rows_updated", loaded.updated(),
                "rows_deleted", loaded.deleted(),
                "files_written", loaded.files(),
                "route", report.route(),
                "source", Json.object("format", report.sourceFormat(), "pin", CompareJson.pin(report.sourcePin())),
                "sink", Json.object("format", report.sinkFormat(), "pin", CompareJson.pin(loaded.pin())),
                "plan", report.plan(),
                "verify", proof == null ? null : CompareJson.of(proof),
                "milliseconds", report.took().toMillis(),
                "warnings", report.warnings());
    }
}
