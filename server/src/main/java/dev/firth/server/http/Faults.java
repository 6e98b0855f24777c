package dev.firth.server.http;

import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * Turns a failure into the status that makes a client do the right thing: 409 has it try again, and any 5xx on a commit
 * tells it that the outcome is unknown.
 */
public final class Faults {
    private static final List<Map.Entry<Class<? extends RuntimeException>, Integer>> STATUSES = List.of(
            Map.entry(NoSuchNamespaceException.class, 404),
            Map.entry(NoSuchTableException.class, 404),
            Map.entry(NoSuchViewException.class, 404),
            Map.entry(NotFoundException.class, 404),
            Map.entry(AlreadyExistsException.class, 409),
            Map.entry(CommitFailedException.class, 409),
            Map.entry(NamespaceNotEmptyException.class, 409),
            Map.entry(ForbiddenException.class, 403),
            Map.entry(UnprocessableEntityException.class, 422),
            Map.entry(ValidationException.class, 400),
            Map.entry(IllegalArgumentException.class, 400),
            Map.entry(UnsupportedOperationException.class, 400));

    private Faults() {}

    /** {@code bugs} is told of what is no fault of the request's or the storage's. */
    public static Reply reply(Throwable failure, Consumer<Throwable> bugs) {
        if (failure instanceof Refusal refusal) {
            Reply reply = error(refusal.status, refusal.type, refusal.getMessage());
            return refusal.status == 401 ? reply.with("WWW-Authenticate", "Bearer") : reply;
        }
        for (Map.Entry<Class<? extends RuntimeException>, Integer> known : STATUSES) {
            if (known.getKey().isInstance(failure)) {
                return error(known.getValue(), known.getKey().getSimpleName(), failure.getMessage());
            }
        }
        FirthException cause = FirthException.of(failure);
        String message = cause.code() + ": " + cause.getMessage() + ". " + cause.hint();
        if (cause.code() == ErrorCode.INTERNAL) {
            bugs.accept(failure);
            return error(500, "ServiceFailureException", "INTERNAL: Firth hit a bug, which the server's log shows");
        } else if (cause.code() == ErrorCode.NOT_GRANTED
                || cause.code() == ErrorCode.READ_ONLY
                || cause.code() == ErrorCode.ACCESS_DENIED) {
            // Also where it is Firth that was turned away: nothing was written, and trying again will not help.
            return error(403, "ForbiddenException", message);
        } else if (cause.code().isRefusal()) {
            // Never 404: a client would take a table that cannot be mirrored for one that does not exist.
            return error(400, "BadRequestException", message);
        }
        return cause.code() == ErrorCode.PUBLISH_UNKNOWN
                ? error(500, "CommitStateUnknownException", message)
                : error(503, "ServiceUnavailableException", message);
    }

    /** For Firth's own API, whose errors are those of the command line. {@code fields} go beside the error. */
    public static Reply ofApi(Throwable failure, Map<String, @Nullable Object> fields, Consumer<Throwable> bugs) {
        FirthException cause = FirthException.of(failure);
        int status = switch (cause.code()) {
            case NOT_GRANTED, READ_ONLY -> 403;
            case NO_SUCH_OBJECT -> 404;
            case ALREADY_EXISTS, IN_USE, PUBLISH_CONTENDED -> 409;
            case INTERNAL, PUBLISH_UNKNOWN -> 500;
            default -> cause.code().isRefusal() ? 400 : 503;
        };
        if (failure instanceof Refusal refusal) {
            status = refusal.status;
            String message = String.valueOf(refusal.getMessage());
            cause = switch (status) {
                case 401 ->
                    new FirthException(ErrorCode.NOT_GRANTED, message, "Use the administrator's token, or a user's");
                case 413 -> new FirthException(ErrorCode.LIMIT_EXCEEDED, message, "Send less");
                case 429 -> new FirthException(ErrorCode.BUSY, message, "Wait, or sign in with a token");
                default -> new FirthException(ErrorCode.USAGE, message, "Correct the request");
            };
        } else if (cause.code() == ErrorCode.INTERNAL) {
            bugs.accept(failure);
            cause = new FirthException(ErrorCode.INTERNAL, "Firth hit a bug", "Report what the server's log shows");
        }
        Map<String, @Nullable Object> body = Json.object("error", cause.fields());
        body.putAll(fields);
        return status == 401 ? Reply.of(status, body).with("WWW-Authenticate", "Bearer") : Reply.of(status, body);
    }

    public static Reply error(int status, String type, @Nullable String message) {
        return Reply.of(
                status,
                Json.object(
                        "error",
                        Json.object(
                                "message", Objects.requireNonNullElse(message, type), "type", type, "code", status)));
    }
}
