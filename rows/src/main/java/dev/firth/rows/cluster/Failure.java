package dev.firth.rows.cluster;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;

/** A failure as a value, on its way to the driver. */
public record Failure(ErrorCode code, String message, String hint, StackTraceElement[] trace) {
    public static Failure of(Throwable thrown) {
        FirthException known = FirthException.of(thrown);
        return new Failure(known.code(), known.getMessage(), known.hint(), thrown.getStackTrace());
    }

    /** The same, with the way out that holds for an executor. */
    public Failure onExecutor() {
        return code == ErrorCode.OUT_OF_MEMORY
                ? new Failure(
                        code,
                        message,
                        "Give the executors more, as in --executor-memory 4g, or fewer cores each",
                        trace)
                : this;
    }

    public FirthException exception() {
        FirthException exception = new FirthException(code, message, hint);
        exception.setStackTrace(trace);
        return exception;
    }
}
