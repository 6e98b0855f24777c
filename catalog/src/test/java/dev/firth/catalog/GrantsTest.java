package dev.firth.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.ErrorCode;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a user sees and may do in statements. */
class GrantsTest extends SqlTestBase {
    private String token;

    @BeforeEach
    void aUserWithARole() {
        run("CREATE DATABASE shop; CREATE SCHEMA sales;" + link("open", "") + ";" + link("closed", "")
                + "; CREATE USER ann; CREATE ROLE reader; CREATE ROLE team; GRANT ROLE reader TO ROLE team;"
                + " GRANT ROLE team TO USER ann");
        token = (String) column(run("ALTER USER ann ADD PAT t"), "token_secret").get(0);
    }

    @Test
    void whatIsNotGrantedDoesNotExist() {
        assertThat(column(run(ann(), "SHOW DATABASES"), "name")).containsExactly("firth");
        run("GRANT SELECT ON ICEBERG TABLE open TO ROLE reader");

        assertThat(tables()).containsExactly("open");
        assertThat(run(ann(), "SELECT id FROM shop.sales.open").values()).containsExactly(List.of(1L));
        for (String statement : List.of(
                "SELECT * FROM shop.sales.closed",
                "SELECT * FROM shop.sales.open WHERE id IN (SELECT id FROM shop.sales.closed AT(VERSION => 1))",
                "SELECT SYSTEM$AUTO_REFRESH_STATUS('shop.sales.closed')",
                "SELECT SYSTEM$VERIFY_EXTERNAL_VOLUME('v')",
                "DESCRIBE TABLE shop.sales.closed",
                "SHOW REFRESH HISTORY FOR shop.sales.closed",
                "DESCRIBE USER admin",
                "SHOW TOKENS FOR USER admin",
                "USE SCHEMA shop.public",
                "USE ROLE accountadmin",
                "GRANT ROLE accountadmin TO USER ann")) {
            refusal(ann(), statement, ErrorCode.NO_SUCH_OBJECT);
        }
        assertThat(run(ann(), "SHOW EXTERNAL VOLUMES").values()).isEmpty();
    }

    @Test
    void aReaderChangesNothing() {
        run("GRANT SELECT ON DATABASE shop TO ROLE reader");

        assertThat(tables()).containsExactly("closed", "open");
        for (String statement : List.of(
                "DROP TABLE shop.sales.open",
                "ALTER TABLE shop.sales.open REFRESH",
                "ALTER TABLE shop.sales.open RENAME TO x",
                "ALTER TABLE shop.sales.open SET AUTO_REFRESH = TRUE",
                link("shop.sales.x", ""),
                link("x", ""),
                "CREATE SCHEMA shop.x",
                "CREATE OR REPLACE DATABASE shop",
                "CREATE DATABASE mine",
                "DROP SCHEMA shop.sales CASCADE",
                volume("mine", folder, ""),
                "CREATE CONNECTION c TYPE = postgresql",
                "ALTER USER ann ADD PAT more",
                "ALTER USER ann SET DISABLED = FALSE",
                "GRANT OWNERSHIP ON TABLE shop.sales.open TO USER ann",
                "GRANT ROLE reader TO ROLE public",
                "SHOW AUDIT LOG")) {
            refusal(ann(), statement, ErrorCode.NOT_GRANTED);
        }
        assertThat(column(run("SHOW AUDIT LOG LIKE 'ann' LIMIT 1"), "outcome")).containsExactly("NOT_GRANTED");
    }

    @Test
    void allIsNowAndFutureIsLater() {
        run("GRANT ALL ON SCHEMA sales TO ROLE reader; GRANT SELECT ON FUTURE TABLES IN DATABASE shop TO ROLE reader");
        assertThat(tables()).isEmpty();
        run("CREATE SCHEMA later;" + link("late", ""));
        assertThat(tables()).containsExactly("late");

        run("GRANT SELECT ON ALL TABLES IN SCHEMA sales TO reader; REVOKE SELECT ON TABLE sales.closed FROM reader");
        assertThat(tables()).containsExactly("late", "open");
        run("REVOKE USAGE ON SCHEMA sales FROM ROLE reader");
        assertThat(tables()).containsExactly("late");
        run("DROP TABLE late; REVOKE SELECT ON FUTURE TABLES IN DATABASE shop FROM ROLE reader;" + link("late", ""));
        assertThat(tables()).isEmpty();
    }

    @Test
    void aWayThatWasShutStaysShut() {
        run(
                "GRANT ALL ON DATABASE shop TO USER ann; GRANT SELECT ON TABLE closed TO USER ann;"
                        + " REVOKE USAGE ON SCHEMA sales FROM USER ann; CREATE USER bob; GRANT OWNERSHIP ON TABLE open TO USER bob");
        String bobs =
                (String) column(run("ALTER USER bob ADD PAT t"), "token_secret").get(0);
        SqlSession bob = catalog.session(catalog.accounts().withToken(bobs).principal(), "test");

        assertThat(run(bob, "GRANT SELECT ON TABLE shop.sales.open TO USER ann")
                        .values()
                        .toString())
                .contains("lacks USAGE");
        assertThat(tables()).isEmpty();
    }

    @Test
    void aRevokeThatLeavesAnotherWaySaysSo() {
        run("GRANT SELECT ON SCHEMA sales TO ROLE reader");

        assertThat(run("REVOKE SELECT ON TABLE open FROM USER ann").values().toString())
                .contains("still holds");
        assertThat(column(run("SHOW GRANTS ON TABLE open"), "privilege")).containsExactly("USAGE", "SELECT", "USAGE");
        run("REVOKE ROLE reader FROM ROLE team");
        assertThat(tables()).isEmpty();
        run("GRANT ROLE team TO ROLE reader");
        refusal("GRANT ROLE reader TO ROLE team", ErrorCode.USAGE);
        refusal("REVOKE ROLE accountadmin FROM USER admin", ErrorCode.USAGE);
        refusal("DROP ROLE public", ErrorCode.USAGE);
    }

    @Test
    void aUserLinksOnlyFromGrantedVolumesAndOwnsWhatItMakes() {
        run("GRANT CREATE ICEBERG TABLE ON SCHEMA sales TO ROLE team; GRANT USAGE ON INTEGRATION d TO ROLE team;"
                + " ALTER SCHEMA sales SET EXTERNAL_VOLUME = v");
        String create = link("shop.sales.mine", "");

        refusal(ann(), create, ErrorCode.NO_SUCH_OBJECT);
        refusal(ann(), create.replace("EXTERNAL_VOLUME = v", ""), ErrorCode.NOT_GRANTED);
        run("GRANT USAGE ON EXTERNAL VOLUME v TO ROLE team");
        refusal(ann(), create + "MIRROR_LOCATION = 'x'", ErrorCode.NOT_GRANTED);
        refusal(ann(), link("shop.sales.closed", "").replace("CREATE", "CREATE OR REPLACE"), ErrorCode.NOT_GRANTED);
        run(ann(), create + "; GRANT SELECT ON TABLE shop.sales.mine TO ROLE public");
        assertThat(tables()).containsExactly("mine");
        run(ann(), "DROP TABLE shop.sales.mine");
    }

    private SqlSession ann() {
        return catalog.session(catalog.accounts().withToken(token).principal(), "test");
    }

    private List<Object> tables() {
        return column(run(ann(), "SHOW TABLES IN ACCOUNT"), "name");
    }
}
