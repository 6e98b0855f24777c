package dev.firth.rows.cluster;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.Objects;

/** A task's failure, on its way to the driver. */
record Failure(ErrorCode code, String message, String hint, StackTraceElement[] trace) {
    static Failure of(Throwable thrown) {
        FirthException known = FirthException.of(thrown);
        String hint = known.code() == ErrorCode.OUT_OF_MEMORY
                ? "Give the executors more, as in --executor-memory 4g, or fewer cores each"
                : known.hint();
        return new Failure(known.code(), Objects.requireNonNull(known.getMessage()), hint, thrown.getStackTrace());
    }

    FirthException exception() {
        FirthException exception = new FirthException(code, message, hint);
        exception.setStackTrace(trace);
        return exception;
    }
}
