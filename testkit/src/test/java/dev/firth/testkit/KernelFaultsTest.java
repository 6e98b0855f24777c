package dev.firth.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each excuse is for a fault that Kernel still has, and lasts only while a file brings it out. */
class KernelFaultsTest {
    @TempDir
    Path root;

    @Test
    void aStructInAMapIsReadByPosition() {
        DeltaTable table = DeltaTable.builder(root, "m map<int,struct<a:int,b:int>>, l array<struct<a:int,b:int>>")
                .columnMapping("name")
                .create(Row.of("m", Map.of(0, Row.of("a", 1, "b", 2)), "l", List.of(Row.of("a", 1, "b", 2))));
        table.moveColumn("l.element.b", 0);
        assertThat(misread(table)).isEmpty();

        table.moveColumn("m.value.b", 0);
        assertThat(misread(table)).containsExactly("m");
        assertThat(KernelReader.open(root).rows())
                .containsExactly(Row.of("m", Map.of(0, Row.of("a", 2, "b", 1)), "l", List.of(Row.of("a", 1, "b", 2))));

        table.compact();
        assertThat(misread(table)).isEmpty();
        assertThat(KernelReader.open(root).rows()).isEqualTo(table.latest().rows());

        table.dropColumn("m.value.a");
        assertThat(misread(table)).containsExactly("m");
        assertThatThrownBy(() -> KernelReader.open(root).rows()).hasRootCauseInstanceOf(NullPointerException.class);
    }

    @Test
    void aPartitionInTheGapOf1582MovesByTenDays() {
        DeltaTable table = DeltaTable.create(root, "id int, day date, at timestamp", "day", "at");
        table.append(Row.of("id", 1, "day", "1582-10-10", "at", "1582-10-10T12:00:00Z"));

        assertThat(misread(table)).containsExactly("day");
        assertThat(KernelReader.open(root).rows())
                .containsExactly(table.latest().rows().get(0).with("day", LocalDate.of(1582, 10, 20)));
    }

    private static List<String> misread(DeltaTable table) {
        return KernelFaults.misreadColumns(table, table.latest());
    }
}
