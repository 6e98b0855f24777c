package dev.firth.parity;

import dev.firth.rows.Pin;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison found.
 *
 * @param cause why it is not ready, such as {@code mirror_lag}
 * @param counts absent where no rows were compared: for {@code fail_schema} and {@code not_ready}
 * @param hash {@code xxh3} or {@code md5}; absent where no proof was computed
 * @param relaxed how the comparison was less than exact
 * @param watermark the highest value that is proven, where a column is the watermark
 */
public record CompareReport(
        Status status,
        @Nullable String cause,
        Table left,
        Table right,
        @Nullable Counts counts,
        @Nullable String hash,
        List<SchemaDifference> schemaDifferences,
        Map<String, Long> changedColumns,
        List<Difference> differences,
        @Nullable Keys keys,
        Relaxed relaxed,
        @Nullable Recheck recheck,
        @Nullable String watermark,
        long rowsRead,
        long bytesRead,
        List<String> warnings) {

    /** The same, given that these columns were rounded before the comparison saw them. It is then no clean pass. */
    public CompareReport rounding(List<String> columns) {
        List<String> rounded = Stream.concat(relaxed.rounded.stream(), columns.stream())
                .distinct()
                .toList();
        return new CompareReport(
                status == Status.PASS_CLEAN && !rounded.isEmpty() ? Status.REDUCED_FIDELITY : status,
                cause,
                left,
                right,
                counts,
                hash,
                schemaDifferences,
                changedColumns,
                differences,
                keys,
                new Relaxed(rounded, relaxed.tolerances, relaxed.byLength, relaxed.skipped),
                recheck,
                watermark,
                rowsRead,
                bytesRead,
                warnings);
    }

    /**
     * One side.
     *
     * @param proof the sum of its rows' hashes, in hexadecimal
     * @param inDatabase whether a database computed that
     * @param fallback why a database did not
     */
    public record Table(
            String address,
            String format,
            Pin pin,
            @Nullable String proof,
            boolean inDatabase,
            @Nullable String fallback) {}

    /** Rows. Those that are {@code tolerated} differ only within a tolerance, and are not among the changed. */
    public record Counts(long left, long right, long onlyLeft, long onlyRight, long changed, long tolerated) {}

    /** A column, or a dotted path, with its type on each side. A side that lacks it has none. */
    public record SchemaDifference(
            String column, @Nullable String left, @Nullable String right) {}

    /**
     * One row. Values are as JSON has them.
     *
     * @param kind {@code only_left}, {@code only_right} or {@code changed}
     * @param left the whole row, or for a changed one the fields that differ
     * @param late whether a recheck no longer found it; absent without one
     */
    public record Difference(
            String kind,
            Map<String, @Nullable Object> key,
            @Nullable Map<String, @Nullable Object> left,
            @Nullable Map<String, @Nullable Object> right,
            @Nullable Boolean late) {}

    /**
     * Rows that repeat an earlier row's key, and rows with a NULL in theirs.
     *
     * @param complete whether all rows were looked at, or only the keys that differ
     */
    public record Keys(boolean complete, long leftDuplicates, long rightDuplicates, long leftNulls, long rightNulls) {}

    /**
     * What a pass does not prove.
     *
     * @param rounded columns that a side's reader rounds
     * @param tolerances the amount, by column
     * @param byLength binary columns of which only the lengths were compared
     * @param skipped columns that were left out
     */
    public record Relaxed(
            List<String> rounded, Map<String, String> tolerances, List<String> byLength, List<String> skipped) {
        static final Relaxed NONE = new Relaxed(List.of(), Map.of(), List.of(), List.of());
    }

    /** Of the rows that differed at the pins, how many agree at the latest versions, and how many still do not. */
    public record Recheck(long late, long lost, Pin left, Pin right) {}
}
