package dev.firth.catalog;

import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.Json;
import dev.firth.query.Name;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.List;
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
