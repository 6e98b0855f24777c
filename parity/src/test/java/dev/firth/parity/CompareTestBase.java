package dev.firth.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.SyncReport;
import dev.firth.parity.CompareReport.Counts;
import dev.firth.rows.address.Tables;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.io.TempDir;

/** Tables in a temporary folder, and short ways to compare them. */
abstract class CompareTestBase {
    @TempDir
    Path folder;

    private int tables;

    Path newPath() {
        return folder.resolve("table" + tables++);
    }

    DeltaTable table(String columns, List<Row> rows) {
        DeltaTable table = DeltaTable.create(newPath(), columns);
        if (!rows.isEmpty()) {
            table.append(rows);
        }
        return table;
    }

    /** From the values of each row in turn. Column types must have no comma at the top level but between columns. */
    DeltaTable tableOf(String columns, Object... values) {
        return table(columns, rowsOf(columns, values));
    }

    static List<Row> rowsOf(String columns, Object... values) {
        List<String> names = new ArrayList<>();
        for (String column : columns.replaceAll("<.*?>+|\\(.*?\\)", "").split(",")) {
            names.add(column.strip().split(" ")[0]);
        }
        List<Row> rows = new ArrayList<>();
        for (int at = 0; at < values.length; at += names.size()) {
            Map<String, Object> row = new LinkedHashMap<>();
            for (int i = 0; i < names.size(); i++) {
                row.put(names.get(i), values[at + i]);
            }
            rows.add(new Row(row));
        }
        return rows;
    }

    Path file(String name, String content) {
        try {
            return Files.writeString(folder.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static SyncReport sync(DeltaTable table) {
        return sync(table, SyncOptions.defaults().mend(true));
    }

    static SyncReport sync(DeltaTable table, SyncOptions options) {
        return Mirror.of(Storage.local(), Location.of(table.root())).sync(options);
    }

    static Side mirrorOf(DeltaTable table) {
        return Side.of(table.root().resolve("_iceberg").toString());
    }

    static Side side(Object table) {
        return table instanceof Side side
                ? side
                : Side.of((table instanceof DeltaTable delta ? delta.root() : table).toString());
    }

    static CompareOptions options() {
        return new CompareOptions().waitForMirror(Duration.ZERO);
    }

    static CompareOptions byId() {
        return options().key("id");
    }

    static CompareReport compare(Object left, Object right) {
        return compare(left, right, options());
    }

    static CompareReport compare(Object left, Object right, CompareOptions options) {
        try (Tables opener = new Tables(Storage.local())) {
            return Comparison.run(opener, side(left), side(right), options);
        }
    }

    /** The status, then the rows only left, only right and changed. */
    static String outcome(CompareReport report) {
        Counts counts = report.counts();
        return report.status()
                + (counts == null ? "" : " " + counts.onlyLeft() + "/" + counts.onlyRight() + "/" + counts.changed());
    }

    static AbstractThrowableAssert<?, ?> assertRefused(ErrorCode code, ThrowingCallable call) {
        return assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        FirthException.class,
                        failure -> assertThat(failure.code()).isEqualTo(code));
    }
}
