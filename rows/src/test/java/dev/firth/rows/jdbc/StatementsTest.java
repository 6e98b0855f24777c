package dev.firth.rows.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

class StatementsTest {
    private static void assertSplits(Syntax syntax, String... statements) {
        assertThat(Statements.split(String.join(";\n-- ;\n", statements), syntax))
                .extracting(one -> one.text().replaceFirst(";$", ""))
                .containsExactly(statements);
    }

    @Test
    void keepsLiteralsAndBlocksWhole() {
        assertSplits(
                PostgresDialect.SYNTAX,
                "BEGIN",
                "DO $a$ BEGIN PERFORM 1; END $a$",
                "SELECT E'\\';', \";\" /* /* ; */ */, 1 AS begin",
                "CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END",
                "CREATE RULE r AS ON INSERT TO t DO (SELECT 1; SELECT 2)",
                "DECLARE c CURSOR FOR SELECT 1",
                "END");
        assertSplits(
                SnowflakeDialect.SYNTAX,
                "BEGIN TRANSACTION",
                "DECLARE n INT; BEGIN IF (n > 1) THEN BEGIN RETURN 'a\\';'; END; END IF; CASE n WHEN 1 THEN n := 2; END CASE; END",
                "SELECT begin FROM t",
                "COMMIT");
        assertSplits(
                new Syntax('"', Syntax.UPPER, Set.of(Syntax.Feature.BRACKET_NAMES)),
                "CREATE TRIGGER g AFTER INSERT ON [a;'b] BEGIN DELETE FROM `c;d`; END",
                "SELECT 1");
    }

    @Test
    void sendsBatchesWhole() {
        assertThat(Statements.split(
                        "DECLARE @a int; SELECT @a AS go\ngo\nSELECT 2\nGO",
                        new Syntax('"', Syntax.UPPER, Set.of(Syntax.Feature.BATCHES))))
                .extracting(Statements.One::text)
                .containsExactly("DECLARE @a int; SELECT @a AS go", "SELECT 2");
    }
}
