package dev.firth.catalog;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Parser;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.Json;
import dev.firth.query.Name;
import dev.firth.query.Rows;
import dev.firth.query.Scope;
import dev.firth.query.syntax.Token;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotFoundException;

/** The tables and functions that one principal's query may use. {@code at} is where the query starts. */
record QueryScope(Catalog catalog, Resolver names, Token at, Map<Resolver.Located, Table> pinned) implements Scope {
    QueryScope(Catalog catalog, Resolver names, Token at) {
        this(catalog, names, at, new HashMap<>());
    }

    /** Two names of one table get the same state. */
    @Override
    public Table table(List<Name> name) {
        Statement.Target target = new Statement.Target(ObjectType.TABLE, name, at);
        Resolver.Located located = catalog.store().read(entries -> names.locate(entries, target));
        Database database = new Database(catalog, located.tree());
        try {
            return pinned.computeIfAbsent(located, absent -> database.scope(database.load(located.identifier())));
        } catch (NoSuchTableException e) {
            if (database.relations().viewExists(located.identifier())) {
                throw new FirthException(
                        ErrorCode.UNSUPPORTED_FEATURE,
                        Name.join(name) + " is a view, whose SQL is another engine's",
                        "Query it there, or query its tables");
            }
            FirthException missing = catalog.store().read(entries -> names.missing(entries, target));
            // Without a place, since the query knows where the name stands.
            throw new FirthException(missing.code(), target + " does not exist or is not granted", missing.hint());
        } catch (NotFoundException e) {
            throw SqlErrors.of(e, at);
        }
    }

    @Override
    public Rows call(String name, List<String> arguments) {
        List<String> schema = names.place().schema();
        return switch (name) {
            case "CURRENT_USER" -> Results.value(name, names.principal().name());
            case "CURRENT_ROLE" ->
                Results.value(name, names.principal().administrator() ? Principal.ADMINISTRATORS : Principal.EVERYONE);
            case "CURRENT_DATABASE" -> Results.value(name, names.place().database());
            case "CURRENT_SCHEMA" -> Results.value(name, schema.isEmpty() ? ServedLake.TOP : String.join(".", schema));
            case "SYSTEM$AUTO_REFRESH_STATUS" ->
                Results.value(
                        name, Json.write(Diagnoses.refresh(catalog, argument(name, arguments, ObjectType.TABLE))));
            case "SYSTEM$VERIFY_EXTERNAL_VOLUME" ->
                Results.value(
                        name,
                        Json.write(Diagnoses.volume(
                                new Probes(catalog, names).volume(argument(name, arguments, ObjectType.VOLUME)))));
            case "SYSTEM$VERIFY_CATALOG_INTEGRATION" ->
                Results.value(
                        name,
                        Json.write(Diagnoses.integration(catalog, argument(name, arguments, ObjectType.INTEGRATION))));
            case "SYSTEM$CATALOG_LINK_STATUS" ->
                Results.value(
                        name,
                        Json.write(Diagnoses.link(
                                catalog, argument(name, arguments, ObjectType.DATABASE), names.principal())));
            case "INFORMATION_SCHEMA.ICEBERG_TABLE_SNAPSHOT_REFRESH_HISTORY" ->
                new Refreshes(catalog.store()).show(argument(name, arguments, ObjectType.TABLE), Refreshes.KEPT);
            default ->
                throw new FirthException(
                        ErrorCode.QUERY_REFUSED,
                        "There is no function " + name,
                        "Firth has SYSTEM$AUTO_REFRESH_STATUS, SYSTEM$CATALOG_LINK_STATUS, SYSTEM$VERIFY_EXTERNAL_VOLUME,"
                                + " SYSTEM$VERIFY_CATALOG_INTEGRATION and"
                                + " INFORMATION_SCHEMA.ICEBERG_TABLE_SNAPSHOT_REFRESH_HISTORY");
        };
    }

    private Entry argument(String function, List<String> arguments, ObjectType type) {
        if (arguments.size() != 1) {
            throw new FirthException(
                    ErrorCode.QUERY_REFUSED,
                    function + " takes one argument",
                    "Give the " + type + "'s name in a string");
        }
        return catalog.store()
                .read(entries -> names.require(entries, Parser.target(type, arguments.get(0), at)))
                .last();
    }
}
