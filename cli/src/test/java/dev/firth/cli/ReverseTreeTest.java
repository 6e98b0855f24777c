package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.delta.TableHead;
import dev.firth.formats.delta.TableState;
import dev.firth.rows.lake.Reading;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReverseTreeTest {
    @TempDir
    Path folder;

    static void copy(Path table, String csv, String... flags) throws IOException {
        Path source = Files.writeString(table.resolveSibling("rows.csv"), csv);
        Invocation run = Invocation.of("copy", source, table, "--home", table.getParent(), List.of(flags));
        assertThat(run.exitCode()).as(run.out() + run.err()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"log", "native"})
    void kernelReadsEachVersionWithItsRowIds(String mode) throws IOException {
        Path table = folder.resolve("t");
        Path log = table.resolve("_delta");
        copy(
                table,
                "id,p,a b\n1,a,x\n2,a,y\n3,b,z\n4,b,w\n",
                "--sink-format=delta",
                "--partition-by=p",
                "--write=tree=" + mode,
                "--write=property.delta.checkpointInterval=3",
                "--write=property.delta.enableDeletionVectors=true");
        assertThat(Invocation.of("sync", table, "--json").json())
                .containsEntry("metadata_location", Location.of(log).toString())
                .containsEntry("format_version", 4L);
        List<List<Row>> versions = new ArrayList<>(List.of(Reading.rows(table)));
        long firstId = rowId(log, 1);
        for (String rows : List.of("2,a,new", "5,b,more", "3,b,new\n4,b,new", "2,b,moved", "6,c,last")) {
            copy(table, "id,p,a b\n" + rows + "\n", "--mode=upsert", "--key=id");
            versions.add(Reading.rows(table));
        }
        assertThat(Invocation.of("inspect", table).out()).contains("version 0, 5 commits behind");
        assertThat(Invocation.of("sync", table, "--at=1", "--json").json()).containsEntry("delete_files", 1L);
        assertThat(Invocation.of("sync", table, "--json").json()).containsEntry("commits", 4L);
        for (int version = 0; version < versions.size(); version++) {
            assertThat(KernelReader.open(log, version).rows())
                    .containsExactlyInAnyOrderElementsOf(versions.get(version));
        }
        assertThat(rowId(log, 1)).isEqualTo(firstId);
        Invocation.of("sync", table, "--to", folder.resolve("fresh"));
        assertThat(KernelReader.open(folder.resolve("fresh")).rowsWithLineage())
                .containsExactlyInAnyOrderElementsOf(KernelReader.open(log).rowsWithLineage());

        TableHead source = TableHead.latest(Storage.local(), Location.of(table));
        TableHead head = TableHead.latest(Storage.local(), Location.of(log));
        assertThat(head.protocol().readerFeatures()).containsExactly("columnMapping", "deletionVectors");
        assertThat(head.definition().columns()).isEqualTo(source.definition().columns());
        assertThat(head.domain("delta.rowTracking")).isNotNull().isEqualTo(source.domain("delta.rowTracking"));
        assertThat(head.state().mapping()).isEqualTo(TableState.Mapping.NAME);
        assertThat(Invocation.of("compare", table, log, "--home", folder).exitCode())
                .isZero();
        assertThat(Invocation.of("sync", table, "--mend").err()).contains("--mend", "--format-version");
        assertThat(Invocation.of("sync", table, "--format-version=3", "--json").metadataLocation())
                .contains("_iceberg");
    }

    @Test
    void aLogFollowsItsTableToAnotherPlace() throws IOException {
        Path old = folder.resolve("old");
        copy(old, "id,p\n1,a\n2,b\n", "--sink-format=delta", "--write=tree=log");
        Invocation.of("sync", old);
        Path moved = Files.move(old, folder.resolve("moved"));
        assertThat(Invocation.of("sync", moved).err()).contains("has moved");
        assertLogAgrees(moved);

        Path again = Files.move(moved, folder.resolve("again"));
        copy(again, "id,p\n2,c\n", "--mode=upsert", "--key=id");
        assertThat(Invocation.of("sync", again).exitCode()).isZero();
        assertLogAgrees(again);
        assertThat(Invocation.of("sync", again, "--json").json()).containsEntry("commits", 0L);
    }

    @Test
    void aLogPassesAnOverwriteWhoseBaseHasExpired() throws IOException {
        Path table = folder.resolve("t");
        copy(table, "id,p\n1,a\n", "--sink-format=delta", "--write=tree=log");
        Invocation.of("sync", table);
        copy(table, "id,p\n2,b\n", "--mode=overwrite");
        assertThat(Invocation.of("tree", "expire", table, "--retain=0s", "--grace=0s", "--json")
                        .json())
                .containsEntry("oldest_version", 1L);
        assertThat(Invocation.of("sync", table).err()).contains("all files were compared");
        assertLogAgrees(table);
    }

    private static void assertLogAgrees(Path table) {
        assertThat(KernelReader.open(table.resolve("_delta")).rows())
                .containsExactlyInAnyOrderElementsOf(Reading.rows(table));
    }

    private static long rowId(Path log, long id) {
        return KernelReader.open(log).rowsWithLineage().stream()
                .filter(row -> row.getLong("id") == id)
                .findFirst()
                .orElseThrow()
                .getLong(Row.ROW_ID);
    }
}
