package dev.firth.api;

import dev.firth.storage.ErrorCode;
import java.util.function.Supplier;

/** Any failure of Firth. The message names the cause and the hint the way out. Neither holds a secret. */
public final class FirthException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final String hint;

    FirthException(ErrorCode code, String message, String hint) {
        super(message);
        this.code = code;
        this.hint = hint;
    }

    static <T> T translating(Supplier<T> work) {
        try {
            return work.get();
        } catch (FirthException own) {
            throw own;
        } catch (RuntimeException e) {
            dev.firth.storage.FirthException known = dev.firth.storage.FirthException.of(e);
            if (known.code() == ErrorCode.INTERRUPTED) {
                Thread.currentThread().interrupt();
            }
            FirthException failure = new FirthException(known.code(), known.getMessage(), known.hint());
            failure.initCause(e);
            throw failure;
        }
    }

    /** Returns the stable name of this kind of failure, such as {@code NEEDS_MEND}. A later release may add others. */
    public String code() {
        return code.name();
    }

    /** Returns what to do about it. A flag that it names is the option of that name. */
    public String hint() {
        return hint;
    }

    /** Returns whether the input is at fault, rather than the storage, the network or Firth. */
    public boolean isRefusal() {
        return code.isRefusal();
    }

    /**
     * Returns whether the same call may succeed later. After {@code PUBLISH_UNKNOWN} it may have succeeded already, so
     * look at the sink before repeating a copy that appends.
     */
    public boolean isRetryable() {
        return code.retryable();
    }
}
