package dev.firth.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.catalog.access.Principal;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What statements look like, how names are read, and what is refused. */
class GrammarTest extends SqlTestBase {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CREAT DATABASE x                                   | 1  | expected SELECT, CREATE
            CREATE DATABSE x                                   | 8  | DATABASE, SCHEMA
            CREATE DATABASE IF EXISTS x                        | 20 | expected NOT
            CREATE OR REPLACE DATABASE IF NOT EXISTS x         | 28 | exclude each other
            CREATE DATABASE 1x                                 | 17 | starts with a digit
            CREATE DATABASE x COMMENT 'y'                      | 27 | expected =
            CREATE DATABASE x COMMENT = 'y                     | 29 | never closed
            CREATE DATABASE x COMMENT = ‘y’                    | 29 | U+2018
            CREATE DATABASE x COMMENT = 'a' comment = 'b'      | 33 | given twice
            CREATE DATABASE x COLOUR = 'red'                   | 19 | COLOUR does not belong
            DROP TABLE t u                                     | 14 | the end of the statement
            ALTER TABLE t                                      | 14 | REFRESH
            ALTER INTEGRATION d SET REFRESH_INTERVAL_SECONDS=0 | 50 | out of range
            ALTER INTEGRATION d SET TABLE_FORMAT = ICEBERG     | 25 | does not belong
            GRANT FLY ON DATABASE firth TO ROLE public         | 7  | no privilege
            """)
    void aSyntaxErrorPointsAtItsPlace(String statement, int column, String message) {
        FirthException error = refusal("-- a comment\r\n\n" + statement, ErrorCode.SYNTAX_ERROR);

        assertThat(error.fields()).containsEntry("line", 3).containsEntry("column", column);
        assertThat(error.getMessage())
                .startsWith("Line 3, column " + column + ": ")
                .contains(message);
    }

    @Test
    void aScriptWithASyntaxErrorDoesNothingAndOneThatFailsKeepsWhatItDid() {
        refusal("CREATE DATABASE a; CREATE DATABASE", ErrorCode.SYNTAX_ERROR);
        assertThat(names("SHOW DATABASES")).containsExactly("firth");

        refusal("CREATE DATABASE a; CREATE DATABASE a; CREATE DATABASE b", ErrorCode.ALREADY_EXISTS);
        assertThat(names("SHOW DATABASES")).containsExactly("a", "firth");
    }

    @Test
    void anUnquotedNameIsLowerCaseAndMeansWhatItWouldInSnowflake() {
        run("CREATE DATABASE Shop; CREATE SCHEMA ITEMS; CREATE SCHEMA \"Items\"; CREATE SCHEMA \"a.b \"\"c\"\"\"");

        assertThat(names("SHOW SCHEMAS IN DATABASE \"SHOP\"")).containsExactly("Items", "a.b \"c\"", "items", "public");
        refusal("CREATE SCHEMA \"ITEMS\"", ErrorCode.ALREADY_EXISTS);
        run("DROP SCHEMA IDENTIFIER('shop.Items')");
        assertThat(refusal("USE SCHEMA items", ErrorCode.NO_SUCH_OBJECT).hint()).contains("\"Items\"");
        assertThat(catalog.database("SHOP", Principal.ADMIN).name()).isEqualTo("shop");
        refusal("CREATE SCHEMA \"\"", ErrorCode.USAGE);
        refusal("CREATE SCHEMA " + "x".repeat(256), ErrorCode.USAGE);
    }

    @Test
    void schemasNestAndMove() {
        run("CREATE DATABASE shop; CREATE SCHEMA eu; CREATE SCHEMA shop.eu.north; " + link("t", ""));

        assertThat(admin.place()).isEqualTo(new SqlSession.Place("shop", List.of("eu", "north")));
        assertThat(column(run("SHOW ICEBERG TABLES IN DATABASE shop"), "schema_name"))
                .containsExactly("eu.north");
        refusal("CREATE SCHEMA shpo.x", ErrorCode.NO_SUCH_OBJECT);
        refusal("ALTER SCHEMA eu RENAME TO shop.eu.north.eu", ErrorCode.USAGE);
        run(
                "ALTER SCHEMA eu.north RENAME TO shop.top; ALTER DATABASE shop RENAME TO mall; ALTER TABLE mall.top.t RENAME TO u");
        assertThat(names("DESCRIBE SCHEMA mall.top")).containsExactly("u");
        refusal("DROP DATABASE mall RESTRICT", ErrorCode.IN_USE);
        refusal("DROP DATABASE firth", ErrorCode.USAGE);
        run("DROP DATABASE mall; DROP DATABASE IF EXISTS mall; DROP EXTERNAL VOLUME v");
        assertThat(orders.commitFile(1)).exists();
    }

    @Test
    void showKeepsWhatItsFiltersDo() {
        run("CREATE ROLE a_b; CREATE ROLE axb; CREATE ROLE \"A%\"");

        assertThat(names("SHOW ROLES LIKE 'A_B'")).containsExactly("a_b", "axb");
        assertThat(names("SHOW ROLES LIKE '%\\\\_%'")).containsExactly("a_b");
        assertThat(names("SHOW ROLES LIKE '%\\\\%'")).containsExactly("A%");
        assertThat(names("SHOW TERSE ROLES STARTS WITH 'a' LIMIT 2")).containsExactly("a_b", "accountadmin");
    }

    @Test
    void aScriptWrittenForSnowflakeRuns() {
        run("""
                USE ROLE ACCOUNTADMIN; USE WAREHOUSE compute_wh;
                CREATE OR REPLACE EXTERNAL VOLUME azure_vol STORAGE_LOCATIONS = (
                  (NAME = 'east', STORAGE_PROVIDER = 'AZURE', AZURE_TENANT_ID = 'a-b',
                   STORAGE_BASE_URL = 'azure://acct.blob.core.windows.net/box/gold/'),
                  (NAME = 'west' STORAGE_PROVIDER = 'GCS' STORAGE_BASE_URL = 'gcs://box/' ENCRYPTION = (TYPE = 'NONE')))
                  ALLOW_WRITES = FALSE COMMENT = $$it's ours$$;
                create external volume if not exists aws storage_locations = ((name = 'a' storage_provider = 'S3'
                  storage_base_url = 's3://box/' storage_aws_role_arn = 'arn:aws:iam::123456789012:role/r'
                  storage_aws_external_id = 'x'));
                CREATE DATABASE analytics EXTERNAL_VOLUME = 'V' CATALOG = 'D'; // defaults
                CREATE OR REPLACE ICEBERG TABLE analytics.PUBLIC.Orders BASE_LOCATION = 'orders/'
                  REPLACE_INVALID_CHARACTERS = TRUE AUTO_REFRESH = TRUE;
                ALTER ICEBERG TABLE IF EXISTS analytics..orders REFRESH;
                """);

        assertThat(column(run("SHOW EXTERNAL VOLUMES LIKE 'a%'"), "storage_base_url"))
                .containsExactly("s3://box/", "abfss://box@acct.dfs.core.windows.net/gold");
        assertThat(column(run("DESC EXTERNAL VOLUME azure_vol"), "property_value"))
                .contains("it's ours", "east");
        assertThat(names("DESC ICEBERG TABLE orders")).containsExactly("id");
        assertThat(run("SELECT id FROM analytics..orders JOIN IDENTIFIER('PUBLIC.\"orders\"') o USING (id)")
                        .values())
                .containsExactly(List.of(1L));
        run("ALTER EXTERNAL VOLUME azure_vol REMOVE STORAGE_LOCATION 'east'");
        assertThat(column(run("SHOW VOLUMES LIKE 'azure%'"), "storage_base_url"))
                .containsExactly("gs://box/");
        refusal(
                "CREATE OR REPLACE CATALOG INTEGRATION d CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = DELTA",
                ErrorCode.IN_USE);
    }
}
