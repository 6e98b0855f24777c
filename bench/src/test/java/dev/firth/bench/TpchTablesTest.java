package dev.firth.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.Row;
import io.trino.tpch.Distributions;
import io.trino.tpch.TextPool;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TpchTablesTest {
    @TempDir
    static Path folder;

    private static TpchTables tables;
    private static List<Row> delta;

    @BeforeAll
    static void generate() throws IOException {
        TextPool text = new TextPool(1 << 16, Distributions.getDefaultDistributions());
        tables = TpchTables.in(folder, () -> new LineItems(0.00101, text), 200_000);
        delta = KernelReader.open(tables.delta()).rows();
    }

    @Test
    void theCopiesHoldTheSameRowsInAnotherOrderAtBothCommits() {
        IcebergReader iceberg = iceberg(tables.iceberg());
        assertThat(iceberg.rows()).hasSize((int) tables.rows()).isNotEqualTo(delta);
        assertThat(Set.copyOf(iceberg.rows()).equals(Set.copyOf(delta))).isTrue();

        List<Row> base = KernelReader.open(tables.delta(), 0).rows();
        assertThat(base).hasSize((int) tables.baseRows());
        assertThat(Set.copyOf(iceberg.atSnapshot(tables.baseSnapshot()).rows()).equals(Set.copyOf(base)))
                .isTrue();
        assertThat((double) tables.rows() / tables.baseRows()).isBetween(1.007, 1.013);
    }

    @Test
    void theDifferencesAreThoseThatWereCounted() throws IOException, SQLException {
        List<Row> planted = iceberg(tables.planted()).rows();
        assertThat(List.of(tables.onlyLeft(), tables.onlyRight(), tables.changed()))
                .containsExactly(25, 15, 60);
        assertThat(without(keys(delta), keys(planted))).hasSize(25);
        assertThat(without(keys(planted), keys(delta))).hasSize(15);
        assertThat(without(Set.copyOf(planted), Set.copyOf(delta))).hasSize(75);

        String peer = DuckDbExcept.compare(tables.delta(), tables.planted().resolve("data"), folder.resolve("spill"));
        assertThat(new ObjectMapper().readTree(peer).toString()).contains("\"only_left\":85,\"only_right\":75");
    }

    @Test
    void aSecondRunReusesTheTables() throws IOException {
        assertThat(TpchTables.in(folder, () -> null, 0)).isEqualTo(tables);
    }

    private static IcebergReader iceberg(Path root) {
        return IcebergReader.open("file://" + root.resolve("metadata/v3.metadata.json"));
    }

    private static Set<String> keys(List<Row> rows) {
        return rows.stream()
                .map(row -> row.values().get("l_orderkey") + "/" + row.values().get("l_linenumber"))
                .collect(Collectors.toSet());
    }

    private static <T> Set<T> without(Set<T> all, Set<T> others) {
        Set<T> rest = new HashSet<>(all);
        rest.removeAll(others);
        return rest;
    }
}
