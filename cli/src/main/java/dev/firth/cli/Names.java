package dev.firth.cli;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.CatalogNames;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.store.Store;
import dev.firth.rows.Connection;
import dev.firth.rows.Connections;
import dev.firth.rows.address.TableNames;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.ObjectStore;
import java.io.File;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a command's addresses may name beyond paths: connections, and the catalog's tables. It opens the store on need. */
final class Names implements TableNames, AutoCloseable {
    private final Home home;
    private final Session session;
    private final ObjectStore files;
    private final CatalogFlags flags = new CatalogFlags();
    private @Nullable Store store;
    private @Nullable Catalog catalog;

    Names(Home home, Session session, ObjectStore files, @Nullable String storeUrl) {
        this.home = home;
        this.session = session;
        this.files = files;
        flags.storeUrl = storeUrl;
    }

    synchronized Connection connection(String name) {
        Connection connection = find(name);
        return connection == null ? inFile().get(name) : connection;
    }

    /** Null if there is none of that name. */
    synchronized @Nullable Connection find(String name) {
        Catalog stored = catalog(false);
        return inFile().beside(name, stored == null ? null : stored.connection(name));
    }

    /** A file or folder of that name comes before the catalog's table. */
    @Override
    public synchronized String resolve(String address, Tables tables) {
        Catalog stored = CatalogNames.mayBeName(address) && !new File(address).exists() ? catalog(false) : null;
        return stored == null ? address : names(stored).resolve(address, tables);
    }

    /** The first database is there as soon as it is named, so a copy into it makes the store. */
    @Override
    public synchronized @Nullable Sink sink(String address, WriteOptions options) {
        Catalog stored = CatalogNames.mayNameSink(address) && !new File(address).exists()
                ? catalog(address.toLowerCase(Locale.ROOT).startsWith(Catalog.DATABASE + "."))
                : null;
        return stored == null ? null : names(stored).sink(address, options);
    }

    @Override
    public synchronized void close() {
        if (catalog != null) {
            catalog.close();
        }
        if (store != null) {
            store.close();
        }
    }

    private Connections inFile() {
        return Connections.load(home.connections(), session.environment());
    }

    private static CatalogNames names(Catalog stored) {
        return new CatalogNames(stored, Principal.ADMIN, "local");
    }

    private @Nullable Catalog catalog(boolean make) {
        if (catalog == null && (make || flags.storeUrl != null || home.hasStore())) {
            store = flags.openStore(home, session);
            catalog = new Catalog(store, files, flags.settings(home, session));
        }
        return catalog;
    }
}
