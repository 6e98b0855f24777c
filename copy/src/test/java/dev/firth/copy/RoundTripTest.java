package dev.firth.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firth.parity.CompareOptions;
import dev.firth.parity.CompareReport;
import dev.firth.parity.Comparison;
import dev.firth.parity.Side;
import dev.firth.parity.Status;
import dev.firth.rows.Connection;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.address.Tables;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.RandomRows;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every type into every sink and back, judged by a comparison that the copy has no part in, and at the end by Delta Kernel.
 * Each sink's own tests have other engines read it.
 */
class RoundTripTest {
    private static final String EVERY_TYPE = "id long, flag boolean, tiny byte, small short, whole integer, big long,"
            + " single float, wide double, money decimal(9,2), huge decimal(38,10), words string, bytes binary, day date,"
            + " moment timestamp, clock timestamp_ntz, tags array<string>, counts map<string,integer>,"
            + " who struct<name: string, born: date, scores: array<decimal(5,1)>>, anything variant";
    private static final Map<String, Connection> DATABASES = new HashMap<>();
    private static SnowflakeStandIn snowflake;

    @TempDir
    Path folder;

    private final Tables tables = new Tables(Storage.local(), DATABASES::get);

    @BeforeAll
    static void startServers() {
        snowflake = new SnowflakeStandIn();
        DATABASES.put("snowflake", snowflake.database().connection());
        DATABASES.put("postgresql", PostgresServer.shared().newDatabase().connection());
    }

    @AfterAll
    static void stopServers() throws SQLException {
        snowflake.close();
    }

    static List<String> sinks() {
        return List.of("delta", "iceberg", "parquet", "csv", "json", "postgresql", "snowflake");
    }

    @ParameterizedTest
    @MethodSource("sinks")
    void everyTypeComesBack(String format) throws IOException {
        DeltaTable source = DeltaTable.create(folder.resolve("source"), EVERY_TYPE);
        source.append(new RandomRows(7).rows(EVERY_TYPE, 200));
        String sink = address(format, "every");
        Path back = DeltaTable.create(folder.resolve("back"), EVERY_TYPE).root();

        Path rejects = folder.resolve("rejects.jsonl");
        CopyReport out = Copy.run(
                tables,
                source.root().toString(),
                sink,
                new CopyOptions().verify(true).rejectTo(rejects.toString()));
        Copy.run(tables, sink, back.toString(), new CopyOptions().reading(reading(format)));

        // PostgreSQL has no NUL character. Every other value fits every sink.
        assertThat(Files.readAllLines(rejects))
                .hasSize((int) out.rowsRejected())
                .allMatch(line -> format.equals("postgresql") && line.contains("NUL character"));
        // Kernel tells 21.0 from 21 inside a variant.
        List<String> unjudged = List.of("anything");
        Set<Row> written = source.latest().rows().stream()
                .map(row -> row.without(unjudged))
                .collect(Collectors.toSet());
        assertThat(KernelReader.open(back).rows())
                .map(row -> row.without(unjudged))
                .filteredOn(row -> !written.contains(row))
                .isEmpty();
        assertThat(out.proof().status()).as("%s", out.proof()).isEqualTo(Status.PASS_CLEAN);
        CompareReport report = Comparison.run(
                tables, Side.of(source.root().toString()), Side.of(back.toString()), new CompareOptions().key("id"));
        assertThat(report.counts())
                .as("%s", report.differences())
                .isEqualTo(new CompareReport.Counts(200, 200 - out.rowsRejected(), out.rowsRejected(), 0, 0, 0));
    }

    /** Tables that Spark wrote, where they lie beside the checkout. */
    @Tag("engines")
    @ParameterizedTest
    @MethodSource("sinks")
    void sparkTablesArrive(String format) throws IOException {
        String corpus = System.getProperty("corpus");
        assumeTrue(corpus != null);
        List<Path> all;
        try (Stream<Path> found = Files.list(Path.of(corpus, "spark"))) {
            all = found.map(table -> table.resolve("table"))
                    .filter(Files::isDirectory)
                    .sorted()
                    .toList();
        }
        assertThat(all).isNotEmpty();
        for (Path table : all) {
            String name = table.getParent().getFileName().toString();
            String sink = address(format, name);
            if (format.equals("postgresql") && name.equals("primitives")) {
                assertThatThrownBy(() -> Copy.run(tables, table.toString(), sink, new CopyOptions()))
                        .hasMessageContaining("NUL character");
                continue;
            }
            Copy.run(tables, table.toString(), sink, new CopyOptions());

            CompareReport report = Comparison.run(
                    tables, Side.of(table.toString()), new Side(sink, reading(format)), new CompareOptions());
            assertThat(report.status()).as("%s: %s", name, report).isEqualTo(Status.PASS_CLEAN);
        }
    }

    /** Only an option tells JSON's null in a variant from SQL's. */
    private static ReadOptions reading(String format) {
        return new ReadOptions(
                null, null, null, format.equals("json") ? Map.of("json-null", "variant") : Map.of(), "--read");
    }

    private String address(String format, String name) {
        return DATABASES.containsKey(format)
                ? "conn:" + format + "/public." + name
                : format + ":" + folder.resolve(name + "-copy");
    }
}
