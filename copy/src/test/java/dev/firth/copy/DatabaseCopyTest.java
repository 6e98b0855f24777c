package dev.firth.copy;

import static dev.firth.rows.lake.Reading.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole copies from and to PostgreSQL, which is the connection {@code db}. */
class DatabaseCopyTest {
    private static final Database DB = PostgresServer.shared().newDatabase();

    @TempDir
    Path folder;

    @Test
    void aWatermarkWarnsOnceThatItsConnectionLeadsElsewhere() {
        Database other = PostgresServer.shared().newDatabase();
        DB.execute("CREATE TABLE events AS SELECT 5 AS n");
        other.execute("CREATE TABLE events AS VALUES (1), (5)", "ALTER TABLE events RENAME column1 TO n");
        String sink = "delta:" + folder;
        CopyOptions options = new CopyOptions().incremental(Increment.by("n"));
        assertThat(copy(DB, "conn:db/events", sink, options).warnings()).isEmpty();
        assertThat(copy(DB.with("connect-timeout", "99"), "conn:db/events", sink, options)
                        .warnings())
                .isEmpty();

        CopyReport moved = copy(other, "conn:db/events", sink, options);

        assertThat(moved.outcome()).isEqualTo(CopyReport.Outcome.NO_NEW_DATA);
        assertThat(moved.warnings()).singleElement().asString().contains("n below 5", "--verify", "--mode overwrite");
        assertThat(copy(other, "conn:db/events", sink, options).warnings()).isEmpty();
        CopyReport anew = copy(other, "conn:db/events", sink, options.mode(Mode.OVERWRITE));
        assertThat(anew.rowsWritten()).isEqualTo(2);
    }

    @Test
    void anUpdateThatWouldCascadeNeedsAKey() {
        DeltaTable source = DeltaTable.builder(folder, "id long, v long").create(Row.of("id", 1L, "v", 1L));
        DB.execute(
                "CREATE TABLE parent (id bigint PRIMARY KEY, v bigint)",
                "CREATE TABLE child (id bigint REFERENCES parent ON DELETE CASCADE)");
        CopyOptions keyless = new CopyOptions().incremental(Increment.NET);
        copy(DB, folder.toString(), "conn:db/parent", keyless);
        DB.execute("INSERT INTO child VALUES (1)");
        source.overwrite(List.of(Row.of("id", 1L, "v", 2L)));

        assertRefused(ErrorCode.IN_USE, "With no key", () -> copy(DB, folder.toString(), "conn:db/parent", keyless));
        assertThat(rows("SELECT * FROM parent JOIN child USING (id)")).containsExactly("[1, 1]");

        CopyOptions keyed = new CopyOptions().key("id").incremental(new Increment(null, false, false, false, "keyed"));
        copy(DB, folder.toString(), "conn:db/parent", keyed);
        source.overwrite(List.of(Row.of("id", 1L, "v", 3L)));
        copy(DB, folder.toString(), "conn:db/parent", keyed);
        assertThat(rows("SELECT * FROM parent JOIN child USING (id)")).containsExactly("[1, 3]");
    }

    @Test
    void namesAGeneratedColumn() {
        DB.execute(
                "CREATE TABLE given AS SELECT 1 AS n, 0 AS \"Twice\"",
                "CREATE TABLE computed (n int, twice int GENERATED ALWAYS AS (n * 2) STORED)");
        for (boolean drift : List.of(false, true)) {
            assertRefused(
                    ErrorCode.UNSUPPORTED_SCHEMA,
                    "generated column Twice",
                    () -> copy(DB, "conn:db/given", "conn:db/computed", new CopyOptions().allowDrift(drift)));
        }
        copy(DB, "conn:db/given", "conn:db/computed", new CopyOptions().exclude("twice"));
        assertThat(rows("SELECT * FROM computed")).containsExactly("[1, 2]");
    }

    @Test
    void namesAMaterializedViewThatWasNeverFilled() {
        DB.execute("CREATE MATERIALIZED VIEW unfilled AS SELECT 1 AS n WITH NO DATA");
        assertRefused(
                ErrorCode.DATABASE_FAILED,
                "has not filled a materialized view",
                () -> copy(DB, "conn:db/unfilled", "delta:" + folder, new CopyOptions()));
    }

    private static CopyReport copy(Database database, String source, String sink, CopyOptions options) {
        try (Tables tables = new Tables(Storage.local(), name -> database.connection())) {
            return Copy.run(tables, source, sink, options);
        }
    }

    private static List<String> rows(String query) {
        try (Source source = DB.query(query)) {
            return Database.rows(source).stream().map(Arrays::toString).toList();
        }
    }
}
