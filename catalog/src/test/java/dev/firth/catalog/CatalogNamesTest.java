package dev.firth.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.catalog.access.Principal;
import dev.firth.rows.Batch;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Storage;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class CatalogNamesTest extends SqlTestBase {
    private static final List<SinkColumn> COLUMNS = List.of(SinkColumn.of("id", ColumnType.LONG));

    @Test
    void loadsMakeAndChangeANativeTable() {
        WriteOptions options =
                new WriteOptions(null, Map.of("format-version", "3"), List.of("bucket(2, id)"), false, 0);
        commit(begin(names().sink("firth.default.t", options), Start.KEEP, Action.APPEND, 1, 2, 3), "1");
        commit(begin(sink("FIRTH.default.T"), Start.KEEP, Action.DELETE, 2), "2");

        assertThat(loaded("t")).containsExactlyInAnyOrder(Row.of("id", 1L), Row.of("id", 3L));
        assertThat(sink("firth.default.t").cursor("s")).isEqualTo("2");
        commit(begin(sink("firth.default.t"), Start.RECREATE, Action.APPEND, 9), "3");
        assertThat(loaded("t")).containsExactly(Row.of("id", 9L));
        assertThat(reader().table().snapshots()).hasSize(3);
        try (Tables tables = new Tables(Storage.local()).knowing(names());
                Source source = tables.open("firth.default.t", ReadOptions.DEFAULTS)) {
            assertThat(source.pin().value())
                    .isEqualTo("" + reader().table().currentSnapshot().snapshotId());
        }
        assertThat(column(run("show audit log"), "action")).contains("COPY INTO firth.default.t");
    }

    @Test
    void ofTwoRunsOneWins() {
        for (String cursor : List.of("makes", "appends")) {
            Load one = begin(sink("firth.default.t"), Start.KEEP, Action.APPEND);
            Load other = begin(sink("firth.default.t"), Start.KEEP, Action.APPEND, 1);
            commit(one, cursor);
            assertRefused(() -> commit(other, cursor), ErrorCode.SINK_CHANGED);
        }
        assertThat(loaded("t")).isEmpty();
    }

    @Test
    @Tag("engines")
    void onlyAStatementThatLeavesNoRowEndsAStream() {
        commit(begin(sink("firth.default.t"), Start.KEEP, Action.APPEND, 1, 2), "1");
        run("update t set id = 3 where id = 2; delete from t where id = 1");
        assertThat(reader().table().currentSnapshot().summary())
                .containsEntry("added-data-files", "1")
                .containsEntry("total-data-files", "1");
        assertThat(sink("firth.default.t").cursor("s")).isEqualTo("1");

        for (String statement : List.of(
                "delete from t",
                "truncate t",
                "insert overwrite into t values (1)",
                "create or replace table t (id bigint)")) {
            commit(begin(sink("firth.default.t"), Start.OVERWRITE, Action.APPEND, 1), "1");
            run(statement);
            assertThat(sink("firth.default.t").cursor("s")).as(statement).isEqualTo(Sink.REPLACED);
        }
    }

    @Test
    void fileNamesStayFiles() {
        for (String address :
                List.of("firth.b.csv", "firth.csv.gz", "firth.x.parquet", "nope.b.t", "firth.t", "./firth.a.t")) {
            assertThat(sink(address)).as(address).isNull();
        }
        assertThat(sink("firth.default.\"csv\"")).isNotNull();
    }

    @Test
    void whatCannotBeWrittenIsRefusedWhenItIsOpened() {
        run(link("orders", "")
                + "; create table t (id bigint); create user ann; create role r; grant role r to user ann;"
                + "grant usage on database firth to role r; grant usage on schema default to role r;"
                + "grant select on table t to role r");
        String token =
                (String) column(run("alter user ann add pat t"), "token_secret").get(0);
        CatalogNames ann =
                new CatalogNames(catalog, catalog.accounts().withToken(token).principal(), "local");

        assertRefused(() -> sink("firth.default.orders"), ErrorCode.READ_ONLY);
        assertRefused(() -> sink("firth.nope.t"), ErrorCode.NO_SUCH_OBJECT);
        assertRefused(() -> names().sink("firth.default.t", WriteOptions.DEFAULTS.as("delta")), ErrorCode.WRONG_FORMAT);
        assertRefused(() -> ann.sink("firth.default.t", WriteOptions.DEFAULTS), ErrorCode.NOT_GRANTED);
        assertRefused(() -> ann.sink("firth.default.u", WriteOptions.DEFAULTS), ErrorCode.NOT_GRANTED);
    }

    private CatalogNames names() {
        return new CatalogNames(catalog, Principal.ADMIN, "local");
    }

    private Sink sink(String address) {
        return names().sink(address, WriteOptions.DEFAULTS);
    }

    private IcebergReader reader() {
        return IcebergReader.open(metadata("t"));
    }

    private static Load begin(Sink sink, Start start, Action action, long... ids) {
        Load load = sink.begin(new LoadPlan(start, COLUMNS, List.of(0), Set.of(action), null, "s"));
        BatchWriter writer = load.writer(action);
        writer.write(
                Batch.of(LongStream.of(ids).mapToObj(id -> new Object[] {id}).toList(), 1));
        writer.finish();
        return load;
    }

    private static void commit(Load load, String cursor) {
        try (load) {
            load.commit(cursor);
        }
    }

    private static void assertRefused(Runnable call, ErrorCode code) {
        assertThatThrownBy(call::run).extracting("code").isEqualTo(code);
    }
}
