package dev.firth.catalog.runner;

import dev.firth.formats.Json;
import dev.firth.formats.JsonFields;
import dev.firth.query.child.Message;
import dev.firth.storage.FirthException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended.
 *
 * @param summary one line
 * @param retryable whether another run may end otherwise, and cannot write anything twice
 * @param result what {@code --json} prints, cut to a mebibyte
 * @param error its {@code code}, {@code message} and {@code hint}
 * @param state of an incremental mapping, for its next run. With null, the old one still holds
 * @param counts of rows, by their names in the result
 */
@SuppressWarnings("ArrayRecordComponent")
public record Outcome(
        DisplayStatus status,
        String summary,
        boolean retryable,
        @Nullable Map<String, @Nullable Object> result,
        @Nullable Map<String, @Nullable Object> error,
        byte @Nullable [] state,
        Map<String, Long> counts) {
    private static final int LONGEST_SUMMARY = 300;

    public Outcome {
        summary = Bounds.cut(summary.replaceAll("[\\s\\p{Cc}]+", " ").strip(), LONGEST_SUMMARY);
    }

    /** Of a run that left no report. */
    static Outcome failed(DisplayStatus status, FirthException failure, boolean retryable) {
        return new Outcome(
                status,
                failure.getMessage(),
                retryable,
                null,
                Bounds.error(failure.code().name(), failure.getMessage(), failure.hint()),
                null,
                Map.of());
    }

    static Outcome of(Message done) {
        Map<String, Long> counts = new LinkedHashMap<>();
        ((Map<?, ?>) Objects.requireNonNull(done.fields().get("counts")))
                .forEach((name, count) -> counts.put(String.valueOf(name), (Long) count));
        return new Outcome(
                DisplayStatus.parse(done.text("status")),
                done.text("summary"),
                Boolean.TRUE.equals(done.fields().get("retryable")),
                object(done.fields().get("result")),
                object(done.fields().get("error")),
                done.body().length == 0 ? null : done.body(),
                counts);
    }

    private static @Nullable Map<String, @Nullable Object> object(@Nullable Object value) {
        return value instanceof Map<?, ?> map ? new JsonFields(map).copy() : null;
    }

    Message message() {
        return new Message(
                Message.Kind.DONE,
                0,
                Json.object(
                        "status", status,
                        "summary", summary,
                        "retryable", retryable,
                        "result", result,
                        "error", error,
                        "counts", counts),
                state == null ? new byte[0] : state);
    }
}
