package dev.firth.catalog.store;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Redactor;

/** The errors of the store. */
final class StoreErrors {
    private StoreErrors() {}

    static FirthException unknownStore() {
        return new FirthException(
                ErrorCode.USAGE,
                "The store is neither PostgreSQL nor an SQLite file",
                "Give --store jdbc:postgresql://HOST/DATABASE?user=NAME, or leave it out");
    }

    static FirthException newerStore(int version, int known) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_STORE,
                "The store has schema version " + version + ", and this Firth knows up to " + known,
                "Use the newer Firth that upgraded it");
    }

    static FirthException storeFailed(Redactor redactor, Exception cause) {
        String reason = String.valueOf(cause.getMessage());
        return new FirthException(
                ErrorCode.DATABASE_FAILED,
                "The catalog's store failed: " + redactor.redact(reason),
                reason.contains("password")
                        ? "Check the user in --store, and its password in FIRTH_STORE_PASSWORD"
                        : "Check that it is running, and that Firth may write to it",
                redactor.redact(cause));
    }

    static FirthException outcomeUnknown(Redactor redactor, Exception cause) {
        return new FirthException(
                ErrorCode.PUBLISH_UNKNOWN,
                "The catalog's store did not say whether it committed: "
                        + redactor.redact(String.valueOf(cause.getMessage())),
                "Load the table to see",
                redactor.redact(cause));
    }
}
