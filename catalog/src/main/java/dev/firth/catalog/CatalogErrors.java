package dev.firth.catalog;

import dev.firth.catalog.sql.ObjectType;
import dev.firth.formats.Json;
import dev.firth.query.Name;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Redactor;
import java.util.List;
import java.util.stream.Collectors;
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
        return new AlreadyExistsException(
                "%s %salready exists: %s", found.kind().type.noun(), alike ? "" : "with same name ", name);
    }

    static ForbiddenException followedIsReadOnly(TableIdentifier name, Entry table) {
        return new ForbiddenException(
                "%s %s %s, which is its only source of truth. Change that table instead",
                name,
                table.kind() == Entry.Kind.MIRROR ? "mirrors the Delta table" : "links the Iceberg table",
                Definition.source(table));
    }

    static FirthException notLinked(Namespace namespace) {
        return new FirthException(
                ErrorCode.READ_ONLY,
                "The linked database does not show a namespace " + Json.write(List.of(namespace.levels())),
                "See its NAMESPACE_MODE, and its allowed and blocked namespaces, in SHOW DATABASES");
    }

    static FirthException notGranted(Principal principal, List<Privilege> missing, Trail trail) {
        String privileges = missing.stream().map(Privilege::toString).collect(Collectors.joining(", "));
        String object = trail.last().kind().type + " " + trail;
        return new FirthException(
                ErrorCode.NOT_GRANTED,
                "The user " + Name.of(principal.name()) + " lacks " + privileges + " on " + object,
                "Ask for: GRANT " + privileges + " ON " + object + " TO USER " + Name.of(principal.name()));
    }

    static FirthException disabled(Entry integration) {
        return new FirthException(
                ErrorCode.USAGE,
                "The catalog integration " + Name.of(integration.name()) + " is disabled",
                "Run ALTER CATALOG INTEGRATION " + Name.of(integration.name()) + " SET ENABLED = TRUE");
    }

    static ForbiddenException mirrorAsNative(String metadata) {
        return new ForbiddenException(
                "%s is the metadata of a mirror, which takes no commits. Serve its Delta table instead", metadata);
    }

    static FirthException noSuchId(ObjectType type) {
        return new FirthException(
                ErrorCode.NO_SUCH_OBJECT, type.noun() + " does not exist or is not granted", "Take its id from a list");
    }
}
