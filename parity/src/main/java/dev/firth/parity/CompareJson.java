package dev.firth.parity;

import dev.firth.formats.Json;
import dev.firth.parity.CompareReport.Counts;
import dev.firth.rows.Pin;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A comparison's report for scripts. Every field is always there, and null where it is not known. */
public final class CompareJson {
    private CompareJson() {}

    public static Map<String, @Nullable Object> of(CompareReport report) {
        Counts counts = report.counts();
        return Json.object(
                "status", report.status(),
                "cause", report.cause(),
                "left_rows", part(counts, Counts::left),
                "right_rows", part(counts, Counts::right),
                "only_left", part(counts, Counts::onlyLeft),
                "only_right", part(counts, Counts::onlyRight),
                "changed", part(counts, Counts::changed),
                "tolerated", part(counts, Counts::tolerated),
                "left", table(report.left()),
                "right", table(report.right()),
                "hash", report.hash(),
                "schema_differences",
                        report.schemaDifferences().stream()
                                .map(CompareJson::schemaDifference)
                                .toList(),
                "changed_columns", report.changedColumns(),
                "differences",
                        report.differences().stream()
                                .map(CompareJson::difference)
                                .toList(),
                "keys", part(report.keys(), CompareJson::keys),
                "rounded_columns", report.relaxed().rounded(),
                "tolerances", report.relaxed().tolerances(),
                "length_only_columns", report.relaxed().byLength(),
                "skipped_columns", report.relaxed().skipped(),
                "recheck", part(report.recheck(), CompareJson::recheck),
                "watermark", report.watermark(),
                "rows_read", report.rowsRead(),
                "bytes_read", report.bytesRead(),
                "warnings", report.warnings());
    }

    private static <T> @Nullable Object part(@Nullable T whole, Function<T, Object> part) {
        return whole == null ? null : part.apply(whole);
    }

    private static Object table(CompareReport.Table table) {
        return Json.object(
                "address", table.address(),
                "format", table.format(),
                "pin", pin(table.pin()),
                "proof", table.proof(),
                "in_database", table.inDatabase(),
                "fallback", table.fallback());
    }

    public static Object pin(Pin pin) {
        return Json.object("kind", pin.kind(), "value", pin.value());
    }

    private static Object schemaDifference(CompareReport.SchemaDifference difference) {
        return Json.object("column", difference.column(), "left", difference.left(), "right", difference.right());
    }

    private static Object difference(CompareReport.Difference difference) {
        return Json.object(
                "kind", difference.kind(),
                "key", difference.key(),
                "left", difference.left(),
                "right", difference.right(),
                "late", difference.late());
    }

    private static Object keys(CompareReport.Keys keys) {
        return Json.object(
                "complete", keys.complete(),
                "left_duplicates", keys.leftDuplicates(),
                "right_duplicates", keys.rightDuplicates(),
                "left_nulls", keys.leftNulls(),
                "right_nulls", keys.rightNulls());
    }

    private static Object recheck(CompareReport.Recheck recheck) {
        return Json.object(
                "late",
                recheck.late(),
                "lost",
                recheck.lost(),
                "left_pin",
                pin(recheck.left()),
                "right_pin",
                pin(recheck.right()));
    }
}
