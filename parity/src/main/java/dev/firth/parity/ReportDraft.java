package dev.firth.parity;

import dev.firth.parity.CompareReport.Counts;
import dev.firth.parity.CompareReport.Difference;
import dev.firth.parity.CompareReport.Relaxed;
import dev.firth.parity.CompareReport.SchemaDifference;
import dev.firth.parity.Crew.Both;
import dev.firth.rows.Source;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers a report as a run goes on. */
final class ReportDraft {
    final List<String> warnings;

    @Nullable
    Counts counts;

    List<Difference> differences = List.of();
    CompareReport.@Nullable Recheck recheck;

    @Nullable
    String watermark;

    private final Both<Side> given;
    private final Sides sides;
    private List<SchemaDifference> schemaDifferences = List.of();
    private Relaxed relaxed = Relaxed.NONE;
    private @Nullable Examination examination;
    private Map<String, Long> changedColumns = Map.of();
    private CompareReport.@Nullable Keys keys;

    ReportDraft(Both<Side> given, Sides sides, List<String> warnings) {
        this.given = given;
        this.sides = sides;
        this.warnings = warnings;
    }

    void planned(Plan plan) {
        schemaDifferences = List.copyOf(plan.differences());
        relaxed = plan.relaxed();
        warnings.addAll(plan.warnings());
    }

    void examined(Examination done, Findings findings, Relaxed found) {
        relaxed = found;
        examination = done;
        counts = findings.counts(
                done.proofs().left().rows(), done.proofs().right().rows());
        changedColumns = findings.changedColumns();
        keys = done.keys(findings);
        if (keys != null) {
            warnOfKeys("left", keys.leftDuplicates(), keys.leftNulls(), keys.complete());
            warnOfKeys("right", keys.rightDuplicates(), keys.rightNulls(), keys.complete());
        }
    }

    CompareReport finish(Status status, long rowsRead, long bytesRead) {
        CompareReport.Table left = table(true);
        CompareReport.Table right = table(false);
        return new CompareReport(
                status,
                status == Status.NOT_READY ? "mirror_lag" : null,
                left,
                right,
                counts,
                examination == null ? null : examination.hash(),
                schemaDifferences,
                changedColumns,
                differences,
                keys,
                relaxed,
                recheck,
                watermark,
                rowsRead,
                bytesRead,
                List.copyOf(new LinkedHashSet<>(warnings)));
    }

    private void warnOfKeys(String side, long duplicates, long nulls, boolean complete) {
        String least = complete ? "" : "at least ";
        if (duplicates > 0) {
            warnings.add("The " + side + " side has duplicate keys: " + least + rows(duplicates)
                    + " beyond the first of each");
        }
        if (nulls > 0) {
            warnings.add("The " + side + " side has NULL keys, in " + least + rows(nulls));
        }
    }

    private CompareReport.Table table(boolean onTheLeft) {
        Source source = sides.get(onTheLeft);
        String name = onTheLeft ? "Left" : "Right";
        source.warnings().forEach(warning -> warnings.add(name + ": " + warning));
        if (examination != null) {
            examination.warnings(onTheLeft).forEach(warning -> warnings.add(name + ": " + warning));
        }
        Pushdown pushdown = examination == null ? null : examination.pushdowns().get(onTheLeft);
        String fallback = pushdown instanceof Pushdown.Declined declined ? declined.reason() : null;
        if (fallback != null) {
            warnings.add(name + ": The proof fell back to reading the rows out of the database, because " + fallback);
        }
        return new CompareReport.Table(
                given.get(onTheLeft).address(),
                source.format(),
                source.pin(),
                examination == null
                        ? null
                        : HexFormat.of()
                                .toHexDigits(examination.proofs().get(onTheLeft).hash()),
                pushdown instanceof Pushdown.Taken,
                fallback);
    }

    private static String rows(long count) {
        return count + (count == 1 ? " row" : " rows");
    }
}
