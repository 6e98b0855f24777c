package dev.firth.api;

import dev.firth.formats.Json;
import dev.firth.parity.CompareJson;
import dev.firth.parity.CompareReport;
import dev.firth.parity.CompareReport.Counts;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;

/** What a comparison found. The counts are absent where no rows were compared, as when the schemas differ. */
public final class CompareResult {
    private final CompareReport report;

    CompareResult(CompareReport report) {
        this.report = report;
    }

    /** Returns {@code pass_clean}, {@code no_new_data}, {@code fail_count}, {@code fail_field}, {@code fail_schema}, {@code not_ready} or {@code reduced_fidelity}. A later release may add others. */
    public String status() {
        return report.status().toString();
    }

    /** Returns whether the tables are proven equal. With {@code not_ready} and {@code reduced_fidelity} they are neither that nor different. */
    public boolean isEqual() {
        return report.status().exitCode() == 0;
    }

    /** Returns whether the tables are shown to differ. */
    public boolean isDifferent() {
        return report.status().exitCode() == 1;
    }

    /** Returns the number of rows on the left. */
    public OptionalLong leftRows() {
        return count(Counts::left);
    }

    /** Returns the number of rows on the right. */
    public OptionalLong rightRows() {
        return count(Counts::right);
    }

    /** Returns how many rows are only on the left. */
    public OptionalLong onlyLeft() {
        return count(Counts::onlyLeft);
    }

    /** Returns how many rows are only on the right. */
    public OptionalLong onlyRight() {
        return count(Counts::onlyRight);
    }

    /** Returns how many rows have the same key on both sides, and other values. */
    public OptionalLong changed() {
        return count(Counts::changed);
    }

    /** Returns the first rows that differ, as many as the option {@code show} says. */
    public List<Difference> differences() {
        return report.differences().stream().map(Difference::new).toList();
    }

    /** Returns what the user should know, though the run went on. */
    public List<String> warnings() {
        return List.copyOf(report.warnings());
    }

    /** Returns the whole report, as {@code firth compare --json} prints it. */
    public String toJson() {
        return Json.write(CompareJson.of(report));
    }

    @Override
    public String toString() {
        return status();
    }

    private OptionalLong count(ToLongFunction<Counts> part) {
        Counts counts = report.counts();
        return counts == null ? OptionalLong.empty() : OptionalLong.of(part.applyAsLong(counts));
    }
}
