package dev.firth.catalog.jobs;

import dev.firth.catalog.sql.ObjectType;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A saved comparison, or a saved pipeline. */
public enum JobKind {
    MAPPING,
    PIPELINE;

    private static final List<String> COMMON = List.of(
            "comment",
            "enabled",
            "owner",
            "schedule",
            "time_zone",
            "on_commit",
            "retries",
            "retry_interval_seconds",
            "timeout_seconds",
            "webhook");

    public static JobKind of(ObjectType type) {
        return valueOf(type.name());
    }

    static JobKind parse(String stored) {
        return valueOf(stored.toUpperCase(Locale.ROOT));
    }

    /** What a definition may have besides its name. */
    public List<String> fields() {
        Stream<String> own = this == MAPPING
                ? Stream.of("left", "right", "options", "incremental")
                : Stream.of("definition", "parameters");
        return Stream.concat(own, COMMON.stream()).toList();
    }

    ObjectType type() {
        return ObjectType.valueOf(name());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
