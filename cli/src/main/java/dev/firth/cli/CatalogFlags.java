package dev.firth.cli;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.store.Store;
import dev.firth.copy.Durations;
import dev.firth.overlay.Overlay;
import dev.firth.query.Queries;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.Secret;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which store holds the catalog, and what a process brings to it. */
final class CatalogFlags {
    private static final String KEY_VARIABLE = "FIRTH_SECRET_KEY";
    private static final int SHORTEST_KEY = 16;
    private static final int LEAST_MEMORY_MB = 256;

    @Option(
            names = "--store",
            order = 23,
            paramLabel = "JDBC_URL",
            description =
                    "A PostgreSQL that servers share, whose password may be FIRTH_STORE_PASSWORD. Default: SQLite in the home.")
    @Nullable
    String storeUrl;

    @Option(
            names = "--warehouse",
            order = 24,
            paramLabel = "DIR",
            description = "Where new Iceberg tables go. Default: the home's 'warehouse'.")
    @Nullable
    String warehouse;

    @Option(
            names = "--query-memory",
            order = 25,
            paramLabel = "MB",
            description = "The memory that one query may use. Default: 1024.")
    @Nullable
    Integer queryMemory;

    @Option(
            names = "--query-timeout",
            order = 26,
            paramLabel = "TIME",
            description = "The time that one query may take. Default: 5m.")
    @Nullable
    String queryTimeout;

    @Option(
            names = "--overlay-size",
            order = 27,
            paramLabel = "MB",
            description = "The disk that the planning overlay may use, in the home. Default: 4096.")
    @Nullable
    Integer overlaySize;

    boolean areGiven() {
        return storeUrl != null || warehouse != null || queryMemory != null || queryTimeout != null;
    }

    Store openStore(Home home, Session session) {
        return storeUrl == null
                ? Store.embedded(home.store())
                : Store.open(new Secret(storeUrl), session.secret("FIRTH_STORE_PASSWORD"));
    }

    Catalog.Settings settings(Home home, Session session) {
        Secret key = session.secret(KEY_VARIABLE);
        if (key != null && key.reveal().length() < SHORTEST_KEY) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    KEY_VARIABLE + " is too short",
                    "Use at least " + SHORTEST_KEY + " random characters");
        } else if (queryMemory != null && queryMemory < LEAST_MEMORY_MB) {
            throw new FirthException(
                    ErrorCode.USAGE, "--query-memory is too small", "Give at least " + LEAST_MEMORY_MB);
        } else if (overlaySize != null && overlaySize < 1) {
            throw new FirthException(ErrorCode.USAGE, "--overlay-size is too small", "Give at least 1");
        }
        Queries.Limits usual = Queries.Limits.DEFAULTS;
        return new Catalog.Settings(
                warehouse == null ? Location.of(home.warehouse()) : Location.parse(warehouse),
                () -> key == null ? home.key() : key,
                session.environment(),
                new Queries.Limits(
                        queryMemory == null ? usual.memory() : (long) queryMemory << 20,
                        queryTimeout == null ? usual.time() : Durations.parse("--query-timeout", queryTimeout)),
                new Overlay(home.overlay(), overlaySize == null ? Overlay.DEFAULT_BYTES : (long) overlaySize << 20));
    }
}
