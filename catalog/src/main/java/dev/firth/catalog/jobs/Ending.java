package dev.firth.catalog.jobs;

import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.catalog.runner.Outcome;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended, whether or not a child process got to say.
 *
 * @param retryable whether another attempt may do better, and can write nothing twice
 */
record Ending(
        DisplayStatus status,
        String summary,
        boolean retryable,
        @Nullable Map<String, ?> result,
        @Nullable Map<String, ?> error,
        Map<String, Long> counts) {

    static Ending of(Outcome outcome) {
        return new Ending(
                outcome.status(),
                outcome.summary(),
                outcome.retryable(),
                outcome.result(),
                outcome.error(),
                outcome.counts());
    }

    /** Of a run that could not start. */
    static Ending refused(FirthException cause) {
        return new Ending(
                DisplayStatus.ERROR, cause.getMessage(), cause.code().retryable(), null, cause.fields(), Map.of());
    }

    static Ending cancelled(String summary) {
        return new Ending(DisplayStatus.CANCELLED, summary, false, null, null, Map.of());
    }

    static Ending lost(String message, String hint, @Nullable Map<String, ?> result) {
        Map<String, ?> error = new FirthException(ErrorCode.INTERRUPTED, message, hint).fields();
        return new Ending(DisplayStatus.LOST, message, false, result, error, Map.of());
    }
}
