package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a new user gets wrong is answered with its own cause and way out. */
class MistakesTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void makeFiles() throws Exception {
        DeltaTable.builder(folder.resolve("lake/t"), "id long").create(Row.of("id", 1L));
        Files.writeString(folder.resolve("a.csv"), "id\n1\n");
        Files.writeString(folder.resolve("key.pem"), "-----BEGIN PRIVATE KEY-----\n");
        KeyStore keys = KeyStore.getInstance("PKCS12");
        keys.load(null, null);
        try (OutputStream out = Files.newOutputStream(folder.resolve("keys.p12"))) {
            keys.store(out, "another".toCharArray());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            help sync                              | USAGE             | Unknown command help | demo, sync
            tree @/lake/t                          | USAGE             | one of enable        | tree --help
            serve @/lake                           | USAGE             | only flags           | serve --help
            copy a.csv b.csv c.csv                 | USAGE             | needs quotes         | copy --help
            sync @/lake                            | NOT_A_DELTA_TABLE | _delta_log           | --lake
            inspect @/a.csv                        | NOT_A_DELTA_TABLE | _delta_log           | firth copy
            sync @/absent                          | NOT_A_DELTA_TABLE | does not exist       | the path
            sync conn:lake/t                       | INVALID_LOCATION  | no conn: before      | itself
            sync delta:@/lake/t                    | INVALID_LOCATION  | no delta: before     | itself
            sync @/lake/t --to conn:lake/m         | INVALID_LOCATION  | no conn: before      | itself
            sync @/lake/t --to iceberg:m           | INVALID_LOCATION  | no iceberg: before   | ./
            compare @/a.csv @/a.csv --diff conn:l/d.csv | INVALID_LOCATION | no conn: before  | itself
            compare @/lake/t iceberg:@/lake/t      | NOT_A_TABLE       | no iceberg table     | firth sync
            compare @/a.csv postgres://u:p@h/d     | USAGE             | database's URL       | conn:NAME
            serve --port 0 --tls @/key.pem         | USAGE             | no PKCS #12          | openssl
            serve --port 0 --tls @/keys.p12        | USAGE             | does not open        | FIRTH_TLS_PASSWORD
            """)
    void isExplained(String line, String code, String cause, String wayOut) {
        Map<?, ?> error = run(
                        Stream.of(line.split(" "))
                                .map(word -> word.replace("@/", folder + "/"))
                                .toList(),
                        "--json")
                .error();

        assertThat(error.get("code")).isEqualTo(code);
        assertThat(error.get("message")).asString().contains(cause);
        assertThat(error.get("hint")).asString().contains(wayOut);
    }

    @Test
    void theIcebergSideOfADeltaTableIsItsMirrorAlsoAsATree() {
        Path table = folder.resolve("mirrored");
        DeltaTable.builder(table, "id long").create(Row.of("id", 1L));
        run("sync", table, "--format-version", 4);

        assertThat(run("inspect", "--tree", "iceberg:" + table).out()).contains("-root.parquet");
    }

    @Test
    void aTableOfAnotherSchemaNeedsItsFullName() {
        assertThat(run("sql", "-e", "DESCRIBE TABLE orders").err()).contains("DATABASE.SCHEMA.TABLE");
    }

    @Test
    void theProblemsOfAMappingAreOnLinesOfTheirOwn() {
        assertThat(run("sql", "-e", "CREATE MAPPING m LEFT = 'a' RIGHT = 'b'")
                        .err()
                        .lines())
                .anyMatch(line -> line.startsWith("  left: "))
                .anyMatch(line -> line.startsWith("  right: "));
    }

    @Test
    void aPipelineMakesNoFolderOfAConnectionsName() throws IOException {
        Path pipeline = Files.writeString(
                folder.resolve("p.yaml"), "steps: {c: {compare: {left: a.csv, right: a.csv, diff: 'conn:l/d.csv'}}}");

        Invocation run = run("run", pipeline);

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.out() + run.err()).contains("no conn: before");
        assertThat(folder.resolve("conn:l")).doesNotExist();
    }

    private static Invocation run(Object... arguments) {
        return Invocation.withEnvironment(
                Map.of("FIRTH_HOME", folder.resolve("home").toString()), arguments);
    }
}
