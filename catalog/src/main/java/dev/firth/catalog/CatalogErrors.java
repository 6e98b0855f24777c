package dev.firth.catalog;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Redactor;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.exceptions.NotFoundException;

/** The errors of this package. What Iceberg's clients tell apart is thrown in its types, and with its wording. */
final class CatalogErrors {
    private CatalogErrors() {}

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
        return new FirthException(
                ErrorCode.DATABASE_FAILED,
                "The catalog's store failed: " + redactor.redact(String.valueOf(cause.getMessage())),
                "Check that it is running, and that Firth may write to it",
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

    static FirthException badName(String problem) {
        return new FirthException(
                ErrorCode.USAGE,
                "A name " + problem,
                "Use up to " + Tree.LONGEST_NAME + " characters, and no control character");
    }

    static FirthException tooDeep() {
        return new FirthException(
                ErrorCode.LIMIT_EXCEEDED, "A namespace has more than " + Tree.DEEPEST + " levels", "Use fewer");
    }

    static FirthException nameTaken(TableIdentifier name) {
        return new FirthException(
                ErrorCode.USAGE, "Another table or view is named " + name, "Rename that one, or this table's folder");
    }

    static NoSuchNamespaceException noNamespace(Namespace namespace) {
        return new NoSuchNamespaceException("Namespace does not exist: %s", namespace);
    }

    static NotFoundException noMetadata(Object file) {
        return new NotFoundException("Failed to open input stream for file: %s", file);
    }

    static RuntimeException missing(Entry.Kind kind, TableIdentifier name) {
        return kind == Entry.Kind.VIEW
                ? new NoSuchViewException("View does not exist: %s", name)
                : new NoSuchTableException("Table does not exist: %s", name);
    }

    static AlreadyExistsException exists(Entry.Kind wanted, Entry found, TableIdentifier name) {
        boolean alike = (wanted == Entry.Kind.VIEW) == (found.kind() == Entry.Kind.VIEW);
        return new AlreadyExistsException("%s %salready exists: %s", noun(found), alike ? "" : "with same name ", name);
    }

    static ForbiddenException mirrorIsReadOnly(TableIdentifier name, Entry mirror) {
        return new ForbiddenException(
                "%s mirrors the Delta table %s, which is its only source of truth. Change that table instead",
                name, MirrorEntries.table(mirror));
    }

    static ForbiddenException mirrorAsNative(String metadata) {
        return new ForbiddenException(
                "%s is the metadata of a mirror, which takes no commits. Serve its Delta table instead", metadata);
    }

    static String noun(Entry relation) {
        return relation.kind() == Entry.Kind.VIEW ? "View" : "Table";
    }
}
