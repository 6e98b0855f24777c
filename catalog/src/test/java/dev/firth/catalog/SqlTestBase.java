package dev.firth.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.store.Store;
import dev.firth.formats.Json;
import dev.firth.overlay.Overlay;
import dev.firth.query.Queries;
import dev.firth.query.Rows;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.Secret;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A catalog on SQLite, a lake beside it, and a volume and an integration for that lake. */
abstract class SqlTestBase {
    @TempDir
    Path folder;

    final Map<String, String> environment = new HashMap<>();
    Store store;
    Catalog catalog;
    SqlSession admin;
    Path lake;
    DeltaTable orders;

    @BeforeEach
    void open() {
        store = Store.embedded(folder.resolve("catalog.db"));
        catalog = catalog("a key for tests");
        admin = catalog.session(Principal.ADMIN, "local");
        lake = folder.resolve("lake");
        orders = delta("orders");
        run(volume("v", lake, "") + "; CREATE CATALOG INTEGRATION d CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = DELTA"
                + " ENABLED = TRUE REFRESH_INTERVAL_SECONDS = 1");
    }

    @AfterEach
    void close() {
        catalog.close();
        store.close();
    }

    Catalog catalog(String key) {
        return new Catalog(
                store,
                Storage.local(),
                new Catalog.Settings(
                        Location.of(folder.resolve("warehouse")),
                        () -> new Secret(key),
                        environment,
                        Queries.Limits.DEFAULTS,
                        new Overlay(folder.resolve("overlay"))));
    }

    DeltaTable delta(String path) {
        DeltaTable table = DeltaTable.create(lake.resolve(path), "id long");
        table.append(Row.of("id", 1L));
        return table;
    }

    static String volume(String name, Path root, String more) {
        return "CREATE EXTERNAL VOLUME " + name + " STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'LOCAL'"
                + " STORAGE_BASE_URL = '" + root + "')) " + more;
    }

    static String link(String name, String more) {
        return "CREATE ICEBERG TABLE " + name + " CATALOG = d EXTERNAL_VOLUME = v BASE_LOCATION = 'orders' " + more;
    }

    /** The last statement's result. */
    Rows run(String script) {
        return run(admin, script);
    }

    static Rows run(SqlSession session, String script) {
        List<Rows> results = new ArrayList<>();
        session.run(script, results::add);
        return results.get(results.size() - 1);
    }

    static List<Object> column(Rows rows, String name) {
        int index = rows.columns().stream().map(Rows.Heading::name).toList().indexOf(name);
        return rows.values().stream().map(row -> row.get(index)).toList();
    }

    List<Object> names(String show) {
        return column(run(show), "name");
    }

    FirthException refusal(String script, ErrorCode code) {
        return refusal(admin, script, code);
    }

    static FirthException refusal(SqlSession session, String script, ErrorCode code) {
        FirthException failure = catchThrowableOfType(FirthException.class, () -> run(session, script));
        assertThat(failure).as(script).isNotNull();
        assertThat(failure.code()).as(script + ": " + failure.getMessage()).isEqualTo(code);
        return failure;
    }

    /** The rows that Iceberg's own reader finds in what a load of the first database gives. */
    List<Row> loaded(String table) {
        return IcebergReader.open(metadata(table)).rows();
    }

    String metadata(String table) {
        return catalog.database(Catalog.DATABASE, Principal.ADMIN)
                .load(TableIdentifier.of("default", table))
                .table()
                .location();
    }

    Map<?, ?> status(String table) throws IOException {
        return Json.parseObject((String) run("SELECT SYSTEM$AUTO_REFRESH_STATUS('" + table + "')")
                .values()
                .get(0)
                .get(0));
    }
}
