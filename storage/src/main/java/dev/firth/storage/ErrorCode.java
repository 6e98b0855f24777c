package dev.firth.storage;

/** The stable name of each kind of failure. It decides the exit code and whether a retry can help. */
public enum ErrorCode {
    USAGE(Kind.REFUSED),
    INVALID_LOCATION(Kind.REFUSED),
    INVALID_CREDENTIALS(Kind.REFUSED),
    NOT_A_DELTA_TABLE(Kind.REFUSED),
    UNSUPPORTED_FEATURE(Kind.REFUSED),
    UNSUPPORTED_SCHEMA(Kind.REFUSED),
    UNSUPPORTED_STORE(Kind.REFUSED),
    CORRUPT_LOG(Kind.REFUSED),
    CORRUPT_FILE(Kind.REFUSED),
    MISSING_FILE(Kind.REFUSED),
    PIN_UNAVAILABLE(Kind.REFUSED),
    NEEDS_MEND(Kind.REFUSED),
    NEEDS_FORMAT_VERSION(Kind.REFUSED),
    TABLE_REPLACED(Kind.REFUSED),
    NOT_A_MIRROR(Kind.REFUSED),
    MIRROR_DAMAGED(Kind.REFUSED),
    NOT_A_TABLE(Kind.REFUSED),
    WRONG_FORMAT(Kind.REFUSED),
    MALFORMED_TEXT(Kind.REFUSED),
    AMBIGUOUS_TEXT(Kind.REFUSED),
    LIMIT_EXCEEDED(Kind.REFUSED),
    INVALID_CONNECTION(Kind.REFUSED),
    OUTSIDE_ROOT(Kind.REFUSED),
    QUERY_REFUSED(Kind.REFUSED),
    STATE_UNUSABLE(Kind.REFUSED),
    SYNTAX_ERROR(Kind.REFUSED),
    NO_SUCH_OBJECT(Kind.REFUSED),
    ALREADY_EXISTS(Kind.REFUSED),
    IN_USE(Kind.REFUSED),
    NOT_GRANTED(Kind.REFUSED),
    READ_ONLY(Kind.REFUSED),
    BAD_ROW(Kind.REFUSED),
    DUPLICATE_KEY(Kind.REFUSED),
    SCHEMA_DRIFT(Kind.REFUSED),
    SINK_NOT_EMPTY(Kind.REFUSED),
    CHANGES_UNAVAILABLE(Kind.REFUSED),
    INVALID_PIPELINE(Kind.REFUSED),
    STEP_FAILED(Kind.FAILED),
    TIMED_OUT(Kind.FAILED),
    NOT_FOUND(Kind.FAILED),
    ACCESS_DENIED(Kind.FAILED),
    STORAGE_FAILED(Kind.PASSING),
    DATABASE_FAILED(Kind.PASSING),
    CATALOG_FAILED(Kind.PASSING),
    CLUSTER_FAILED(Kind.PASSING),
    SOURCE_CHANGED(Kind.PASSING),
    SINK_CHANGED(Kind.PASSING),
    PUBLISH_UNKNOWN(Kind.PASSING),
    PUBLISH_CONTENDED(Kind.PASSING),
    BUSY(Kind.PASSING),
    OUT_OF_MEMORY(Kind.FAILED),
    INTERRUPTED(Kind.FAILED),
    INTERNAL(Kind.FAILED);

    private enum Kind {
        REFUSED,
        FAILED,
        PASSING
    }

    private final Kind kind;

    ErrorCode(Kind kind) {
        this.kind = kind;
    }

    /** Whether the input is at fault, rather than the storage, the network or Firth. */
    public boolean isRefusal() {
        return kind == Kind.REFUSED;
    }

    /** 2 where the input was refused, 3 where the run failed. */
    public int exitCode() {
        return isRefusal() ? 2 : 3;
    }

    /** Whether the same call may succeed later with nothing changed by the user. */
    public boolean retryable() {
        return kind == Kind.PASSING;
    }
}
