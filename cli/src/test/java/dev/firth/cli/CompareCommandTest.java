package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The flags, fields and exit codes of {@code firth compare}. */
class CompareCommandTest {
    @TempDir
    Path folder;

    private DeltaTable table;
    private Path csv;

    @BeforeEach
    void aTableAndAFile() throws IOException {
        table = DeltaTable.create(folder.resolve("table"), "id long, item string, price double");
        table.append(Row.of("id", 1L, "item", "rope", "price", 12.5), Row.of("id", 2L, "item", "lamp", "price", 48.0));
        csv = Files.writeString(folder.resolve("rows.csv"), "id,item,price\n2,lamp,48\n1,rope,12.50\n");
    }

    @Test
    void equalSidesExitWithZero() {
        Invocation run = Invocation.of("compare", table.root(), csv, "--json");

        assertThat(run.exitCode()).isZero();
        assertThat(run.json())
                .containsEntry("status", "pass_clean")
                .containsEntry("left_rows", 2L)
                .containsEntry("right_rows", 2L)
                .containsEntry("only_left", 0L)
                .containsEntry("only_right", 0L)
                .containsEntry("changed", 0L);
        assertThat(Invocation.object(run.json().get("left")))
                .containsEntry("pin", Map.of("kind", "version", "value", "1"));
    }

    @Test
    void aDifferenceExitsWithOneAndIsShownSafely() throws IOException {
        Files.writeString(csv, "id,item,price\n1,ro\u001b[2Jpe,12.5\n3,oar,1\n4,net,2\n");

        Invocation run = Invocation.of("compare", table.root(), csv, "--key", "id", "--show", 3);

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.out())
                .containsSubsequence(
                        "fail_count: 1 row only left, 2 only right, 1 changed",
                        "changed     id=1",
                        "item: \"rope\" -> \"ro",
                        "only left   id=2, item=\"lamp\", price=48",
                        "and 1 more")
                .doesNotContain("\u001b");
    }

    @Test
    void longValuesAreShownWhereTheyPart() throws IOException {
        String start = "id,v\n1," + "x".repeat(500);
        Files.writeString(csv, start + "A\n");
        Path other = Files.writeString(folder.resolve("other.csv"), start + "B\n");

        assertThat(Invocation.of("compare", csv, other, "--key=id").out())
                .contains("xA\" -> ...x", "xB\"")
                .hasSizeLessThan(900);
    }

    @Test
    void aMirrorThatIsBehindExitsWithFour() {
        Invocation.of("sync", table.root());
        table.append(Row.of("id", 3L));
        List<Object> compare = List.of("compare", table.root(), "iceberg:" + table.root(), "--json");

        Invocation run = Invocation.of(compare, "--wait", "0");

        assertThat(run.exitCode()).isEqualTo(4);
        assertThat(run.json())
                .containsEntry("status", "not_ready")
                .containsEntry("cause", "mirror_lag")
                .containsEntry("changed", null);
        assertThat(Invocation.of(compare, "--at-mirror").exitCode()).isZero();
    }

    @Test
    void listsOfColumnsTakeQuotesAndRepeats() throws IOException {
        Files.writeString(csv, "no;\"name, full\";price;note\n1;rope;12,51;x\n2;lamp;48;y\n");

        Invocation run = Invocation.of(
                "compare",
                table.root(),
                csv,
                List.of("--key", "id", "--map", "id=no, item=\"name, full\"", "--exclude", "note"),
                List.of("--tolerance", "price=0.1%", "--read", "decimal=,", "--where", "id < 3"));

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out())
                .contains("1 only within a tolerance", "Tolerance: price within 0.1%", "Not compared: note");
    }

    @Test
    void aRepeatedCheckHasNoNewData() {
        List<Object> compare = List.of("compare", table.root(), csv, "--state", folder.resolve("state.json"), "--json");

        assertThat(Invocation.of(compare).json()).containsEntry("status", "pass_clean");
        assertThat(Invocation.of(compare).json())
                .containsEntry("status", "no_new_data")
                .containsEntry("rows_read", 0L);
    }

    @Test
    void connectionsComeFromTheHome() throws IOException {
        Path home = Files.createDirectory(folder.resolve("home"));
        Files.writeString(home.resolve("connections.yaml"), "lake:\n  type: storage\n  root: " + table.root() + "\n");
        Map<String, String> environment = Map.of("FIRTH_HOME", home.toString());

        assertThat(Invocation.withEnvironment(environment, "compare", "conn:lake", csv)
                        .exitCode())
                .isZero();
        assertThat(Invocation.of("compare", "conn:lake/../rows.csv", csv, "--home", home, "--json")
                        .error())
                .containsEntry("code", "OUTSIDE_ROOT");
        assertThat(Invocation.of(
                                "compare",
                                "conn:lake",
                                csv,
                                "--home",
                                home,
                                "--diff",
                                table.root().resolve("d.csv"))
                        .err())
                .contains("would replace or join");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--key=",
                "--key=id,,item",
                "--map=id",
                "--tolerance=price",
                "--tolerance=price=-1",
                "--binary=fast",
                "--show=-1",
                "--wait=soon",
                "--left-at=yesterday",
                "--right-at=1",
                "--left-query=select 1",
                "--left-read=delimiter=;",
                "--read=colour=blue",
                "--where=id >",
                "--diff=diff.xlsx"
            })
    void aWrongFlagIsRefused(String flag) {
        Invocation run = Invocation.of("compare", table.root(), csv, flag, "--json");

        assertThat(run.exitCode()).as(run.out()).isEqualTo(2);
        assertThat(run.error()).containsEntry("code", "USAGE");
    }

    @Test
    void valuesAreShownSoThatTheDifferenceCanBeSeen() throws IOException {
        String faces = "\uD83D\uDE00".repeat(60);
        Files.writeString(csv, "id,v,n\n1,a b,0.0000001\n2," + faces + "xA,1\n");
        Path other = Files.writeString(
                folder.resolve("other.csv"), "id,v,n\n1,a\u00A0b\u202E,0.0000002\n2," + faces + "xB,1\n");

        assertThat(Invocation.of("compare", csv, other, "--key=id").out())
                .contains("\"a b\" -> \"a\\u00A0b\\u202E\"", "0.0000001 -> 0.0000002", "...\uD83D\uDE00");
    }

    @Test
    void aJdbcUrlIsRefusedWithoutItsPassword() {
        Invocation run = Invocation.of("compare", "jdbc:postgresql://127.0.0.1/db?password=hunter2", csv, "--debug");

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.out() + run.err()).contains("connections.yaml").doesNotContain("hunter2");
    }
}
