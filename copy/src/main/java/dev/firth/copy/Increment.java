package dev.firth.copy;

import org.jspecify.annotations.Nullable;

/**
 * How a copy finds what is new since its last run.
 *
 * @param watermark a column that grows with each write; null to use the source's own history
 * @param everyChange whether each commit's changes are written, and not only the net ones
 * @param systemColumns whether rows tell their change, version and time
 * @param skipFirstLoad whether the first run only notes where the source stands
 * @param stream the name of the cursor in the sink; null for one that is made from the source's address
 * @param oldRows whether a net update that the source itself pairs, as Snowflake does, is written as its old row too
 */
public record Increment(
        @Nullable String watermark,
        boolean everyChange,
        boolean systemColumns,
        boolean skipFirstLoad,
        @Nullable String stream,
        boolean oldRows) {
    public static final Increment NET = new Increment(null, false, false, false, null);

    public Increment(
            @Nullable String watermark,
            boolean everyChange,
            boolean systemColumns,
            boolean skipFirstLoad,
            @Nullable String stream) {
        this(watermark, everyChange, systemColumns, skipFirstLoad, stream, false);
    }

    public static Increment by(String watermark) {
        return new Increment(watermark, false, false, false, null);
    }
}
