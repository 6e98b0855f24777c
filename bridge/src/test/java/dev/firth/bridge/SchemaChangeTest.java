package dev.firth.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.ErrorCode;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Filter;
import dev.firth.testkit.Row;
import dev.firth.testkit.WriteOptions;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaChangeTest extends MirrorTestBase {
    @ParameterizedTest
    @ValueSource(strings = {"name", "id"})
    void aColumnDroppedAndAddedAgainDoesNotBringItsValuesBack(String mode) {
        DeltaTable table = builder("id long, s struct<a int, b string>")
                .columnMapping(mode)
                .create(Row.of("id", 1L, "s", Row.of("a", 1, "b", "old")));
        sync(table);
        table.dropColumn("s.b");
        table.addColumn("s.b", "string");
        table.renameColumn("s.a", "first");
        table.moveColumn("s", 0);

        SyncReport report = sync(table);

        assertThat(read(report).rows()).containsExactly(Row.of("s", Row.of("first", 1, "b", null), "id", 1L));
        assertThat(history(report)).hasSize(5).allMatch(snapshot -> snapshot.endsWith("append"));
        assertHistory(report, table);
    }

    @Test
    void historySurvivesColumnMappingWhereTheIdsAgree() {
        DeltaTable table = table("id long, s struct<a int>, v string", Row.of("id", 1L, "s", Row.of("a", 2), "v", "x"));
        sync(table);
        table.enableColumnMapping();
        table.renameColumn("v", "w");
        table.append(Row.of("id", 2L, "s", null, "w", "y"));

        SyncReport report = sync(table);

        assertThat(history(report)).hasSize(4);
        assertHistory(report, table);
    }

    @Test
    void historyRestartsWhereColumnMappingGivesOtherIds() {
        DeltaTable table = table("id long, v string", Row.of("id", 1L, "v", "x"));
        String uuid = read(sync(table)).table().uuid().toString();
        table.addColumn("w", "int");
        table.moveColumn("w", 0);
        table.enableColumnMapping();

        SyncReport report = sync(table);

        assertThat(history(report)).containsExactly("3 overwrite");
        assertThat(report.warnings()).singleElement().asString().contains("time travel");
        assertThat(read(report).table().uuid()).hasToString(uuid);
        assertMirrors(report, table.latest());
    }

    @Test
    void aColumnThatChangesTypeGetsANewId() {
        DeltaTable table = table("id long, v long", Row.of("id", 1L, "v", 5L));
        Schema before = read(sync(table)).table().schema();
        table.overwriteSchema("id long, v string", List.of(), List.of(Row.of("id", 2L, "v", "five")));

        SyncReport report = sync(table);

        Schema after = read(report).table().schema();
        assertThat(after.findField("id").fieldId())
                .isEqualTo(before.findField("id").fieldId());
        assertThat(after.findField("v").fieldId()).isGreaterThan(before.highestFieldId());
        assertHistory(report, table);
    }

    @Test
    void newPartitioningKeepsHistoryWhileTheOldColumnsStay() {
        DeltaTable table =
                builder("id long, a int, b string").partitionBy("a").create(Row.of("id", 1L, "a", 1, "b", "x"));
        sync(table);
        table.overwriteSchema("id long, a int, b string", List.of("b"), List.of(Row.of("id", 2L, "a", 2, "b", "y")));
        table.restore(0);

        SyncReport report = sync(table);

        assertThat(history(report)).containsExactly("0 append", "1 overwrite", "2 overwrite");
        assertThat(read(report).table().specs()).hasSize(2);
        assertHistory(report, table);
    }

    @Test
    void partitionColumnsMaySwapNames() {
        DeltaTable table = builder("id long, a int, b string")
                .columnMapping("name")
                .partitionBy("a", "b")
                .create(Row.of("id", 1L, "a", 1, "b", "x"), Row.of("id", 2L, "a", 2, "b", "y"));
        sync(table);
        table.renameColumn("a", "c");
        table.renameColumn("b", "a");
        table.renameColumn("c", "b");

        SyncReport report = sync(table);

        assertHistory(report, table);
        assertThat(read(report).where(Filter.of("b", Filter.Operator.EQ, 2)).plannedFiles())
                .isEqualTo(1);
    }

    @Test
    void partitionNamesThatAvroSpellsAlikeStayApart() {
        DeltaTable table = builder("id long, a_x20b int, other int")
                .columnMapping("name")
                .partitionBy("a_x20b", "other")
                .create(Row.of("id", 1L, "a_x20b", 2, "other", 3));
        table.renameColumn("other", "a b");

        assertMirrors(sync(table), table.latest());
    }

    @Test
    void aColumnThatComesBackWithNoFaultCostsNoOverwrite() {
        DeltaTable table = table("a long, b string", Row.of("a", 1L, "b", "x"));
        sync(table);
        table.overwriteSchema("a long", List.of(), List.of(Row.of("a", 2L)));
        table.addColumn("b", "string");

        SyncReport report = sync(table);

        assertThat(history(report)).containsExactly("0 append", "1 overwrite", "2 append");
        assertHistory(report, table);
    }

    @Test
    void aRestoredColumnComesBackInFilesThatWereMendedWithoutIt() {
        Instant time = Instant.parse("2024-01-01T00:00:00.123Z");
        DeltaTable table =
                builder("id long, t timestamp, v string").columnMapping("name").create();
        table.options().timestamps(WriteOptions.Timestamps.MILLIS);
        table.append(Row.of("id", 1L, "t", time, "v", "kept"));
        table.dropColumn("v");
        assertThat(sync(table, MEND).mendedFiles()).isEqualTo(1);
        table.restore(1);

        assertThat(read(sync(table)).rows()).containsExactly(Row.of("id", 1L, "t", time, "v", "kept"));
    }

    @Test
    void aNameThatWasATimestampInAnOlderSnapshotNeverAnswersMax() {
        DeltaTable table = builder("n int, t timestamp")
                .columnMapping("name")
                .create(Row.of("n", 1, "t", Instant.parse("2024-01-01T00:00:00.000001Z")));
        long first = snapshots(sync(table)).get(0).snapshotId();
        table.renameColumn("t", "old");
        table.renameColumn("n", "t");

        assertThat(read(sync(table)).atSnapshot(first).max("t")).isEmpty();
    }

    @Test
    void voidNeedsVersionThreeOrIsLeftOut() throws IOException {
        DeltaTable table = table("id long, nothing date", Row.of("id", 1L, "nothing", null));
        table.commitRaw(action(table, 0, "metaData").replace("date", "void").replace("nothing", "empty"));

        SyncReport three = sync(table);
        assertThat(three.formatVersion()).isEqualTo(3);
        assertThat(read(three).table().schema().findType("empty").typeId()).isEqualTo(Type.TypeID.UNKNOWN);

        SyncReport two = sync(table, DEFAULTS.formatVersion(2).rebuild(true));
        assertThat(read(two).rows()).containsExactly(Row.of("id", 1L));
        assertThat(two.warnings()).singleElement().asString().contains("empty", "void");
    }

    @Test
    void aTypeThatIcebergLacksIsRefusedByColumn() throws IOException {
        DeltaTable table = table("id long, span date");
        table.commitRaw(action(table, 0, "metaData").replace("date", "interval day to second"));

        assertThat(failure(ErrorCode.UNSUPPORTED_SCHEMA, () -> sync(table))).contains("Version 1", "span", "interval");
    }
}
