package dev.firth.catalog.runner;

import dev.firth.formats.Json;
import dev.firth.storage.FirthException;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing that was looked at before a run. */
public record Check(
        String name, Status status, String detail, @Nullable String hint) {
    /** One that was skipped never counts as passed. */
    public enum Status {
        PASSED,
        FAILED,
        WARNING,
        SKIPPED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Check passed(String name, String detail) {
        return new Check(name, Status.PASSED, detail, null);
    }

    static Check failed(String name, FirthException failure) {
        return new Check(name, Status.FAILED, failure.getMessage(), failure.hint());
    }

    static Check skipped(String name, String reason) {
        return new Check(name, Status.SKIPPED, reason, null);
    }

    static Check of(Map<?, ?> fields) {
        return new Check(
                String.valueOf(fields.get("name")),
                Status.valueOf(String.valueOf(fields.get("status")).toUpperCase(Locale.ROOT)),
                String.valueOf(fields.get("detail")),
                (String) fields.get("hint"));
    }

    public Map<String, @Nullable Object> fields() {
        return Json.object("name", name, "status", status.toString(), "detail", detail, "hint", hint);
    }
}
