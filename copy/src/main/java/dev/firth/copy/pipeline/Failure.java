package dev.firth.copy.pipeline;

import dev.firth.formats.Json;
import dev.firth.parity.CompareReport;
import dev.firth.parity.Status;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Why a step failed.
 *
 * @param code an {@link ErrorCode}'s name, or the status of a comparison in upper case
 */
public record Failure(String code, String message, String hint, int exitCode) {
    /** From the mildest. A difference is the verdict only if nothing else went wrong. */
    private static final List<Integer> SEVERITY = List.of(1, 4, 2, 3);

    public static Failure of(ErrorCode code, String message, String hint) {
        return new Failure(code.name(), message, hint, code.exitCode());
    }

    static Failure of(Throwable thrown) {
        FirthException known = FirthException.of(thrown);
        return of(known.code(), known.getMessage(), known.hint());
    }

    /** Null if the comparison passed. */
    static @Nullable Failure of(CompareReport report) {
        CompareReport.Counts counts = report.counts();
        String detail = counts == null
                ? Objects.requireNonNullElse(
                        report.cause(),
                        report.schemaDifferences().stream()
                                .map(CompareReport.SchemaDifference::column)
                                .toList()
                                .toString())
                : counts.onlyLeft() + " rows only on the left, " + counts.onlyRight() + " only on the right, "
                        + counts.changed() + " changed";
        return report.status().exitCode() == 0
                ? null
                : new Failure(
                        report.status().name(),
                        "The comparison ended as " + report.status() + ": " + detail,
                        "Run firth compare on the two tables for the details",
                        report.status().exitCode());
    }

    static @Nullable Failure worse(@Nullable Failure one, @Nullable Failure other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        return SEVERITY.indexOf(other.exitCode) > SEVERITY.indexOf(one.exitCode) ? other : one;
    }

    boolean isUnproven() {
        return exitCode == Status.REDUCED_FIDELITY.exitCode();
    }

    boolean is(ErrorCode other) {
        return code.equals(other.name());
    }

    /** The {@code error} object of a JSON reply. */
    public Map<String, @Nullable Object> fields() {
        return Json.object("code", code, "message", message, "hint", hint);
    }
}
