package dev.firth.rows.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.lake.IcebergTable;
import dev.firth.rows.lake.Reading;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.Start;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keyed loads into tables whose bounds would make Iceberg's planner miss a file or a delete. */
class MisleadingBoundsTest {
    @TempDir
    Path root;

    @Test
    void aRewriteDoesNotBringBackARowThatWasDeletedByItsUuid() {
        IcebergTable lake = IcebergTable.ofIds(root, 2);
        lake.table.updateSchema().addColumn("u", Types.UUIDType.get()).commit();
        List<Row> rows = LongStream.of(1, 2, 3, 9)
                .mapToObj(id -> Row.of("id", id, "u", uuid(id)))
                .toList();
        lake.append(rows);
        lake.commit(List.of(lake.equalities(null, List.of("u"), rows.subList(1, 2))));

        upsertBySecondColumn(30L, uuid(3));

        assertThat(Reading.rows(root))
                .containsExactlyInAnyOrder(rows.get(0), rows.get(3), Row.of("id", 30L, "u", uuid(3)));
    }

    @Test
    void aTimestampKeyIsFoundInAFileOfMilliseconds() throws IOException {
        IcebergTable lake = IcebergTable.ofIds(root, 2);
        lake.table
                .updateSchema()
                .addColumn("at", Types.TimestampType.withZone())
                .commit();
        Instant at = Instant.parse("2024-01-01T00:00:00.123Z");
        lake.importMillis(List.of(Row.of("id", 1L, "at", at)));

        upsertBySecondColumn(2L, at);

        assertThat(Reading.rows(root)).containsExactly(Row.of("id", 2L, "at", at));
    }

    private static String uuid(long firstDigit) {
        return firstDigit + "0000000-0000-4000-8000-000000000000";
    }

    private void upsertBySecondColumn(Object... row) {
        try (Sink sink = new PathTable(root).sink()) {
            Load load =
                    sink.begin(new LoadPlan(Start.KEEP, sink.columns(), List.of(1), Set.of(Action.UPSERT), null, null));
            PathTable.write(load, Action.UPSERT, List.<Object[]>of(row));
            PathTable.commit(load, null);
        }
    }
}
