package dev.firth.catalog;

import dev.firth.catalog.access.Audit;
import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.store.Trail;
import dev.firth.rows.Pin;
import dev.firth.rows.iceberg.TablePointer;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.jspecify.annotations.Nullable;

/** A native table, or one in a linked database, that a copy loads. It need not exist yet. */
final class CatalogPointer implements TablePointer {
    private final Catalog catalog;
    private final Resolver.Located located;
    private final String name;
    private final String source;
    private final WrittenTable table;
    private @Nullable ObjectStore files;
    private @Nullable TableMetadata staged;

    CatalogPointer(Catalog catalog, Resolver.Located located, String name, String source) {
        this.catalog = catalog;
        this.located = located;
        this.name = name;
        this.source = source;
        this.table = new WrittenTable(new Database(catalog, located.tree()), located.identifier());
    }

    CatalogSink sink() {
        table.database().expect(table.name());
        TreeTable mirror = TreeTable.find(catalog, located.tree(), table.name());
        if (mirror == null) {
            return new CatalogSink(this, null, version -> Pin.NONE);
        }
        return new CatalogSink(this, mirror.definition().location(), version -> {
            noteCopy();
            return mirror.catchUp().snapshots().stream()
                    .filter(snapshot -> snapshot.sequenceNumber() == version)
                    .findFirst()
                    .map(snapshot -> new Pin("snapshot", Long.toString(snapshot.snapshotId())))
                    .orElse(Pin.NONE);
        });
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public @Nullable TableMetadata load() {
        return translated(() -> {
            if (!table.database().hasTable(table.name())) {
                requirePlace();
                return null;
            }
            Database.Opened opened = table.writable();
            files = table.database().files(opened);
            return table.database().metadata(opened);
        });
    }

    @Override
    public ObjectStore files() {
        return Objects.requireNonNull(files);
    }

    @Override
    public TableMetadata stage(TableMetadata draft) {
        catalog.store().write(entries -> {
            TableStatements.makeFirstSchema(catalog, entries, located);
            return true;
        });
        Map<String, String> properties = new HashMap<>(draft.properties());
        properties.put(TableProperties.FORMAT_VERSION, Integer.toString(draft.formatVersion()));
        Database.Made made = Objects.requireNonNull(translated(() -> table.stage(CreateTableRequest.builder()
                .withSchema(draft.schema())
                .withPartitionSpec(draft.spec())
                .setProperties(properties))));
        files = made.files();
        staged = made.metadata();
        return made.metadata();
    }

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata next) {
        translated(() -> {
            try {
                if (base == null) {
                    table.create(Objects.requireNonNull(staged), next.changes());
                } else {
                    table.commit(base, next);
                }
            } catch (AlreadyExistsException | NoSuchTableException e) {
                throw new CommitFailedException(e, "%s was made or dropped meanwhile", name);
            }
            return next;
        });
        noteCopy();
    }

    private void noteCopy() {
        try {
            catalog.audit()
                    .change(new Audit.Event(
                            located.tree().principal().name(), "COPY INTO " + name, Audit.DONE, source));
        } catch (FirthException e) {
            // A failure here would pass for that of the commit, whose files would then be deleted.
        }
    }

    /** So that a dry run refuses what the load would. */
    private void requirePlace() {
        if (table.database().relations().viewExists(table.name())) {
            throw new AlreadyExistsException("%s is a view", name);
        } else if (LinkRules.isLinked(located.tree().database())) {
            RemoteAuthority.writable(catalog, located.tree().database());
        } else if (!TableStatements.isFirstSchema(catalog, located)
                || table.database().namespaces().namespaceExists(located.namespace())) {
            catalog.store().read(entries -> {
                Trail schema = located.tree().requireNamespace(entries, located.namespace());
                Rights.require(entries, located.tree().principal(), schema, Privilege.CREATE_TABLE);
                return schema;
            });
        }
    }

    private <T> @Nullable T translated(Supplier<@Nullable T> call) {
        try {
            return call.get();
        } catch (ForbiddenException e) {
            throw refusal(ErrorCode.READ_ONLY, e, "Copy to another table. A mirror changes only with its Delta table");
        } catch (NoSuchNamespaceException e) {
            throw refusal(ErrorCode.NO_SUCH_OBJECT, e, "Check the name, or make the schema with CREATE SCHEMA");
        } catch (NoSuchTableException e) {
            throw refusal(ErrorCode.SINK_CHANGED, e, "Run it again");
        } catch (AlreadyExistsException e) {
            throw refusal(ErrorCode.ALREADY_EXISTS, e, "Choose another name");
        } catch (BadRequestException | ValidationException e) {
            throw refusal(ErrorCode.UNSUPPORTED_FEATURE, e, "Change what it names");
        }
    }

    private FirthException refusal(ErrorCode code, RuntimeException cause, String hint) {
        return new FirthException(code, "Cannot copy into " + name + ". " + cause.getMessage(), hint, cause);
    }
}
