package dev.firth.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.Json;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.storage.Location;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OutsideFoldersTest extends MirrorTestBase {
    @Test
    void aCloneNamesItsSourceTableForAsLongAsASnapshotMayNeedIt() throws IOException {
        DeltaTable source =
                DeltaTable.builder(folder.resolve("source"), "id long").create(Row.of("id", 7L));
        DeltaTable clone = numbers(1);
        assertThat(outside(sync(clone))).isNull();

        String first = borrow(clone, "source/day=1/hour=2/a.parquet");
        String second = borrow(clone, "source/Xy/b.parquet");
        assertThat(outside(sync(clone))).isEqualTo(names("source"));

        clone.commitRaw(remove(first), remove(second));
        assertThat(outside(sync(clone))).isEqualTo(names("source"));
        assertThat(outside(sync(clone, DEFAULTS.rebuild(true)))).isNull();
        assertThat(source.root().resolve("_iceberg")).doesNotExist();
    }

    @Test
    void aLooseFileNamesItsOwnFolderButNeverOneAroundTheTable() throws IOException {
        DeltaTable table = numbers(1);
        borrow(table, "loose/day=1/a.parquet");
        borrow(table, "table2/b.parquet");
        borrow(table, "c.parquet");

        SyncReport report = sync(table);

        assertThat(outside(report)).isEqualTo(names("loose/day=1", "table2"));
        assertThat(read(report).rows()).hasSize(4);
    }

    @Test
    void theListIsBounded() throws IOException {
        DeltaTable table = numbers(1);
        for (int i = 0; i <= OutsideFolders.MOST; i++) {
            borrow(table, "loose/" + i + "/a.parquet");
        }
        assertThat(OutsideFolders.parse(outside(sync(table)))).hasSize(OutsideFolders.MOST);
    }

    /** Adds a copy of the table's first file, by its absolute path. */
    private String borrow(DeltaTable table, String path) throws IOException {
        Path copy = folder.resolve(path);
        Files.createDirectories(copy.getParent());
        Files.copy(fileEndingWith(table.root(), ".parquet"), copy);
        String address = copy.toUri().toString();
        table.commitRaw(action(table, 0, "add").replaceFirst("\"path\":\"[^\"]+\"", "\"path\":\"" + address + '"'));
        return address;
    }

    private static String remove(String address) {
        return "{\"remove\":{\"path\":\"" + address + "\",\"dataChange\":true}}";
    }

    private String names(String... paths) {
        return Json.write(Stream.of(paths).map(Location.of(folder)::resolve).toList());
    }

    private static String outside(SyncReport report) {
        return read(report).table().properties().get(MirrorKeys.OUTSIDE_FOLDERS);
    }
}
