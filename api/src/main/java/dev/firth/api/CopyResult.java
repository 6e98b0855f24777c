package dev.firth.api;

import dev.firth.copy.CopyJson;
import dev.firth.copy.CopyReport;
import dev.firth.formats.Json;
import java.util.List;
import java.util.Optional;

/** What a copy did, or in a dry run would do. */
public final class CopyResult {
    private final CopyReport report;

    CopyResult(CopyReport report) {
        this.report = report;
    }

    /** Returns {@code copied}, {@code no_new_data}, or {@code planned} for a dry run. A later release may add others. */
    public String status() {
        return report.outcome().toString();
    }

    /** Returns how many rows were read, with the rejected ones. */
    public long rowsRead() {
        return report.rowsRead();
    }

    /** Returns how many rows were inserted or updated. */
    public long rowsWritten() {
        return report.rowsWritten();
    }

    /** Returns how many rows were deleted by key or as changes. */
    public long rowsDeleted() {
        return report.loaded().deleted();
    }

    /** Returns how many bad rows were set aside. */
    public long rowsRejected() {
        return report.rowsRejected();
    }

    /** Returns the comparison of what the sink should hold, on the left, with what it does, if the option {@code verify} made one. */
    public Optional<CompareResult> proof() {
        return Optional.ofNullable(report.proof()).map(CompareResult::new);
    }

    /** Returns whether there is a proof, and it passed. */
    public boolean isVerified() {
        return proof().filter(CompareResult::isEqual).isPresent();
    }

    /** Returns what the user should know, though the run went on. */
    public List<String> warnings() {
        return List.copyOf(report.warnings());
    }

    /** Returns the whole report, as {@code firth copy --json} prints it. */
    public String toJson() {
        return Json.write(CopyJson.of(report));
    }

    @Override
    public String toString() {
        return status() + ": " + rowsWritten() + " rows written";
    }
}
