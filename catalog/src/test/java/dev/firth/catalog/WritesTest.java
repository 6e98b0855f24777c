package dev.firth.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.catalog.access.Principal;
import dev.firth.query.Rows;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.testkit.Row;
import java.math.BigDecimal;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class WritesTest extends WriteTestBase {
    @Test
    void statementsChangeRowsAndCountThem() {
        check("""
            create table t (id int not null comment 'key', v string, n number(5,2)) ==> Table t successfully created.
            insert into t values (1, 'a', 1.005), (2, 'b', null), (3, '007', -2) ==> 3
            insert into t (v, id) select 'r' || range, range from range(4, 6) ==> 2
            update t set n = id / 2, v = case when id = 4 then 'four' else v end where id >= 4 ==> 2,0
            delete from t as x where x.v is not distinct from 'b' ==> 1
            select * from t order by id ==> 1,a,1.01;3,007,-2.00;4,four,2.00;5,r5,2.50
            update t set id = null where id = 1 ==> QUERY_REFUSED NOT NULL...
            insert into t (v) values ('x') ==> QUERY_REFUSED NOT NULL...
            insert into t (id) values (3000000000) ==> QUERY_REFUSED out of range...
            update t set n = 1000 ==> QUERY_REFUSED DECIMAL(5,2)...
            update t set n = 1 / (id - 5) ==> QUERY_REFUSED Division by zero...
            insert into t values (1, 'a') ==> QUERY_REFUSED number of values is 2...
            insert into t select 1 ==> QUERY_REFUSED number of values is 1...
            insert into t (id, nope) values (1, 2) ==> QUERY_REFUSED no column nope...
            update t set v = 'a', V = 'b' ==> QUERY_REFUSED named twice...
            update t set v = (select content from read_text('x')) ==> QUERY_REFUSED read_text...
            update t set v = 'a' from t u union select 1, 2, 3 ==> SYNTAX_ERROR unexpected union...
            update t set where id = 1 ==> SYNTAX_ERROR expected =...
            delete from missing ==> NO_SUCH_OBJECT does not exist...
            create table s as select column1 as ID, column2 v from values (1, 'x'), (1, 'x'), (3, 'y'), (9, 'z') ==> Table s successfully created.
            update t set t.v = s.v from s where s.id = t.id ==> 2,1
            update t set v = s.v from s where s.id >= t.id ==> QUERY_REFUSED two rows of the source...
            merge into t using s on s.id = t.id when matched then delete ==> QUERY_REFUSED two rows of the source...
            merge into t using s on true when matched then delete when matched then delete ==> SYNTAX_ERROR no row can reach...
            merge into t a using (select distinct * from s) b on a.id = b.id \
            when matched and a.id in (select min(id) from s) then delete when matched then update set n = a.n + b.id \
            when not matched and b.id > 100 then insert (id) values (0) \
            when not matched then insert (id, v) values (b.id, b.v) ==> 1,1,1
            select * from t order by id ==> 3,y,1.00;4,four,2.00;5,r5,2.50;9,z,null
            merge into t using (select 7 n, 'm' v, range id from range(9, 11)) m on m.id = t.id \
            when matched then update all by name when not matched then insert all by name ==> 1,1
            delete from t using s where s.id = t.id and s.id < 9 ==> 1
            delete from t where id < (select avg(id) from t) ==> 2
            insert into t select id + 10, v, n from t ==> 2
            update t set v = default where id = 12345 ==> 0,0
            select * from t order by id ==> 9,m,7.00;10,m,7.00;19,m,7.00;20,m,7.00
            insert overwrite into t select * from t where id > 15 ==> 2
            create or replace table t (k, w) partition by (bucket(4, k)) as select id * 2, v from t; select * from t order by k ==> 38,m;40,m
            create table if not exists t as select 1 / 0 ==> Table t already exists, statement succeeded.
            create table t (a int) ==> ALREADY_EXISTS already exists...
            create table u as select 1 a, 2 A ==> QUERY_REFUSED differ only in case...
            create table u as select interval 1 day a ==> QUERY_REFUSED Iceberg lacks...
            create table u as select 1 / (range - 5000) a from range(9000) ==> QUERY_REFUSED Division by zero...
            create table u as select * from s where false; select count(*) from u ==> 0
            truncate table t; select count(*) from t ==> 0
            truncate if exists missing ==> Table missing does not exist, statement succeeded.
            create or replace table s (z date); select count(z) from s ==> 0
            """);
        assertThat(
                        run("merge into t using u on false when matched then delete when not matched then insert values (1, 'a')")
                                .columns())
                .extracting(Rows.Heading::name)
                .containsExactly("number of rows inserted", "number of rows deleted");
        assertThat(column(run("show audit log"), "action"))
                .contains("delete from t where id < (select avg (id) from t)");
    }

    @Test
    @Tag("engines")
    void everyTypeKeepsItsValues() {
        String columns = "id int, b boolean, l long, f real, d double, n number(38,10), s string, u uuid, x binary,"
                + " fx fixed(2), dt date, tm time, ts timestamp_ntz, tz timestamp_ltz, ns timestamp_ntz(9),"
                + " nz timestamp_ltz(9), v variant, a array(number(20,1)), m map(int, array(variant)),"
                + " o object(p binary, q object(r date not null))";
        String row = "true,-9223372036854775808,0.1,NaN,1234567890123456789012345678.0123456789,é\0😀,"
                + "123e4567-e89b-12d3-a456-426614174000,00FF,ABCD,0001-01-01,23:59:59.999999,1582-10-10 01:02:03.000004,"
                + "1969-12-31 22:59:59.5+00:00,1969-01-01 00:00:00.123456789,2020-01-01 09:00:00.000000001,"
                + "{\"a\":[1,2.50,null,\"x\"],\"é\":{}},[1234567890123456789.5,null],{\"1\":[true,null]},"
                + "{\"p\":\"01\",\"q\":{\"r\":\"2020-02-29\"}}";
        run("create table t (" + columns + ") partition by (id, u, fx, n, truncate(1, x), d, hour(nz), tm)");
        run("""
            insert into t values (0, true, -9223372036854775808, 0.1, 'NaN', 1234567890123456789012345678.0123456789,
            'é\\u0000😀', '123E4567-e89b-12d3-a456-426614174000', X'00ff', X'abcd', '0001-01-01', '23:59:59.999999',
            '1582-10-10 01:02:03.000004', '1969-12-31 23:59:59.5 +0100', '1969-01-01 00:00:00.123456789',
            '2020-01-01 10:00:00.000000001+01:00', parse_json('{"a":[1,2.50,null,"x"],"é":{}}'), [1234567890123456789.5, null],
            map {1: [parse_json('true'), null]}, {'Q': {'r': '2020-02-29'}, 'p': X'01'})""");
        assertThat(text("select * from t")).isEqualTo("0," + row);
        // More partitions than files are open at once, so that some rows wait on disk.
        check("insert into t select range, t.* exclude (id) from t, range(1, 11) ==> 10\n"
                + "update t set id = id + 20 ==> 11,0\n"
                + "select distinct * exclude (id) from t ==> " + row + "\n"
                + "create table c as select * from t; select distinct * exclude (id) from c ==> " + row);
        assertThat(reader("t").rows().stream().map(each -> each.get("n")).distinct())
                .containsExactly(new BigDecimal("1234567890123456789012345678.0123456789"));
        check("""
            truncate t; insert into t (id) values (1); select count(*), count(o), count(v), count(a) from t ==> 1,0,0,0
            insert into t (id, l, ts) values (2, 9007199254740993, '2020-01-01 10:00'), (3, 1e0, date '2020-01-02') ==> 2
            select l, ts from t where id > 1 order by id ==> 9007199254740993,2020-01-01 10:00:00;1,2020-01-02 00:00:00
            create table k (a array(number(38,20)), v variant, x binary); insert into k values \
            ([1.00000000000000000001], 2.50, X'01'), ([1e0], 1e0, null), (null, [true], X''); select * from k \
            ==> [1.00000000000000000001],2.50,01;[1.00000000000000000000],1.0,null;null,[true],
            insert into k (v) values (parse_json('1')), ('2') ==> QUERY_REFUSED PARSE_JSON...
            update t set f = '1e50' ==> QUERY_REFUSED out of range...
            update t set d = '1e400' ==> QUERY_REFUSED beyond its range...
            update t set ts = 'infinity' ==> QUERY_REFUSED beyond its range...
            update t set dt = 'infinity' ==> QUERY_REFUSED beyond its range...
            update t set dt = 20200101 ==> QUERY_REFUSED takes no bigint...
            update t set tm = '24:00:00' ==> QUERY_REFUSED does not fit...
            update t set x = 'ab' ==> QUERY_REFUSED takes no string...
            update t set v = '{}' ==> QUERY_REFUSED PARSE_JSON...
            update t set v = parse_json('{"a":1,"a":2}') ==> QUERY_REFUSED does not fit...
            update t set fx = X'01' ==> QUERY_REFUSED 2 bytes...
            update t set o = {'z': 1} ==> QUERY_REFUSED takes no struct...
            update t set o = {'q': {'r': null}} ==> QUERY_REFUSED a part, q.r, that is NULL...
            update t set m = map {1.1: [], 1.2: []} ==> QUERY_REFUSED key twice...
            update t set o = (X'02', null), v = {'k': 1.10}, s = parse_json('"q"'), dt = '1969-12-31 10:00'::timestamp, a = [] ==> 3,0
            select distinct o, v, s, dt, a from t ==> {"p":"02","q":null},{"k":1.10},q,1969-12-31,[]
            """);
    }

    @Test
    void columnsAndOptionsAreHonouredOrRefused() {
        run(volume("w", folder.resolve("w"), "") + "; create schema there external_volume = w");
        check("""
            create iceberg table there.t (a int) catalog = 'SNOWFLAKE' external_volume = 'w' base_location = 'p/' \
            iceberg_version = 1 comment = 'c'; insert into there.t values (1) ==> 1
            use schema firth.there; create table x (a int) external_volume = v ==> SYNTAX_ERROR is not that of...
            create table x (a int) catalog = d ==> SYNTAX_ERROR is for a link...
            create table x (a int) base_location = '../up' ==> OUTSIDE_ROOT below the root...
            create table x (a variant) iceberg_version = 2 ==> SYNTAX_ERROR too low...
            create table x (a int default 1) ==> UNSUPPORTED_FEATURE only NOT NULL...
            create table x (a int, "A" int) ==> SYNTAX_ERROR another column...
            create table x (a int) partition by (day(a)) ==> USAGE cannot be made...
            create table x (a int) partition by (b) ==> NO_SUCH_OBJECT no column b...
            alter table t add column b string comment 'new', c object(d int); insert into t values (2, 'x', {'d': 1}) ==> 1
            alter table t add e int not null ==> QUERY_REFUSED some rows are NULL...
            alter table t alter column b set not null ==> QUERY_REFUSED some rows are NULL...
            alter table t add "B" int ==> ALREADY_EXISTS column already...
            alter table t rename column b to "A" ==> USAGE name of its own...
            alter table t alter a type string ==> USAGE Cannot change column type...
            alter table t drop a, b, c ==> USAGE no column left...
            alter table t alter (a set not null, a set data type bigint); insert into t (b) values ('y') ==> QUERY_REFUSED NOT NULL...
            alter table t rename column b to bb; alter table t add c.e date; alter table t drop column if exists z, c.d; \
            update t set a = a + 5000000000; select * from t order by a ==> 5000000001,null,null;5000000002,x,{"e":null}
            alter table t drop bb; alter table t add bb string; select count(bb) from t ==> 0
            create table p (a int, b int) partition by (a); alter table p drop a ==> IN_USE partitioned by a...
            """);
        TableMetadata table = catalog.database(Catalog.DATABASE, Principal.ADMIN)
                .load(TableIdentifier.of("there", "t"))
                .table()
                .parse();
        assertThat(table.location()).matches(".*/w/p\\.[0-9a-f]{12}");
        assertThat(table.formatVersion()).isOne();
        assertThat(table.properties()).containsEntry("comment", "c");
    }

    @Test
    void aRefusedStatementLeavesNoFile() {
        run(link("orders", "") + "; create table t (id int not null) partition by (id); insert into t values (1), (2)");
        run("create user ann; create role r; grant role r to user ann; grant usage on database firth to role r;"
                + "grant usage on schema default to role r; grant select on table t to role r");
        Table table = library("t");
        table.updateProperties()
                .set(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "1")
                .commit();
        String token =
                (String) column(run("alter user ann add pat t"), "token_secret").get(0);
        SqlSession ann = catalog.session(catalog.accounts().withToken(token).principal(), "local");
        List<Location> before = files();
        refusal("insert into t select case when range < 500 then 1 end from range(501)", ErrorCode.QUERY_REFUSED);
        refusal("create table u (id int not null) as select null", ErrorCode.QUERY_REFUSED);
        assertThat(refusal("delete from orders", ErrorCode.READ_ONLY)).hasMessageContaining("mirrors the Delta table");
        refusal("create or replace table orders (a int)", ErrorCode.READ_ONLY);
        for (String sql : List.of(
                "insert into t values (3)", "truncate t", "alter table t add b int", "create table u (a int)")) {
            refusal(ann, sql, ErrorCode.NOT_GRANTED);
        }
        run("grant insert, update, delete on table t to role r");
        refusal(ann, "insert into t select id from orders", ErrorCode.NO_SUCH_OBJECT);
        refusal(ann, "create or replace table t (a int)", ErrorCode.NOT_GRANTED);
        assertThat(files()).isEqualTo(before);
        run("grant create table on schema default to role r");
        run(ann, "create table u as select 3 k; update t set id = k from u where id = 2");
        assertThat(loaded("t")).containsExactlyInAnyOrder(Row.of("id", 1), Row.of("id", 3));
    }
}
