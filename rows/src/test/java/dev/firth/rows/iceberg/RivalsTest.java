package dev.firth.rows.iceberg;

import static dev.firth.rows.iceberg.PathTable.assertRefused;
import static dev.firth.rows.iceberg.PathTable.commit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What other writers do to a table during a load, and between the loads of a stream. */
class RivalsTest {
    @TempDir
    Path folder;

    private PathTable table;

    @BeforeEach
    void open() {
        table = new PathTable(folder);
    }

    @Test
    void racingAppendsAllLandAlsoWhereTheyMakeTheTable() {
        List<Load> loads = LongStream.range(0, 6)
                .mapToObj(id -> table.begin(Action.APPEND, "a", id))
                .toList();

        loads.stream()
                .map(load -> CompletableFuture.runAsync(() -> commit(load, null), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(table.text()).isEqualTo("0a 1a 2a 3a 4a 5a");
        assertThat(table.files())
                .as("data, manifest, list and metadata of each, and the hint")
                .hasSize(6 * 4 + 1);
    }

    @Test
    void aKeyedLoadConflictsOnlyWhereItsKeysMayBe() {
        table.run(Action.APPEND, "a", 1, 2);
        Load apart = table.begin(Action.UPSERT, "b", 2, 3);
        table.run(Action.APPEND, "c", 9);
        commit(apart, null);

        Load same = table.begin(Action.INSERT, "d", 5);
        table.run(Action.APPEND, "e", 5);
        List<Location> before = table.files();
        assertRefused(() -> commit(same, null), ErrorCode.SINK_CHANGED, "changed the rows");

        assertThat(table.files()).isEqualTo(before);
        assertThat(table.text()).isEqualTo("1a 2b 3b 5e 9c");
    }

    @Test
    void aCompactionStopsOnlyALoadThatDeletesFromItsFiles() throws IOException {
        table.run(Action.APPEND, "a", 1, 3);
        Load inserts = table.begin(Action.UPSERT, "b", 2);
        Load deletes = table.begin(Action.DELETE, "", 1);
        Load overwrites = PathTable.begin(table.sink(), PathTable.plan(Start.OVERWRITE, Action.APPEND, null), "c", 7);
        Table other = table.library();
        DataFile file =
                other.currentSnapshot().addedDataFiles(other.io()).iterator().next();
        Path copy = Files.copy(Location.parse(file.location()).toPath(), folder.resolve("data/copy.parquet"));
        other.newRewrite()
                .deleteFile(file)
                .addFile(DataFiles.builder(other.spec())
                        .copy(file)
                        .withPath(copy.toString())
                        .build())
                .commit();

        assertRefused(() -> commit(deletes, null), ErrorCode.SINK_CHANGED, "changed the rows");
        commit(inserts, null);
        assertRefused(() -> commit(overwrites, null), ErrorCode.SINK_CHANGED, "changed the rows");
        assertThat(table.text()).isEqualTo("1a 2b 3a");
    }

    @Test
    void aChangeOfColumnsStopsALoad() {
        table.run(Action.APPEND, "a", 1);
        Load load = table.begin(Action.APPEND, "b", 2);
        table.library().updateSchema().renameColumn("v", "w").commit();
        table.library().updateSchema().addColumn("v", Types.StringType.get()).commit();

        assertRefused(() -> commit(load, null), ErrorCode.SINK_CHANGED, "changed the definition");
    }

    @Test
    void ofTwoRunsOfAStreamOneWins() {
        for (String cursor : List.of("first", "second")) {
            Load one = table.stream();
            Load other = table.stream(1);
            commit(one, cursor);
            assertRefused(() -> commit(other, cursor), ErrorCode.SINK_CHANGED, "moved the cursor");
        }
        List<Location> before = table.files();
        commit(table.stream(), "second");
        assertThat(table.files()).as("an idle run commits nothing").isEqualTo(before);
        assertThat(table.text()).isEmpty();
        assertThat(table.sink().cursor("other")).isNull();
    }

    @Test
    void theLongestCursorOutlivesItsSnapshotAndOldMetadata() {
        commit(table.stream(1), "y".repeat(5000));
        String cursor = "x".repeat(Sink.CURSOR_BYTES);
        commit(table.stream(2), cursor);
        table.library()
                .updateProperties()
                .set("write.metadata.delete-after-commit.enabled", "true")
                .set("write.metadata.previous-versions-max", "1")
                .commit();
        for (long id = 3; id < 6; id++) {
            table.run(Action.APPEND, "a", id);
            table.expire();
        }

        assertThat(cursor.equals(table.sink().cursor("s"))).isTrue();
        assertThat(table.files())
                .filteredOn(file -> file.name().startsWith("s-"))
                .hasSize(1);
        assertThat(table.files())
                .filteredOn(file -> file.name().endsWith(".metadata.json"))
                .hasSize(2);
    }

    @Test
    void aRollbackTakesTheCursorBackOrEndsTheStream() {
        long empty = Long.parseLong(table.run(Action.APPEND, "a", 0).pin().value());
        long first = Long.parseLong(commit(table.stream(1), "1").pin().value());
        commit(table.stream(2), "2");
        Load running = table.stream(3);

        table.library().manageSnapshots().rollbackTo(first).commit();
        assertRefused(() -> commit(running, "3"), ErrorCode.SINK_CHANGED, "moved the cursor");
        table.run(Action.APPEND, "a", 8);
        table.run(Action.APPEND, "a", 9);
        assertThat(table.sink().cursor("s")).isEqualTo("1");

        table.library().manageSnapshots().rollbackTo(empty).commit();
        table.run(Action.APPEND, "a", 8);
        table.run(Action.APPEND, "a", 9);
        table.expire();
        assertThat(table.sink().cursor("s")).isEqualTo(Sink.REPLACED);
        commit(PathTable.begin(table.sink(), PathTable.plan(Start.OVERWRITE, Action.APPEND, "s"), "s", 1, 2), "2");
        assertThat(table.sink().cursor("s")).isEqualTo("2");
    }

    @Test
    void aCursorOfANewerFirthIsRefused() {
        commit(table.stream(1), "1");
        table.library()
                .updateProperties()
                .set("firth.cursor.s", "{\"version\":2}")
                .commit();

        assertRefused(() -> table.sink().cursor("s"), ErrorCode.STATE_UNUSABLE, "newer Firth");
    }
}
