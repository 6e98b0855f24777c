package dev.firth.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.cluster.InProcessCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reading the files of a list, and writing parts of so many rows. */
class CopyFilesTest {
    @TempDir
    Path folder;

    private Path write(String path, String text) throws IOException {
        Files.createDirectories(folder.resolve(path).getParent());
        return Files.writeString(folder.resolve(path), text);
    }

    private Invocation copy(InProcessCluster cluster, Object... arguments) {
        return Invocation.on(cluster, Map.of(), "copy", Invocation.words(arguments), "--home", folder, "--json");
    }

    private Invocation listed(InProcessCluster cluster, byte[] list, String sink, String mode) throws IOException {
        return copy(
                cluster,
                folder.resolve("in"),
                folder.resolve(sink),
                "--file-list",
                Files.write(folder.resolve("list"), list),
                "--sink-format=parquet",
                mode,
                "--verify");
    }

    @Test
    void readsExactlyTheFilesOfAList() throws IOException {
        write("in/a.csv", "id\n1\n");
        write("in/x/_é.csv", "id\n2\n3\n");
        write("in/x/other.csv", "id\n4\n5\n6\n7\n");
        String untidy = "\uFEFF\"a.csv\"\r\n\r\n .\\x\\_é.csv \r\n/a.csv";
        assertThat(listed(null, untidy.getBytes(UTF_8), "out", "--mode=overwrite")
                        .json())
                .containsEntry("rows_written", 3L);
        assertThat(listed(new InProcessCluster(2, 1), untidy.getBytes(UTF_16LE), "out", "--mode=overwrite")
                        .json())
                .containsEntry("rows_written", 3L);
        for (String wrong : List.of("b.csv", "x", "../list", "*.csv")) {
            assertThat(listed(null, ("a.csv\n" + wrong).getBytes(UTF_8), "out", "--mode=overwrite")
                            .out())
                    .contains("NOT_A_TABLE", "names '" + wrong + "'");
        }
        assertThat(listed(null, new byte[] {'a', (byte) 0xE9}, "out", "--mode=append")
                        .out())
                .contains("neither UTF-8");
        assertThat(listed(null, new byte[0], "out", "--mode=append").json()).containsEntry("rows_written", 0L);
    }

    @Test
    void anIncrementalCopyRemembersTheFilesOfEarlierLists() throws IOException {
        write("in/a.csv", "id\n1\n");
        write("in/b.csv", "id\n2\n");
        List<Object> written = new ArrayList<>();
        for (String list : List.of("a.csv", "b.csv", "a.csv\nb.csv")) {
            written.add(copy(
                            null,
                            folder.resolve("in"),
                            folder.resolve("out.csv"),
                            "--file-list",
                            write("list", list),
                            "--incremental")
                    .json()
                    .get("rows_written"));
        }
        assertThat(written).containsExactly(1L, 1L, 0L);
    }

    @Test
    void noPartHasMoreRowsThanAsked() throws IOException {
        Path rows = write(
                "rows.csv",
                IntStream.range(0, 9000).mapToObj(id -> id + "\n").collect(Collectors.joining("", "id\n", "")));
        Path out = folder.resolve("out.csv");
        assertThat(copy(null, rows, out, "--write=max-rows=0").out()).contains("max-rows cannot be '0'");
        assertThat(copy(null, rows, out, "--write=max-rows=3000", "--merge-files", "--verify")
                        .exitCode())
                .isZero();
        try (Stream<Path> files = Files.list(out)) {
            List<Path> parts = files.filter(Files::isRegularFile).sorted().toList();
            assertThat(parts).hasSize(3);
            for (int i = 0; i < parts.size(); i++) {
                assertThat(Files.readAllLines(parts.get(i))).hasSize(3001).startsWith("id", Integer.toString(3000 * i));
            }
        }
        assertThat(copy(null, rows, folder.resolve("p"), "--sink-format=parquet", "--write=max-rows=4096", "--verify")
                        .json())
                .containsEntry("files_written", 3L);
    }
}
