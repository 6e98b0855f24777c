package dev.firth.catalog.jobs;

import dev.firth.catalog.access.Vault;
import dev.firth.catalog.runner.Schedule;
import dev.firth.formats.Json;
import dev.firth.formats.JsonFields;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A job's definition, but for its name and its owner.
 *
 * @param webhook in the vault's form
 */
record JobSpec(
        Work work,
        @Nullable String comment,
        boolean enabled,
        @Nullable String schedule,
        String timeZone,
        List<String> onCommit,
        long retries,
        long retryIntervalSeconds,
        @Nullable Long timeoutSeconds,
        @Nullable String webhook) {
    static final String MASK = "****";

    private static final long MOST_RETRIES = 100;
    private static final long USUAL_INTERVAL = 30;
    private static final long A_DAY = 86_400;

    /** The store has the same fields as a caller, but for those with secrets. */
    static JobSpec of(JsonFields fields, Work work, @Nullable String webhook) {
        return new JobSpec(
                work,
                fields.optionalText("comment"),
                fields.flag("enabled", true),
                fields.optionalText("schedule"),
                Objects.requireNonNullElse(fields.optionalText("time_zone"), "UTC"),
                fields.texts("on_commit").stream().distinct().toList(),
                Objects.requireNonNullElse(fields.number("retries", 0, MOST_RETRIES), 0L),
                Objects.requireNonNullElse(fields.number("retry_interval_seconds", 0, A_DAY), USUAL_INTERVAL),
                fields.number("timeout_seconds", 1, 30 * A_DAY),
                webhook);
    }

    static JobSpec stored(JobKind kind, String json) {
        JsonFields fields = JsonFields.parse(json);
        return of(fields, Work.stored(kind, fields), fields.optionalText("webhook"));
    }

    String stored() {
        return Json.write(fields(work.stored(), webhook));
    }

    /** With its secrets masked, in a form that a caller may send back to keep them. */
    Map<String, @Nullable Object> shown() {
        return fields(
                work instanceof Work.Pipeline pipeline
                        ? Json.object(
                                "definition",
                                pipeline.definition(),
                                "parameters",
                                pipeline.parameters().shown())
                        : work.stored(),
                webhook == null ? null : Vault.shown(webhook));
    }

    /** The first slot after a time, both in milliseconds, or null if it runs on no schedule. */
    @Nullable
    Long slotAfter(long time) {
        return !enabled || schedule == null
                ? null
                : Schedule.parse(schedule, timeZone)
                        .next(Instant.ofEpochMilli(time))
                        .toEpochMilli();
    }

    boolean hasScheduleOf(JobSpec other) {
        return enabled == other.enabled && Objects.equals(schedule, other.schedule) && timeZone.equals(other.timeZone);
    }

    boolean watches() {
        return enabled && !onCommit.isEmpty();
    }

    private Map<String, @Nullable Object> fields(Map<String, @Nullable Object> ofWork, @Nullable String hook) {
        ofWork.putAll(Json.object(
                "comment", comment,
                "enabled", enabled,
                "schedule", schedule,
                "time_zone", timeZone,
                "on_commit", onCommit,
                "retries", retries,
                "retry_interval_seconds", retryIntervalSeconds,
                "timeout_seconds", timeoutSeconds,
                "webhook", hook));
        return ofWork;
    }
}
