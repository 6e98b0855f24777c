package dev.firth.rows.address;

import static dev.firth.rows.lake.Reading.assertRefused;
import static dev.firth.rows.lake.Reading.assertRows;
import static dev.firth.rows.lake.Reading.ids;
import static dev.firth.rows.lake.Reading.open;
import static dev.firth.rows.lake.Reading.parquet;
import static dev.firth.rows.lake.Reading.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.lake.IcebergTable;
import dev.firth.rows.lake.Reading;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.ParquetFiles;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FoldersTest {
    @TempDir
    Path root;

    @Test
    void mergesTheSchemasOfFiles() {
        write(
                "a.parquet",
                "optional int32 id; optional group s { optional float x; }",
                Row.of("id", 1, "s", Row.of("x", 0.5f)));
        write(
                "b.parquet",
                "optional group s { optional int32 y; optional double x; } required int64 id; optional boolean b;",
                Row.of("id", 2L, "s", Row.of("x", 0.1, "y", 3), "b", true));
        assertRows(
                open(root),
                List.of(
                        Row.of("id", 1L, "s", Row.of("x", 0.5, "y", null), "b", null),
                        Row.of("id", 2L, "s", Row.of("x", 0.1, "y", 3), "b", true)),
                "merged");

        write("c.parquet", "optional binary id (STRING);", Row.of("id", "3"));
        assertRefused(ErrorCode.UNSUPPORTED_SCHEMA, "c.parquet", () -> open(root));
    }

    @Test
    void foldersGiveColumnsOfTheTypeAskedFor() {
        parquet(root.resolve("n=007/_s=a%2Fb+c/f.parquet"), 1);
        parquet(root.resolve("n=__HIVE_DEFAULT_PARTITION__/_s=100%/no-extension"), 2);
        Source source = open(root);
        assertRows(
                source,
                List.of(Row.of("id", 1L, "n", "007", "_s", "a/b+c"), Row.of("id", 2L, "n", null, "_s", "100%")),
                "as text");
        assertThat(source.takesAnyType("n")).isTrue();
        assertThat(source.takesAnyType("id")).isFalse();
        List<Column> number = List.of(new Column("n", ColumnType.LONG));
        assertThat(rows(source.parts(number), number)).containsExactly(Row.of("n", 7L), Row.of("n", null));
        List<Column> date = List.of(new Column("_s", ColumnType.DATE));
        assertRefused(ErrorCode.MALFORMED_TEXT, "a/b+c", () -> rows(source.parts(date), date));
    }

    @Test
    void leavesOutHiddenFilesAndFollowsAPattern() throws IOException {
        parquet(root.resolve("a+1.parquet"), 1);
        parquet(root.resolve("b.PARQUET"), 2);
        parquet(root.resolve("_temporary/0/a.parquet"), 3);
        parquet(root.resolve(".a.parquet"), 4);
        Files.createFile(root.resolve("_SUCCESS"));
        assertRows(open(root), ids(1, 2), "folder");
        assertRows(open(root + "/a+*"), ids(1), "pattern");
        assertRefused(ErrorCode.NOT_A_TABLE, "z*", () -> open(root + "/z*"));
    }

    @Test
    void mixedFormatsNeedAChoiceAndThenAWarning() throws IOException {
        parquet(root.resolve("a.parquet"), 1);
        Files.writeString(root.resolve("b.csv"), "id\n2\n");
        assertRefused(ErrorCode.WRONG_FORMAT, "mixes", () -> open(root));
        Tables tables = new Tables(Storage.local());
        assertRows(tables.open("parquet:" + root, ReadOptions.DEFAULTS), ids(1), "chosen");
        assertThat(tables.warnings()).singleElement().asString().contains("left out");
        assertRows(open("csv:" + root), ids(2), "chosen");
    }

    @ParameterizedTest
    @ValueSource(strings = {"longer", "empty", "unfinished", "gone"})
    void noticesAFileThatChangedSinceItWasListed(String change) throws IOException {
        Path file = parquet(root.resolve("a.parquet"), 1);
        Source source = open(root);
        Files.delete(file);
        switch (change) {
            case "longer" -> parquet(file, 1, 2);
            case "empty" -> parquet(file);
            case "unfinished" -> Files.writeString(file, "PAR1");
            default -> parquet(root.resolve("b.parquet"), 1);
        }
        assertRefused(ErrorCode.SOURCE_CHANGED, "a.parquet", () -> rows(source));
    }

    @ParameterizedTest
    @ValueSource(strings = {"p", "_p"})
    void noPartOfADeltaTableIsAFolderOfFiles(String column) throws IOException {
        Path table = root.resolve("table");
        DeltaTable.create(table, "id long, " + column + " int", column).append(Row.of("id", 1, column, 1));
        Path partition = Reading.files(table, ".*\\.parquet").get(0).getParent();
        Path link = Files.createSymbolicLink(root.resolve("link"), partition);
        for (Object address :
                List.of("parquet:" + table, partition, partition + "/*.parquet", link, "parquet:" + root)) {
            assertRefused(ErrorCode.WRONG_FORMAT, "Delta table", () -> open(address));
        }
    }

    @Test
    void noPartOfAnIcebergTableIsAFolderOfFiles() throws IOException {
        IcebergTable table = IcebergTable.ofIds(root, 2);
        table.append(ids(1));
        table.register(parquet(root.resolve("p=1/migrated.parquet"), 2), FileFormat.PARQUET, 1);
        for (String address : List.of("parquet:" + root, root + "/data", root + "/data/*.parquet", root + "/p=1")) {
            assertRefused(ErrorCode.WRONG_FORMAT, "Iceberg table", () -> open(address));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "_delta_log/, Delta",
        "_delta_log/_sidecars/a.parquet, Delta",
        "_change_data/cdc-0.parquet, Delta",
        "deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin, Delta",
        "_iceberg/metadata/v1.metadata.json, Delta",
        "metadata/snap-1-1-a.avro, Iceberg",
        ".hoodie/hoodie.properties, Hudi"
    })
    void theRemainsOfATableAreNoFolderOfFiles(String trace, String format) throws IOException {
        parquet(root.resolve("a.parquet"), 1);
        Path path = root.resolve(trace);
        Files.createDirectories(trace.endsWith("/") ? path : path.getParent());
        if (!trace.endsWith("/")) {
            Files.writeString(path, "x");
        }
        assertRefused(ErrorCode.WRONG_FORMAT, format + " table", () -> open("parquet:" + root));
    }

    private void write(String name, String fields, Row row) {
        ParquetFiles.write(root.resolve(name), "message m { " + fields + " }", Map.of(), List.of(row));
    }
}
