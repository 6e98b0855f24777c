package dev.firth.catalog.status;

import dev.firth.formats.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the last look at a mirror or a link found.
 *
 * @param seen when that was. Of two findings, the later holds
 * @param checked when it was last known to hold every commit
 * @param refreshed when it last moved
 * @param waiting since when the oldest commit that it lacks has waited
 * @param tree whether its source is a tree table
 */
public record Freshness(
        Instant seen,
        @Nullable Instant checked,
        @Nullable Instant refreshed,
        @Nullable Instant waiting,
        @Nullable Long deltaVersion,
        boolean tree,
        @Nullable Problem error,
        List<String> warnings) {
    public static final Freshness UNKNOWN =
            new Freshness(Instant.EPOCH, null, null, null, null, false, null, List.of());

    public static Freshness parse(String json) throws IOException {
        Map<?, ?> fields = Json.parseObject(json);
        return new Freshness(
                Instant.ofEpochMilli(fields.get("seen") instanceof Long millis ? millis : 0),
                time(fields.get("checked")),
                time(fields.get("refreshed")),
                time(fields.get("waiting")),
                (Long) fields.get("delta-version"),
                fields.containsKey("tree"),
                fields.get("error") instanceof Map<?, ?> error
                        ? new Problem(
                                String.valueOf(error.get("code")),
                                String.valueOf(error.get("message")),
                                String.valueOf(error.get("hint")))
                        : null,
                fields.get("warnings") instanceof List<?> texts
                        ? texts.stream().map(String::valueOf).toList()
                        : List.of());
    }

    /** As the store keeps it. */
    public String toJson() {
        Map<String, @Nullable Object> fields = Json.object(
                "seen",
                millis(seen),
                "checked",
                millis(checked),
                "refreshed",
                millis(refreshed),
                "waiting",
                millis(waiting),
                "delta-version",
                deltaVersion,
                "tree",
                tree ? Boolean.TRUE : null,
                "error",
                error == null ? null : error.fields(),
                "warnings",
                warnings.isEmpty() ? null : warnings);
        fields.values().removeIf(value -> value == null);
        return Json.write(fields);
    }

    /** After a look that began at this time and found nothing new. */
    public Freshness stillCurrent(Instant time) {
        return new Freshness(time, time, refreshed, null, deltaVersion, tree, null, warnings);
    }

    /** As of now. */
    public Freshness behind(@Nullable Instant since, @Nullable Problem problem) {
        return new Freshness(Instant.now(), checked, refreshed, since, deltaVersion, tree, problem, warnings);
    }

    public Freshness orLater(Freshness other) {
        return other.seen.isBefore(seen) ? this : other;
    }

    private static @Nullable Instant time(@Nullable Object millis) {
        return millis instanceof Long number ? Instant.ofEpochMilli(number) : null;
    }

    private static @Nullable Long millis(@Nullable Instant time) {
        return time == null ? null : time.toEpochMilli();
    }
}
