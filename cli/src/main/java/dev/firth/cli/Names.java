package dev.firth.cli;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.Principal;
import dev.firth.catalog.SqlSession;
import dev.firth.catalog.Store;
import dev.firth.query.Scope;
import dev.firth.rows.Connection;
import dev.firth.rows.Connections;
import dev.firth.rows.address.Tables;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.io.File;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a command's addresses may name beyond paths: connections, and the catalog's tables. It opens the store on need. */
final class Names implements AutoCloseable {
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
        Connections inFile = Connections.load(home.connections(), session.environment());
        Catalog stored = catalog();
        Connection connection = stored == null ? null : stored.connection(name);
        if (connection != null && inFile.has(name)) {
            throw connection.invalid("is defined in connections.yaml and by a statement", "Remove one of the two");
        }
        return connection == null ? inFile.get(name) : connection;
    }

    /** An address that stands for the same table. A file or folder of that name comes before the catalog's table. */
    synchronized String resolve(String address, Tables tables) {
        boolean mayBeName = address.matches("(?s)(\"[^\"]*+\"|[^\"./:*])++(\\.(\"[^\"]*+\"|[^\"./:*])++){2,}+")
                && !new File(address).exists();
        Catalog stored = mayBeName ? catalog() : null;
        SqlSession names = stored == null ? null : stored.session(Principal.ADMIN, "local");
        Scope.Table table = names == null ? null : names.table(address);
        List<String> stale = names == null ? List.of() : names.takeWarnings();
        if (!stale.isEmpty()) {
            // A proof about a state that may be old is no proof.
            throw new FirthException(ErrorCode.CATALOG_FAILED, stale.get(0), "Run again once its catalog answers");
        }
        return table == null ? address : tables.bind(table.metadata(), table.files());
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

    private @Nullable Catalog catalog() {
        if (catalog == null && (flags.storeUrl != null || home.hasStore())) {
            store = flags.openStore(home, session);
            catalog = new Catalog(store, files, flags.settings(home, session));
        }
        return catalog;
    }
}
