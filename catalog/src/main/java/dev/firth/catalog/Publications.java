package dev.firth.catalog;

import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Names;
import dev.firth.catalog.store.States;
import dev.firth.catalog.store.Store;
import dev.firth.links.Publication;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps mirrors registered in other catalogs. It runs beside the refreshes, so a catalog that is down holds up no load.
 * The last failure is the table's state.
 */
record Publications(Store store, Remotes remotes) {
    static final String CATALOG_OPTION = "PUBLISH_CATALOG";
    static final String NAMESPACE_OPTION = "PUBLISH_NAMESPACE";
    static final String NAME_OPTION = "PUBLISH_TABLE_NAME";

    static final String CATALOG = Entry.USES + "publish-catalog";
    static final String NAME = "publish-name";

    /** How soon a server publishes what it has refreshed. A look that finds nothing new makes no request. */
    private static final Duration PACE = Duration.ofSeconds(1);

    /** The entry with the options that are given. */
    static Entry assign(Entries entries, Resolver names, Entry table, Options options) throws SQLException {
        if (Stream.of(CATALOG_OPTION, NAMESPACE_OPTION, NAME_OPTION).noneMatch(options::has)) {
            return table;
        }
        names.principal().requireAdministrator("publish a table");
        Entry integration = Objects.requireNonNull(
                entries.withId(names.used(entries, options, CATALOG_OPTION, ObjectType.INTEGRATION)));
        if (!IntegrationRules.isRemote(integration)) {
            throw options.error(CATALOG_OPTION, "names an integration with files alone", "Name one with a catalog");
        }
        TableIdentifier name = TableIdentifier.of(
                TableSources.remoteNamespace(options, NAMESPACE_OPTION, integration),
                options.has(NAME_OPTION) ? Names.valid(options.text(NAME_OPTION)) : table.name());
        return table.with(CATALOG, integration.id()).with(NAME, Definition.stored(name));
    }

    /** Null for a table that is not published. */
    static @Nullable String describe(Entries entries, Entry table) throws SQLException {
        String catalog = Rules.nameOf(entries, table, CATALOG);
        return catalog == null ? null : catalog + "/" + Definition.parsed(table.required(NAME));
    }

    /** It does nothing for a table that is not published. */
    void now(Entry table, LoadedTable mirror) {
        Entry integration = store.find(entries -> entries.withId(table.optional(CATALOG)));
        if (integration == null) {
            return;
        }
        try {
            Publication.publish(
                    remotes.open(integration).client(),
                    Definition.parsed(table.required(NAME)),
                    mirror.files(),
                    Location.parse(mirror.location()));
            record(table, Map.of());
        } catch (FirthException e) {
            String message = "The mirror is current, but is not published. " + e.getMessage();
            record(
                    table,
                    Map.of(
                            States.ERROR,
                            message + ". " + e.hint(),
                            States.ERROR_CODE,
                            e.code().name()));
            throw new FirthException(e.code(), message, e.hint(), e);
        }
    }

    void follow(Followed followed, Poller poller, BooleanSupplier wanted) {
        Entry table = followed.definition().table();
        AtomicReference<String> published = new AtomicReference<>("");
        Runnable turn = () -> {
            LoadedTable mirror = followed.lastRefreshed();
            if (mirror != null && !mirror.version().equals(published.get())) {
                now(table, mirror);
                published.set(mirror.version());
            }
        };
        if (table.optional(CATALOG) != null) {
            poller.repeat("publish " + table.required(CATALOG), PACE, turn, wanted);
        }
    }

    private void record(Entry table, Map<String, String> state) {
        if (!store.read(entries -> entries.states().of(table.id())).equals(state)) {
            store.write(entries ->
                    entries.withId(table.id()) != null && entries.states().put(table.id(), state));
        }
    }
}
