package dev.firth.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firth.testkit.WriteOptions.StatsStyle;
import dev.firth.testkit.WriteOptions.Timestamps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeltaTableTest {
    @TempDir
    Path root;

    @Test
    void namesTheTrueOperationOfEachCommit() {
        DeltaTable table = DeltaTable.create(root, "id long");
        assertThat(table.append(Row.of("id", 1), Row.of("id", 2), Row.of("id", 3))
                        .operation())
                .isEqualTo(Operation.APPEND);
        assertThat(table.deleteByVector(row -> row.getLong("id") == 1).operation())
                .isEqualTo(Operation.DELETE);
        assertThat(table.restore(1).operation()).isEqualTo(Operation.OVERWRITE);
        assertThat(table.restore(2).operation()).isEqualTo(Operation.DELETE);
        assertThat(table.recomputeStats().operation()).isEqualTo(Operation.REPLACE);
        assertThat(table.compact().operation()).isEqualTo(Operation.REPLACE);
        assertThat(table.delete(row -> row.getLong("id") == 2).operation()).isEqualTo(Operation.OVERWRITE);
        assertThat(table.latest().rows()).containsExactly(Row.of("id", 3L));
        assertThat(table.delete(row -> true).operation()).isEqualTo(Operation.DELETE);
        assertThat(table.addColumn("name", "string").operation()).isEqualTo(Operation.NONE);
    }

    @Test
    void cutsStatsAsWritersDo() throws IOException {
        DeltaTable table = DeltaTable.create(root, "s string, t timestamp, d double");
        List<Row> rows = List.of(
                Row.of("s", "x".repeat(40), "t", "1969-12-31T23:59:59.999999Z", "d", Double.NaN), Row.of("d", 1.5));

        JsonNode spark = stats(table, table.append(rows));
        assertThat(spark.at("/maxValues/s").asText()).isEqualTo("x".repeat(32) + (char) 0x7f);
        assertThat(spark.at("/maxValues/t").asText()).isEqualTo("1969-12-31T23:59:59.999Z");
        assertThat(spark.at("/maxValues/d").asText()).isEqualTo("NaN");
        assertThat(spark.at("/nullCount/s").asInt()).isEqualTo(1);
        assertThat(stats(table, table.deleteByVector(row -> row.get("s") == null))
                        .at("/tightBounds")
                        .asText())
                .isEqualTo("false");

        table.options().stats(StatsStyle.BARE_PREFIX);
        assertThat(stats(table, table.append(rows)).at("/maxValues/s").asText()).isEqualTo("x".repeat(32));
        table.options().stats(StatsStyle.NAN_IGNORED);
        assertThat(stats(table, table.append(rows)).at("/maxValues/d").asDouble())
                .isEqualTo(1.5);
    }

    @Test
    void escapesAFolderAndThenItsPath() throws IOException {
        DeltaTable table = DeltaTable.create(root, "id int, p string", "p");
        Version version = table.append(Row.of("id", 1, "p", "a:b +"), Row.of("id", 2, "p", ""));

        assertThat(root.resolve("p=a%3Ab +")).isDirectory();
        assertThat(Files.readString(table.commitFile(1))).contains("p=a%253Ab%20+/", "p=__HIVE_DEFAULT_PARTITION__/");
        assertThat(version.rows()).containsExactly(Row.of("id", 1, "p", "a:b +"), Row.of("id", 2, "p", null));
    }

    @Test
    void vacuumAndCleanupDestroyOldVersions() {
        DeltaTable table = DeltaTable.builder(root, "id int").create(Row.of("id", 1));
        table.overwrite(List.of(Row.of("id", 2)));
        table.vacuum();
        assertThat(table.version(0).files().get(0).path()).doesNotExist();
        assertThat(table.readableVersions()).extracting(Version::number).containsExactly(1L, 2L, 3L);

        table.checkpoint(Checkpoint.CLASSIC);
        table.cleanLog();
        assertThat(table.commitFile(2)).doesNotExist();
        assertThat(table.readableVersions()).extracting(Version::number).containsExactly(3L);
        assertThatThrownBy(() -> table.restore(1)).hasMessageContaining("cleaned");
    }

    @Test
    void millisecondFilesCutTheModelAndNeedMending() {
        DeltaTable table = DeltaTable.builder(root, "t timestamp").create(Row.of("t", "2024-01-01T00:00:00.000001Z"));
        assertThat(table.mayNeedMend()).isFalse();
        table.options().timestamps(Timestamps.MILLIS);

        assertThat(table.overwrite(List.of(Row.of("t", "2024-01-01T00:00:00.001999Z")))
                        .rows())
                .containsExactly(Row.of("t", Instant.parse("2024-01-01T00:00:00.001Z")));
        assertThat(table.mayNeedMend()).isTrue();
    }

    @Test
    void takesForeignFilesRawCommitsAndFileTimes() {
        DeltaTable table = DeltaTable.create(root, "id long, name string");
        table.appendAs(
                "message m { required int64 id = 7; }",
                Map.of("org.apache.spark.legacyDateTime", ""),
                List.of(Row.of("id", 5)));
        table.commitRaw("{\"txn\":{\"appId\":\"job\",\"version\":1}}");
        table.setFileTime(2, Instant.EPOCH);

        assertThat(KernelReader.open(root).version()).isEqualTo(2);
        assertThat(KernelReader.open(root).rows()).containsExactly(Row.of("id", 5L, "name", null));
        assertThat(table.timeOf(2)).isEqualTo(table.timeOf(1).plusMillis(1));
    }

    private static JsonNode stats(DeltaTable table, Version version) throws IOException {
        ObjectMapper json = new ObjectMapper();
        String add = Files.readAllLines(table.commitFile(version.number())).stream()
                .filter(line -> line.startsWith("{\"add\""))
                .findFirst()
                .orElseThrow();
        return json.readTree(json.readTree(add).at("/add/stats").asText());
    }
}
