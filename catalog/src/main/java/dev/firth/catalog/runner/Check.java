package dev.firth.catalog.runner;

import dev.firth.formats.Json;
import dev.firth.storage.FirthException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing that was tried of a definition. */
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

    public static Check passed(String name, String detail) {
        return new Check(name, Status.PASSED, detail, null);
    }

    public static Check failed(String name, FirthException failure) {
        return new Check(name, Status.FAILED, failure.getMessage(), failure.hint());
    }

    public static Check skipped(String name, String reason) {
        return new Check(name, Status.SKIPPED, reason, null);
    }

    public static Check of(Map<?, ?> fields) {
        return new Check(
                String.valueOf(fields.get("name")),
                Status.valueOf(String.valueOf(fields.get("status")).toUpperCase(Locale.ROOT)),
                String.valueOf(fields.get("detail")),
                (String) fields.get("hint"));
    }

    /** Passed with this detail, unless the work fails. */
    public static Check of(String name, String detail, Runnable work) {
        try {
            work.run();
            return passed(name, detail);
        } catch (FirthException e) {
            return failed(name, e);
        }
    }

    /** The checks with their verdict, which is no pass where nothing was tried. */
    public static Map<String, @Nullable Object> report(List<Check> checks) {
        List<Status> all = checks.stream().map(Check::status).toList();
        Status verdict = all.contains(Status.FAILED)
                ? Status.FAILED
                : all.contains(Status.WARNING) || !all.contains(Status.PASSED) ? Status.WARNING : Status.PASSED;
        return Json.object(
                "status", verdict, "checks", checks.stream().map(Check::fields).toList());
    }

    public Map<String, @Nullable Object> fields() {
        return Json.object("name", name, "status", status.toString(), "detail", detail, "hint", hint);
    }
}
