package dev.firth.storage;

import org.jspecify.annotations.Nullable;

/** A failure that a user can act on: its message names the cause and its hint the way out. Neither holds a secret. */
public final class FirthException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final String message;
    private final String hint;

    public FirthException(ErrorCode code, String message, String hint) {
        this(code, message, hint, null);
    }

    public FirthException(ErrorCode code, String message, String hint, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.message = message;
        this.hint = hint;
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
