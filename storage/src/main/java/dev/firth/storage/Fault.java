package dev.firth.storage;

import java.net.ConnectException;
import java.net.HttpRetryException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One failed request. It may hold secrets, so it leaves this package only through {@link #explain}. */
final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int MAX_DETAIL = 300;

    enum Kind {
        /** No clear answer: a write may have landed. */
        UNCLEAR,
        /** Not carried out, and worth sending again. */
        BUSY,
        NO_OBJECT,
        NO_BUCKET,
        /** The server no longer has the parts of an upload. */
        NO_UPLOAD,
        /** The condition of a put did not hold. */
        TAKEN,
        /** A range starts at or after the object's end. */
        PAST_END,
        DENIED,
        /** The declared identity yielded no credentials. */
        NO_IDENTITY,
        NOT_IMPLEMENTED,
        /** The same request would fail again. */
        REJECTED
    }

    private final Kind kind;
    private final String detail;

    Fault(Kind kind, String detail) {
        this(kind, detail, null);
    }

    Fault(Kind kind, String detail, @Nullable Throwable cause) {
        super(detail, cause);
        this.kind = kind;
        this.detail = detail;
    }

    static Fault of(Kind kind, Throwable cause) {
        return new Fault(kind, describe(cause), cause);
    }

    /** An error reply. The provider passes a kind where the error code says more than the status. */
    static Fault ofReply(
            int status,
            @Nullable String code,
            @Nullable String message,
            @Nullable Kind kind,
            @Nullable Throwable cause) {
        String detail = "HTTP " + status + (code == null ? "" : " " + code) + (message == null ? "" : ": " + message);
        return new Fault(kind == null ? kindOf(status) : kind, detail, cause);
    }

    /** A request that got no usable reply. */
    static Fault ofTransport(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Fault fault) {
                return fault;
            } else if (cause instanceof HttpRetryException reply) {
                // How the JDK reports a 401 or a redirect in answer to a streamed body.
                return ofReply(reply.responseCode(), null, null, null, failure);
            } else if (cause instanceof CertificateException) {
                return of(Kind.REJECTED, failure);
            } else if (cause instanceof ConnectException || cause instanceof UnknownHostException) {
                return new Fault(Kind.BUSY, "no connection to the endpoint: " + describe(cause), failure);
            }
        }
        return of(Kind.UNCLEAR, failure);
    }

    Kind kind() {
        return kind;
    }

    boolean passing() {
        return kind == Kind.UNCLEAR || kind == Kind.BUSY;
    }

    /** The error for the user, with no secret in its text or its causes. */
    FirthException explain(String action, Location location, BucketSettings settings) {
        if (Thread.currentThread().isInterrupted()) {
            return StorageErrors.interrupted(action, location);
        }
        String reason = reason(settings);
        Throwable cause = cause(settings);
        return switch (kind) {
            case NO_OBJECT -> StorageErrors.notFound(location, cause);
            case NO_BUCKET -> StorageErrors.noBucket(settings.root(), cause);
            case DENIED -> StorageErrors.remoteDenied(action, location, reason, settings.credentialsOrigin(), cause);
            case NO_IDENTITY -> StorageErrors.noIdentity(settings.root(), reason, cause);
            case NOT_IMPLEMENTED -> StorageErrors.notImplemented(action, location, reason, cause);
            case UNCLEAR, BUSY, NO_UPLOAD, TAKEN, PAST_END, REJECTED ->
                StorageErrors.remoteFailed(action, location, reason, cause);
        };
    }

    /** As {@link #explain}, for a request to the token service. */
    FirthException explainLease(Location folder, BucketSettings settings) {
        if (Thread.currentThread().isInterrupted() || kind == Kind.NO_IDENTITY) {
            return explain("get credentials for", folder, settings);
        }
        ErrorCode code = passing() ? ErrorCode.STORAGE_FAILED : ErrorCode.INVALID_CREDENTIALS;
        return StorageErrors.noLease(code, folder, reason(settings), cause(settings));
    }

    private String reason(BucketSettings settings) {
        // Cut only after redacting, or half a secret could stay.
        String reason = settings.redactor().redact(detail).lines().findFirst().orElse("");
        return reason.substring(0, Math.min(reason.length(), MAX_DETAIL));
    }

    private Throwable cause(BucketSettings settings) {
        return settings.redactor().redact(Objects.requireNonNullElse(getCause(), this));
    }

    private static Kind kindOf(int status) {
        return switch (status) {
            case 401, 403 -> Kind.DENIED;
            case 404 -> Kind.NO_OBJECT;
            case 408 -> Kind.UNCLEAR;
            case 412 -> Kind.TAKEN;
            case 416 -> Kind.PAST_END;
            case 429 -> Kind.BUSY;
            case 501 -> Kind.NOT_IMPLEMENTED;
            default -> status >= 500 || status < 300 ? Kind.UNCLEAR : Kind.REJECTED;
        };
    }

    private static String describe(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null && root.getCause().getMessage() != null) {
            root = root.getCause();
        }
        return Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    }
}
