package dev.firth.catalog;

import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.access.Vault;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Trail;
import dev.firth.query.Commit;
import dev.firth.query.Destination;
import dev.firth.query.Modification;
import dev.firth.query.Rows;
import dev.firth.query.Scope;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/** {@code CREATE TABLE} with columns or a query. The table appears, or is replaced, together with its rows. */
record TableCreation(
        Catalog catalog, QueryScope scope, Statement.NewTable statement, Resolver.Located located, WrittenTable table) {
    private static final String VERSION = "ICEBERG_VERSION";
    private static final String COMMENT = "COMMENT";
    private static final String TARGET_SIZE = "TARGET_FILE_SIZE";

    Rows run(boolean exists) {
        Statement.Create create = statement.create();
        Options options = create.options()
                .only(
                        ContainerRules.CATALOG,
                        ContainerRules.VOLUME,
                        TableSources.BASE_LOCATION,
                        VERSION,
                        TARGET_SIZE,
                        COMMENT);
        if (options.has(ContainerRules.CATALOG)
                && !options.value(ContainerRules.CATALOG).at().upper().equals("SNOWFLAKE")) {
            throw options.error(
                    ContainerRules.CATALOG,
                    "is for a link, which takes no columns and no query",
                    "Leave it out. To make a table in another catalog, make it in a database that is linked to that one");
        } else if (exists && !create.replace()) {
            return SqlErrors.kept(create);
        }
        Scope.Table old = exists ? table.open(scope, located, create.target().at()) : null;
        Entry volume =
                catalog.store().write(entries -> prepare(entries, exists)).orElse(null);
        Schema schema = statement.columns().isEmpty()
                ? catalog.queries().columns(statement.query(), statement.names(), scope)
                : new Schema(statement.columns());
        try {
            if (old == null) {
                make(schema, location(volume, null));
            } else {
                location(volume, old.state());
                replace(old, schema);
            }
        } catch (AlreadyExistsException e) {
            // Another statement made it meanwhile, which the next attempt sees. A view of that name stays in the way.
            throw table.database().hasTable(table.name()) ? SqlErrors.raced(create.target()) : e;
        } catch (ForbiddenException e) {
            throw create.target()
                    .at()
                    .error(ErrorCode.NOT_GRANTED, String.valueOf(e.getMessage()), "Ask an administrator");
        } catch (IllegalArgumentException | ValidationException e) {
            throw SqlErrors.refused(create.target(), "cannot be made so. " + e.getMessage(), "Correct the statement");
        }
        return SqlErrors.created(create.target());
    }

    /** Checks the schema and the grants, and returns the volume that the table has or will get. */
    private Optional<Entry> prepare(Entries entries, boolean exists) throws SQLException {
        Tree tree = located.tree();
        TableStatements.makeFirstSchema(catalog, entries, located);
        Trail schema = tree.requireNamespace(entries, located.namespace());
        Rights.require(entries, tree.principal(), schema, Privilege.CREATE_TABLE);
        Trail old = exists ? tree.relation(entries, table.name(), ObjectType.TABLE) : null;
        if (old != null) {
            Rights.require(entries, tree.principal(), old, Privilege.OWNERSHIP);
        }
        String volume =
                old == null ? schema.inherited(Entry.VOLUME) : old.last().optional(Entry.VOLUME);
        Options options = statement.create().options();
        if (options.has(ContainerRules.VOLUME)
                && !scope.names()
                        .used(entries, options, ContainerRules.VOLUME, ObjectType.VOLUME)
                        .equals(volume)) {
            throw options.error(
                    ContainerRules.VOLUME,
                    old == null
                            ? "is not that of the table's schema or database"
                            : "is not that of the table that is replaced",
                    old == null ? "Set it with ALTER SCHEMA … SET EXTERNAL_VOLUME" : "Drop the table first");
        }
        return Optional.ofNullable(entries.withId(volume));
    }

    /** Null where the catalog chooses. As in Snowflake, the folder gets a random ending, so that no two tables share one. */
    private @Nullable String location(@Nullable Entry volume, @Nullable TableMetadata old) {
        Options options = statement.create().options();
        if (!options.has(TableSources.BASE_LOCATION)) {
            return null;
        }
        String path = options.text(TableSources.BASE_LOCATION).replaceFirst("/+$", "");
        if (volume == null || path.isEmpty()) {
            throw options.error(
                    TableSources.BASE_LOCATION,
                    "needs a folder in a volume",
                    "Leave it out, or give the schema an EXTERNAL_VOLUME");
        }
        String stem = catalog.origins().volumes().open(volume).resolve(path) + ".";
        if (old != null && !old.location().startsWith(stem)) {
            throw options.error(
                    TableSources.BASE_LOCATION, "is not that of the table that is replaced", "Drop the table first");
        }
        return stem + HexFormat.of().formatHex(Vault.random(6));
    }

    private void make(Schema schema, @Nullable String location) {
        Database.Made made = table.stage(CreateTableRequest.builder()
                .withSchema(schema)
                .withPartitionSpec(spec(schema))
                .withLocation(location)
                .setProperties(properties(schema, 0)));
        TableMetadata staged = made.metadata();
        // A table without a snapshot has nothing to plan, so its overlay stays empty.
        fill(
                new Scope.Table(
                        made.files(),
                        Location.parse(staged.location()),
                        null,
                        staged,
                        catalog.absorber().overlay(located.tree().database().id())),
                next -> table.create(staged, next.changes()));
    }

    /** The table keeps its grants and its snapshots, as with Iceberg's own {@code REPLACE TABLE}. */
    private void replace(Scope.Table old, Schema schema) {
        TableMetadata before = old.state();
        TableMetadata bare = TableMetadata.buildFrom(before)
                .removeProperties(Set.of("comment", TableProperties.DEFAULT_NAME_MAPPING))
                .build();
        TableMetadata empty = bare.buildReplacement(
                schema,
                spec(schema),
                SortOrder.unsorted(),
                before.location(),
                properties(schema, before.formatVersion()));
        fill(
                new Scope.Table(old.files(), old.metadata(), null, empty, old.overlay()),
                next -> table.commit(
                        UpdateRequirements.forReplaceTable(before, next.changes()), before, next.changes()));
    }

    private void fill(Scope.Table empty, Consumer<TableMetadata> publish) {
        boolean[] published = {false};
        if (!statement.query().isEmpty()) {
            Destination destination = new Destination() {
                @Override
                public TableMetadata load() {
                    return empty.state();
                }

                @Override
                public void commit(TableMetadata base, TableMetadata next) {
                    try {
                        publish.accept(next);
                    } catch (CommitFailedException e) {
                        // The same commit would fail again.
                        throw SqlErrors.raced(statement.target());
                    }
                    published[0] = true;
                }
            };
            catalog.queries()
                    .write(
                            Modification.filling(statement.target().at(), statement.query()),
                            scope,
                            new Commit(empty, destination));
        }
        if (!published[0]) {
            publish.accept(empty.state());
        }
    }

    private PartitionSpec spec(Schema schema) {
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        for (Statement.Partition partition : statement.partitions()) {
            String column = ColumnChanges.require(
                    schema, partition.column().path(), partition.column().at());
            switch (partition.transform()) {
                case "YEAR" -> spec.year(column);
                case "MONTH" -> spec.month(column);
                case "DAY" -> spec.day(column);
                case "HOUR" -> spec.hour(column);
                case "BUCKET" -> spec.bucket(column, partition.width());
                case "TRUNCATE" -> spec.truncate(column, partition.width());
                default -> spec.identity(column);
            }
        }
        return spec.build();
    }

    /** {@code present} is the format version of the table that is replaced, or 0. */
    private Map<String, String> properties(Schema schema, int present) {
        Options options = statement.create().options();
        boolean newTypes =
                TypeUtil.find(schema, type -> type.isVariantType() || type.typeId() == Type.TypeID.TIMESTAMP_NANO)
                        != null;
        int least = Math.max(present, newTypes ? 3 : 1);
        Map<String, String> properties = new HashMap<>();
        if (options.has(VERSION) && options.number(VERSION, 1, 3) < least) {
            throw options.error(
                    VERSION, "is too low for the table's types, or for the table that is replaced", "Give " + least);
        } else if (options.has(VERSION) || newTypes) {
            properties.put(
                    TableProperties.FORMAT_VERSION,
                    Long.toString(options.has(VERSION) ? options.number(VERSION, 1, 3) : 3));
        }
        if (options.has(COMMENT)) {
            properties.put("comment", options.text(COMMENT));
        }
        String size = options.has(TARGET_SIZE)
                ? options.choice(TARGET_SIZE, "AUTO", "16MB", "32MB", "64MB", "128MB")
                : "AUTO";
        if (!size.equals("AUTO")) {
            properties.put(
                    TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                    Long.toString(Long.parseLong(size.replace("MB", "")) << 20));
        }
        return properties;
    }
}
