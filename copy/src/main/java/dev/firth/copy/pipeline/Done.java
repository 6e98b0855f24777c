package dev.firth.copy.pipeline;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one attempt at a step ended.
 *
 * @param settled whether another attempt must not follow, because this one may have written its rows
 */
public record Done(
        Map<String, ? extends @Nullable Object> output,
        Rows rows,
        List<String> warnings,
        @Nullable Failure failure,
        boolean settled) {
    /** The rows of copies. */
    public record Rows(long read, long written, long rejected) {
        public static final Rows NONE = new Rows(0, 0, 0);

        Rows plus(Rows other) {
            return new Rows(read + other.read, written + other.written, rejected + other.rejected);
        }
    }

    public static Done with(Map<String, ? extends @Nullable Object> output) {
        return new Done(output, Rows.NONE, List.of(), null, false);
    }

    /** With null, it succeeded. */
    public static Done failing(@Nullable Failure failure) {
        return new Done(Map.of(), Rows.NONE, List.of(), failure, false);
    }
}
