package dev.firth.storage;

import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A failure that a user can act on: its message names the cause and its hint the way out. Neither holds a secret. */
public final class FirthException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final String message;
    private final String hint;
    private int line;
    private int column;

    public FirthException(ErrorCode code, String message, String hint) {
        this(code, message, hint, null);
    }

    public FirthException(ErrorCode code, String message, String hint, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.message = message;
        this.hint = hint;
    }

    /** Any failure as one of these: the one among its causes, or else what can be said of it. */
    public static FirthException of(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof FirthException known) {
                return known;
            } else if (cause instanceof OutOfMemoryError) {
                return new FirthException(
                        ErrorCode.OUT_OF_MEMORY, "Firth ran out of memory", "Give it more, as in FIRTH_OPTS=-Xmx2g");
            }
        }
        return failure instanceof UncheckedIOException
                ? new FirthException(
                        ErrorCode.STORAGE_FAILED,
                        "A local file could not be used: " + failure.getMessage(),
                        "Check the permissions and the free space, also of the temporary folder")
                : new FirthException(
                        ErrorCode.INTERNAL,
                        "Firth hit a bug: " + failure,
                        "Run again with --debug and report the stack trace. A published mirror is still whole");
    }

    /** The first of these among a failure and its causes, as where a library has wrapped what a store threw. */
    public static @Nullable FirthException among(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof FirthException known) {
                return known;
            }
        }
        return null;
    }

    /** Notes the place in a script that the message names. */
    public FirthException at(int scriptLine, int scriptColumn) {
        line = scriptLine;
        column = scriptColumn;
        return this;
    }

    /** The {@code error} object of every JSON reply of Firth's own. */
    public Map<String, Object> fields() {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("code", code);
        fields.put("message", message);
        fields.put("hint", hint);
        if (line > 0) {
            fields.put("line", line);
            fields.put("column", column);
        }
        return fields;
    }

    public ErrorCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return message;
    }

    public String hint() {
        return hint;
    }
}
