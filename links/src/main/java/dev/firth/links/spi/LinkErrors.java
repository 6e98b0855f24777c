package dev.firth.links.spi;

import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Redactor;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/** The failures of one catalog. An action completes "could not ...", and a detail is text that others wrote. */
public final class LinkErrors {
    private static final int LONGEST_DETAIL = 500;

    private final String origin;
    private final Redactor redactor;

    LinkErrors(String origin, Redactor redactor) {
        this.origin = origin;
        this.redactor = redactor;
    }

    public static FirthException corruptMetadata(@Nullable String location, RuntimeException cause) {
        return new FirthException(
                ErrorCode.CORRUPT_FILE,
                "The table metadata" + (location == null ? "" : " at " + location) + " cannot be read: "
                        + cause.getMessage(),
                "Check the table in its own catalog",
                cause);
    }

    public static NoSuchNamespaceException noNamespace(String name) {
        return new NoSuchNamespaceException("The namespace %s does not exist", name);
    }

    public static NoSuchTableException noTable(String name) {
        return new NoSuchTableException("The table %s does not exist", name);
    }

    public static NamespaceNotEmptyException notEmpty(String name) {
        return new NamespaceNotEmptyException("The namespace %s is not empty", name);
    }

    public static AlreadyExistsException taken(String action) {
        return new AlreadyExistsException("Could not %s: the name is taken", action);
    }

    /** Only a sync may write or delete in a mirror's folder. */
    public void requireNoMirror(String action, TableMetadata table) {
        if (table.properties().containsKey(MirrorKeys.DELTA_LOCATION)) {
            throw make(
                    ErrorCode.READ_ONLY, action, "it is a mirror of a Delta table", "Change the Delta table instead");
        }
    }

    public FirthException invalid(String problem, String hint) {
        String subject = origin.isEmpty() ? "" : Character.toUpperCase(origin.charAt(0)) + origin.substring(1);
        return new FirthException(ErrorCode.INVALID_CONNECTION, subject + " " + problem, hint);
    }

    public FirthException failed(String action, String detail) {
        return Thread.currentThread().isInterrupted()
                ? make(ErrorCode.INTERRUPTED, action, "interrupted", "Try again")
                : make(ErrorCode.CATALOG_FAILED, action, detail, "Check the catalog and its address, and try again");
    }

    public FirthException unknown(String action, String detail) {
        return new FirthException(
                ErrorCode.PUBLISH_UNKNOWN,
                "The request to " + action + " through " + origin + " may or may not have taken effect: "
                        + clean(detail),
                "Look at the catalog before trying again, and delete no file that the request names");
    }

    public FirthException denied(String action, String detail) {
        return make(ErrorCode.ACCESS_DENIED, action, detail, "Check the credentials, and their rights in the catalog");
    }

    public FirthException refused(String action, String detail) {
        return make(ErrorCode.QUERY_REFUSED, action, detail, "Change the request to one that the catalog takes");
    }

    public FirthException unsupported(String action, String detail, String hint) {
        return make(ErrorCode.UNSUPPORTED_FEATURE, action, detail, hint);
    }

    public FirthException noTransactions() {
        return unsupported(
                "commit to several tables at once", "the catalog has no transactions", "Commit to one table at a time");
    }

    /** One short line with no secret in it. */
    public String clean(String detail) {
        String line =
                redactor.redact(detail).replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
        return line.length() > LONGEST_DETAIL ? line.substring(0, LONGEST_DETAIL) + "..." : line;
    }

    /** The innermost cause that has something to say. */
    public static String describe(Throwable failure) {
        String said = failure.getClass().getSimpleName();
        int depth = 0;
        for (Throwable cause = failure; cause != null && depth++ < 20; cause = cause.getCause()) {
            said = cause.getMessage() == null ? said : cause.getMessage();
        }
        return said;
    }

    private FirthException make(ErrorCode code, String action, String detail, String hint) {
        return new FirthException(code, "Could not " + action + " through " + origin + ": " + clean(detail), hint);
    }
}
