package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.testkit.IcebergReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands write and read one tree table by its Delta and its Iceberg addresses. */
class TreeSidesTest {
    @TempDir
    Path folder;

    @Test
    void copiesLandFromEitherSideAndBothSidesAgree() throws IOException {
        Path table = folder.resolve("lake/t");
        run("copy", csv("1,a\n2,b"), table, "--sink-format=delta", "--write=tree=native");
        run("copy", csv("2,c\n3,d"), "iceberg:" + table, "--mode=upsert", "--key=id", "--verify");
        run("compare", table, "iceberg:" + table);
        run("copy", csv("4,e"), table, "--sink-format=iceberg", "--mode=append", "--verify");
        run("compare", csv("1,a\n2,c\n3,d\n4,e"), "iceberg:" + table);

        run(
                "sql",
                "-e",
                "CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = '"
                        + table.getParent()
                        + "')); CREATE CATALOG INTEGRATION d CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = DELTA;"
                        + "CREATE ICEBERG TABLE t CATALOG = d EXTERNAL_VOLUME = v BASE_LOCATION = 't'");
        Path source = csv("5,f");
        for (int run = 0; run < 2; run++) {
            run("copy", source, "firth.default.t", "--incremental", "--mode=append");
        }
        run("copy", csv("1,"), "firth.default.t", "--mode=delete", "--key=id", "--verify");
        run("compare", table, "firth.default.t");

        String view = Invocation.of("sync", table, "--format-version=3", "--json", "--home", folder.resolve("home"))
                .metadataLocation();
        assertThat(IcebergReader.open(view).rows())
                .extracting(row -> row.get("id") + "" + row.get("name"))
                .containsExactlyInAnyOrder("2c", "3d", "4e", "5f");
    }

    @Test
    void aClassicTableIsStillNoIcebergSink() throws IOException {
        run("copy", csv("1,a"), folder.resolve("t"), "--sink-format=delta");
        assertThat(Invocation.of("copy", csv("2,b"), "iceberg:" + folder.resolve("t"), "--mode=append", "--json")
                        .error())
                .containsEntry("code", "WRONG_FORMAT");
    }

    @Test
    void aConversionNamesWhatSyncNoLongerUpdates() throws IOException {
        Path table = folder.resolve("t");
        Path log = table.resolve("_delta");
        run("copy", csv("1,a"), table, "--sink-format=delta");
        run("sync", table);
        assertThat(Invocation.of("tree", "enable", table).err()).contains("_iceberg only with --format-version");
        run("sync", table, "--to", log);
        assertThat(Invocation.of("tree", "disable", table).err()).contains("no longer updates the Delta log");

        assertThat(Invocation.of("sync", table, "--to", log, "--json").error())
                .containsEntry("code", "INVALID_LOCATION");
        assertThat(log.resolve("metadata")).doesNotExist();
        run("sync", table, "--to", folder.resolve("mirror"));
    }

    private Path csv(String rows) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "rows", ".csv"), "id,name\n" + rows + "\n");
    }

    private void run(Object... arguments) {
        Invocation run = Invocation.of(List.of(arguments), "--home", folder.resolve("home"));
        assertThat(run.exitCode()).as(run.out() + run.err()).isZero();
    }
}
