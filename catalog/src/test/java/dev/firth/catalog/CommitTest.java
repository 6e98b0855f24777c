package dev.firth.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Statement;
import dev.firth.query.Commit;
import dev.firth.query.Destination;
import dev.firth.query.Modification;
import dev.firth.query.syntax.Lexer;
import dev.firth.query.syntax.Token;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.PhysicalType;
import org.apache.iceberg.variants.Variants;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a statement does when something happens between its reads and its commit. */
class CommitTest extends WriteTestBase {
    @Test
    void aStatementLandsOnlyOnWhatItRead() {
        run("create table t (id int, n int); insert into t values (1, 0); insert into t values (2, 0)");
        String update = "update t set n = n + 1 where id = 1";
        assertThat(racing(update, () -> run("update t set n = 5 where id = 2; insert into t values (3, 0)")))
                .isNull();
        assertThat(racing("insert into t values (4, 0)", () -> run("delete from t where id = 3")))
                .isNull();
        assertThat(text("select * from t order by id")).isEqualTo("1,1;2,5;4,0");

        assertThat(racing(update, () -> run("insert into t values (1, 7)"))).isEqualTo(ErrorCode.PUBLISH_CONTENDED);
        Table table = library("t");
        assertThat(racing(
                        update,
                        () -> table.manageSnapshots()
                                .rollbackTo(table.currentSnapshot().parentId())
                                .commit()))
                .isEqualTo(ErrorCode.PUBLISH_CONTENDED);
        assertThat(racing("insert into t values (9, null)", () -> run("alter table t alter n set not null")))
                .isEqualTo(ErrorCode.PUBLISH_CONTENDED);
        // It replaces no file, but would insert another row once the one that it matched is gone.
        String merge =
                "merge into t using (values (2), (8)) s on id = column1 when not matched then insert values (column1, 0)";
        assertThat(racing(merge, () -> run("delete from t where id = 2"))).isEqualTo(ErrorCode.PUBLISH_CONTENDED);
        assertThat(text("select * from t order by id")).isEqualTo("1,1;4,0");

        List<Location> before = files();
        assertThat(racing(update, () -> {
                    throw new FirthException(ErrorCode.STORAGE_FAILED, "It is down", "Wait");
                }))
                .isEqualTo(ErrorCode.STORAGE_FAILED);
        assertThat(files()).isEqualTo(before);
        for (RuntimeException doubt : List.of(
                new FirthException(ErrorCode.PUBLISH_UNKNOWN, "No reply came", "Look"),
                new CommitStateUnknownException(new IOException()))) {
            int count = files().size();
            assertThat(racing("insert into t values (5, 0)", () -> {
                        throw doubt;
                    }))
                    .isEqualTo(ErrorCode.PUBLISH_UNKNOWN);
            assertThat(files()).as("a data file, a manifest and a list more").hasSize(count + 3);
        }
    }

    @Test
    @Tag("engines")
    void valuesThatAreNotSetStayAsTheyAre() throws IOException {
        run("create table t (id int, v variant)");
        Table table = library("t");
        GenericRecord row = GenericRecord.create(table.schema());
        row.set(0, 1);
        row.set(1, org.apache.iceberg.variants.Variant.of(Variants.emptyMetadata(), Variants.ofDate(1)));
        append(table, row, FileFormat.PARQUET);
        table.updateSchema()
                .addColumn("s", Types.StringType.get(), Expressions.lit("old"))
                .updateColumnDefault("s", Expressions.lit("new"))
                .commit();
        check("""
            update t set id = 2; insert into t (id) values (3); insert into t (id, s) values (4, default), (5, null) ==> 2
            select id, s from t order by id ==> 2,old;3,new;4,new;5,null
            delete from t where id > 2 ==> 3
            """);
        table.refresh();
        try (CloseableIterable<org.apache.iceberg.data.Record> rows =
                IcebergGenerics.read(table).build()) {
            assertThat(((org.apache.iceberg.variants.Variant)
                                    rows.iterator().next().get(1))
                            .value()
                            .type())
                    .isEqualTo(PhysicalType.DATE);
        }

        run("create table a (id int)");
        Table avro = library("a");
        append(avro, GenericRecord.create(avro.schema()).copy("id", 1), FileFormat.AVRO);
        assertThat(text("update a set id = id + 1; select * from a")).isEqualTo("2");
    }

    @Test
    void aRewriteHeedsDeletesOfRowsOutsideItsFilter() {
        run("create table t (id int, n int); insert into t values (1, 0), (2, 0), (3, 0)");
        deleteWhereId(1);
        assertThat(racing("update t set n = 1 where id = 3", () -> deleteWhereId(2)))
                .isEqualTo(ErrorCode.PUBLISH_CONTENDED);
        run("update t set n = 1 where id = 3");
        assertThat(loaded("t")).containsExactly(Row.of("id", 3, "n", 1));
    }

    private void deleteWhereId(int id) {
        Table table = library("t");
        Schema key = table.schema().select("id");
        try {
            EqualityDeleteWriter<StructLike> writer = Parquet.writeDeletes(
                            table.io().newOutputFile(table.location() + "/data/without" + id))
                    .forTable(table)
                    .rowSchema(key)
                    .equalityFieldIds(1)
                    .createWriterFunc(GenericParquetWriter::create)
                    .buildEqualityWriter();
            try (writer) {
                writer.write(GenericRecord.create(key).copy("id", id));
            }
            table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void append(Table table, org.apache.iceberg.data.Record row, FileFormat format) throws IOException {
        OutputFile file = table.io().newOutputFile(table.location() + "/data/first." + format);
        DataWriter<StructLike> writer = format == FileFormat.AVRO
                ? Avro.writeData(file)
                        .forTable(table)
                        .createWriterFunc(org.apache.iceberg.data.avro.DataWriter::create)
                        .build()
                : Parquet.writeData(file)
                        .forTable(table)
                        .createWriterFunc(GenericParquetWriter::create)
                        .build();
        try (writer) {
            writer.write(row);
        }
        table.newAppend().appendFile(writer.toDataFile()).commit();
    }

    /** Runs a statement once, with something else just before its first try to commit. Null if it lands. */
    private ErrorCode racing(String sql, Runnable meanwhile) {
        Modification statement = new Modification(Lexer.statements(sql).get(0));
        Token at = statement.tableToken();
        Resolver names = new Resolver(Principal.ADMIN, SqlSession.Place.START);
        Resolver.Located name = store.read(
                entries -> names.locate(entries, new Statement.Target(ObjectType.TABLE, statement.tableName(), at)));
        WrittenTable table = new WrittenTable(new Database(catalog, name.tree()), name.identifier());
        QueryScope scope = new QueryScope(catalog, names, at);
        AtomicInteger tries = new AtomicInteger();
        Commit commit = new Commit(table.open(scope, name, at), new Destination() {
            @Override
            public TableMetadata load() {
                return table.load();
            }

            @Override
            public void commit(TableMetadata base, TableMetadata next) {
                if (tries.getAndIncrement() == 0) {
                    meanwhile.run();
                }
                table.commit(base, next);
            }
        });
        FirthException failure = catchThrowableOfType(
                FirthException.class, () -> catalog.queries().write(statement, scope, commit));
        return failure == null ? null : failure.code();
    }
}
