package dev.firth.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import org.junit.jupiter.api.Test;

/** A mirror in format version 4 never reaches an engine, and the server leaves it as it is. */
class TreeViewTest extends SqlTestBase {
    private static final String FILES =
            "CREATE CATALOG INTEGRATION i CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG;";
    private static final String CREATE = "CREATE ICEBERG TABLE %s CATALOG = i EXTERNAL_VOLUME = v %s;";

    @Test
    void aDeltaTableIsServedAsTheViewOfItsTree() {
        run(link("t", ""));
        syncTree();
        orders.append(Row.of("id", 2L), Row.of("id", 3L));
        orders.deleteByVector(row -> row.getLong("id") == 2);

        assertThat(loaded("t"))
                .containsExactlyInAnyOrderElementsOf(orders.latest().rows());
        assertThat(IcebergReader.open(metadata("t")).rowsWithLineage()).hasSize(2);
        assertThat(metadata("t")).contains("/_iceberg/v3/metadata/");
        assertThat(run("SELECT id FROM t ORDER BY id").values()).hasSize(2);
        run("ALTER TABLE t REFRESH REBUILD = TRUE; ALTER TABLE t SET AUTO_REFRESH = FALSE");
        assertThat(loaded("t")).hasSize(2);
        assertThat(orders.root().resolve("_iceberg/metadata/version-hint.text")).hasContent("2");
    }

    @Test
    void aLinkedTreeIsServedAtItsOwnVersion() {
        syncTree();
        orders.append(Row.of("id", 2L));
        run(FILES
                + CREATE.formatted("fixed", "METADATA_FILE_PATH = 'orders/_iceberg/metadata/v1.metadata.json'")
                + CREATE.formatted("newest", "BASE_LOCATION = 'orders/_iceberg'"));
        assertThat(loaded("newest")).hasSize(1);

        syncTree();

        assertThat(loaded("newest")).hasSize(2);
        assertThat(loaded("fixed")).hasSize(1);
        assertThat(run("SELECT * FROM newest").values()).hasSize(2);
        run("ALTER TABLE fixed REFRESH 'orders/_iceberg/metadata/v2.metadata.json'");
        assertThat(loaded("fixed")).hasSize(2);
    }

    @Test
    void aLinkIsRefusedWhereNoViewCanBeWritten() {
        syncTree();
        run(FILES + "ALTER EXTERNAL VOLUME v SET ALLOW_WRITES = FALSE");

        assertThat(refusal(CREATE.formatted("t", "BASE_LOCATION = 'orders/_iceberg'"), ErrorCode.UNSUPPORTED_FEATURE))
                .hasMessageContaining("format version 4");
    }

    private void syncTree() {
        Mirror.of(Storage.local(), Location.of(orders.root()))
                .sync(SyncOptions.defaults().formatVersion(4));
    }
}
