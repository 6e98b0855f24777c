package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Checks.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.DeltaPoint;
import dev.firth.rows.Pin;
import dev.firth.rows.Source;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.ScriptedDatabricks;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Firth decides from Databricks' answers. Spark judges the SQL itself, in the module parity. */
class DatabricksSourceTest {
    private ScriptedDatabricks server;
    private Database database;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = new ScriptedDatabricks(folder);
        database = server.database();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void credentialsGoAsProperties() {
        database.with("catalog", "main", "properties.enabletelemetry", "1")
                .table("t")
                .close();
        assertThat(server.login)
                .containsAllEntriesOf(Map.of("AuthMech", "3", "PWD", "dapi-secret", "ConnCatalog", "main", "ssl", "1"))
                .doesNotContainKey("EnableTelemetry");
        Database noToken = database.with("token", null);
        noToken.with("client-id", "app", "client-secret", "hush").table("t").close();
        assertThat(server.login)
                .containsAllEntriesOf(
                        Map.of("AuthMech", "11", "Auth_Flow", "1", "OAuth2ClientId", "app", "OAuth2Secret", "hush"));
        Map.of(
                        "no way to log in", noToken,
                        "client-id", noToken.with("client-secret", "hush"),
                        "both token and client-secret", database.with("client-secret", "hush"),
                        "no plain path", database.with("http-path", "/x;ssl=0"),
                        "driver", database.with("driver", null))
                .forEach((message, with) -> assertFails(ErrorCode.INVALID_CONNECTION, message, () -> with.table("t")));
        server.failures.put("SET", "HTTP request failed by code: 401 for dapi-secret");
        assertThat(assertFails(ErrorCode.INVALID_CREDENTIALS, "401", () -> database.table("t")))
                .doesNotContain("dapi-secret");
    }

    @Test
    void theDriverIsNotSentAfterFirthsLoggingProvider() {
        System.setProperty("slf4j.provider", "org.slf4j.nop.NOPServiceProvider");
        database.table("t").close();
        assertThat(System.clearProperty("slf4j.provider")).isNull();
    }

    @Test
    void everyReadCarriesTheVersion() {
        server.operations.add("WRITE");
        try (Source source = database.table("main.\"a.b\".x`y")) {
            server.operations.add("WRITE");
            Database.rows(source);
            assertThat(source.pin()).isEqualTo(new Pin("version", "1"));
            assertThat(source.delta()).isEqualTo(new DeltaPoint(Location.parse("s3://lake/orders"), 1));
            assertThat(server.statements)
                    .filteredOn(sql -> sql.startsWith("SELECT"))
                    .hasSize(3)
                    .allMatch(sql -> sql.contains("FROM `main`.`a.b`.`x``y` VERSION AS OF 1 "));
        }
        server.location = "dbfs:/user/hive/warehouse/t";
        try (Source source = database.table("t", "0")) {
            assertThat(source.pin().value()).isEqualTo("0");
            assertThat(source.delta()).isNull();
        }
        assertFails(ErrorCode.PIN_UNAVAILABLE, "latest version is 2", () -> database.table("t", "3"));
        assertFails(ErrorCode.USAGE, "by its version", () -> database.table("t", "1 --"));
        assertFails(ErrorCode.INVALID_LOCATION, "not the name", () -> database.table("t${x}"));
    }

    @Test
    void aVersionThatIsGoneIsAnError() {
        try (Source source = database.table("t")) {
            server.failures.put("SELECT", "[FAILED_READ_FILE.FILE_NOT_EXIST] Encountered error. SQLSTATE: KD001");
            assertFails(ErrorCode.PIN_UNAVAILABLE, "FILE_NOT_EXIST", () -> Database.rows(source));
            server.failures.clear();
            server.id = "second";
            assertFails(ErrorCode.PIN_UNAVAILABLE, "another table", () -> Database.rows(source));
        }
    }

    @Test
    void onlyAViewOrAnotherFormatIsReadUnpinned() {
        server.failures.put("HISTORY", "[EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE] SQLSTATE: 42809");
        try (Source source = database.table("t")) {
            assertThat(source.pin()).isEqualTo(Pin.NONE);
            assertThat(source.warnings()).hasSize(1);
        }
        assertFails(ErrorCode.USAGE, "has no versions", () -> database.table("t", "0"));
        server.failures.put("HISTORY", "[INSUFFICIENT_PERMISSIONS] SQLSTATE: 42501");
        assertFails(ErrorCode.ACCESS_DENIED, "denied", () -> database.table("t"));
        server.failures.put("HISTORY", "Connection reset");
        assertFails(ErrorCode.DATABASE_FAILED, "reset", () -> database.table("t"));
    }

    private boolean isUnchangedSince(String mark) {
        try (Source source = database.table("t")) {
            return source.isUnchangedSince(mark);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"WRITE", "RESTORE", "RENAME COLUMN", "DROP COLUMNS", "SOMETHING NEW", "cleaned", "replaced"})
    void theMarkOutlivesOnlyWhatChangesNoRow(String change) {
        String mark;
        try (Source source = database.table("t")) {
            mark = source.mark();
        }
        Collections.addAll(server.operations, "OPTIMIZE", "VACUUM START", "VACUUM END", "SET TBLPROPERTIES");
        assertThat(isUnchangedSince(mark)).isTrue();
        switch (change) {
            case "cleaned" -> server.operations.set(1, null);
            case "replaced" -> server.id = "second";
            default -> Collections.addAll(server.operations, change, "OPTIMIZE");
        }
        assertThat(isUnchangedSince(mark)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            map<string collate UTF8_LCASE,array<decimal(38,2)>> | MAP   | map<string, array<decimal(38,2)>>
            struct<a b:varchar(3),c,<d:struct<e:timestamp_ntz>> | STRUCT | struct<a b: string, c,<d: struct<e: timestamp_ntz>>
            array<interval day to second>                       | OTHER | array<interval day to second>
            struct<a:b:int>                                     | OTHER | struct<a:b:int>
            struct<a${x}:int>                                   | OTHER | struct<a${x}:int>
            array<int                                           | OTHER | array<int
            """)
    void typesAreParsedOrLeftUnread(String spelt, Kind kind, String type) {
        assertThat(DatabricksTypes.parse(spelt).kind()).isEqualTo(kind);
        assertThat(DatabricksTypes.parse(spelt).type()).hasToString(type);
    }
}
