package dev.firth.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.FirthException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DialectTest {
    private final Lake lake = new Lake();

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '`', textBlock = """
            select 'a\\tb' = 'a' || chr(9) || 'b', $$it's$$, length('a\\0b') // note ==> true,it's,3
            select x from (values (1), (null), (2)) t(x) order by x ==> 1;2;null
            select x from (values (1), (null), (2)) t(x) order by x desc ==> null;2;1
            select 'a' || null, concat('a', null), concat('a', 1, 'b'), concat_ws('-', 'a', null), concat_ws('-', 'a', 'b') ==> null,null,a1b,null,a-b
            select greatest(1, null), least(2, 1), greatest_ignore_nulls(1, null) ==> null,1,1
            select 7 / 2, null / 0, div0(1, 0), -7 % 2, mod(7, 4) ==> 3.5,null,0.0,-1,3
            select 1.5::number, cast(2.567 as decimal), 2.567::number(5, 2), 3000000000::int, 0.1::float ==> 2,3,2.57,3000000000,0.1
            select iff(null, 1, 2), nvl(null, 3), nvl2(1, 2, 3), zeroifnull(null), decode(null, 1, 'a', null, 'b', 'c') ==> 2,3,2,0,b
            select substr('abc', 0, 2), substr('abc', -2), substring('abc' from 2 for 1), left('abc', -1), split_part('a.b', '.', 2) ==> ab,bc,b,,b
            select regexp_replace('aXa', 'a', 'b'), regexp_like('abc', 'b'), regexp_substr('abc', 'x'), position('b', 'abc'), position('b' in 'abc') ==> bXb,false,null,2,2
            select dateadd(month, 1, '2024-01-31'::date), dateadd('hh', -1, '2024-01-01'::date), dateadd(day, 1, '2024-01-01') ==> 2024-02-29,2023-12-31 23:00:00,2024-01-02 00:00:00
            select datediff(year, '2023-12-31', '2024-01-01'), datediff(week, '2024-01-07', '2024-01-08'), datediff(hour, '1969-12-31 23:59:00', '1970-01-01 00:01:00') ==> 1,1,1
            select date_trunc(month, '2024-02-10'::date), date_part(yy, '2024-02-10'::date), extract(day from date '2024-02-10') ==> 2024-02-01,2024,10
            select '2026-01-02 03:04:05.678 +0100'::timestamp_tz, '2026-01-02 03:04'::timestamp_ntz, '2026-01-02'::timestamp_ltz(9) ==> 2026-01-02 02:04:05.678+00:00,2026-01-02 03:04:00,2026-01-02 00:00:00+00:00
            select to_date('31/01/2024', 'DD/MM/YYYY'), to_char('2024-01-31 13:04:05'::timestamp, 'yyyy-Mon"#1"HH24:MI'), to_timestamp(86400), to_timestamp('2024-01-31') ==> 2024-01-31,2024-Jan#113:04,1970-01-02 00:00:00,2024-01-31 00:00:00
            select v:a.b[1], v:s, v:s::string, v:"n"::int + 1, v:s = 'x', v:nope from (select parse_json('{"a":{"b":[1,2]},"s":"x","n":4}') v) ==> 2,"x",x,5,true,null
            select array_construct(5, 6)[0], split('a,b', ',')[1], parse_json('[7,8]')[0], map{1: 'a'}[1], {'k': 1}['k'] ==> 5,b,7,a,1
            select last_value(x) over (order by x) from (values (1), (2)) t(x) ==> 2;2
            select listagg(x) from (values ('a'), ('a')) t(x) ==> aa
            select 1 union all select 2 minus select 1 ==> 2
            select x'00ff', 'nan'::double, '-inf'::double, sum(9223372036854775807) from table(range(2)) ==> 00FF,NaN,-Infinity,18446744073709551614
            select {'a': [1.50, null], 'b': 'nan'::double, 'c': map{'k': date '2024-01-01'}, 'd': []::int[]} ==> {"a":[1.50,null],"b":"NaN","c":{"k":"2024-01-01"},"d":[]}
            with recursive n(i) as (select 1 union all select i + 1 from n where i < 3) select sum(i) from n ==> 6
            select i from range(5) t(i) qualify row_number() over (order by i desc) = 1 ==> 4
            select i % 2, count(*) / 2 from range(5) t(i) group by i % 2 order by i % 2 ==> 0,1.5;1,1.0
            select current_date() = current_date, current_timestamp() = current_timestamp, list_transform([1], lambda x: x + 1) ==> true,true,[2]
            values (1, 'a'), (2, 'b') ==> 1,a;2,b
            select column2 from values (1, 'a'), (2, 'b') where column1 = 2 ==> b
            select x name, x + 1 value, count(*) year, interval 1 day, x is not null from values (1) as t(x) group by x ==> 1,2,1,1 day,true
            select v::string, cast(v as varchar(9)), to_char(v), o['a'][0]::text, o::string, parse_json('null')::string from (select parse_json('"a"') v, parse_json('{"a":["x"]}') o) ==> a,a,a,x,{"a":["x"]},null
            select case when true then 1 end::string, count(*) over ()::string, '"a"'::string, sum(1)::string, null::string ==> 1,1,"a",1,null
            select 'ab' rlike 'a.', 'abc' not regexp 'b', dayname('2024-01-01'::date), to_binary('0a'), lpad('a', 2) || '.' ==> true,true,Mon,0A, a.
            select lower(current_user), system$f('a', -1) || '!' ==> current_user[],SYSTEM$F[a, -1]!
            select sum(length), min(h.text) from table(information_schema.f(a => 'it''s', b => 'z')) h ==> 5,it's
            select count(*) from table(db.information_schema.f()) ==> 0
            """)
    void givesSnowflakesAnswer(String sql, String expected) {
        assertThat(lake.text(sql)).isEqualTo(expected);
    }

    @Test
    void headingsAreAsTyped() {
        assertThat(lake.run("select COUNT(*), iff(true,1, 2) + 1, 'a' as \"B\", true, (select max(1.5)) from range(1)")
                        .columns())
                .containsExactly(
                        new Rows.Heading("COUNT(*)", "bigint"),
                        new Rows.Heading("iff(true,1, 2) + 1", "bigint"),
                        new Rows.Heading("B", "string"),
                        new Rows.Heading("true", "boolean"),
                        new Rows.Heading("(select max(1.5))", "decimal(2,1)"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '`', textBlock = """
            select 'é😀é', from from ==> SYNTAX_ERROR Line 1, column 20: unexpected from
            select 1 + ==> SYNTAX_ERROR Line 1, column 11: the statement ends too early
            select (1 ==> SYNTAX_ERROR Line 1, column 8: this bracket
            select 1 'secret' ==> SYNTAX_ERROR Line 1, column 10: unexpected '****'
            select iff(1, , 2) ==> SYNTAX_ERROR Line 1, column 15: unexpected ,
            select 'é😀é', nvl(1,¶  nope) ==> QUERY_REFUSED Line 2, column 3: Referenced column "nope"
            select 'é', x::int from (values ('a')) t(x) ==> QUERY_REFUSED Line 1, column 14: Could not convert
            select 1 / 0 ==> QUERY_REFUSED Line 1, column 1: Division by zero
            select 1 % 0 ==> QUERY_REFUSED Line 1, column 1: Division by zero
            select dateadd(eon, 1, now()) ==> QUERY_REFUSED Line 1, column 16: this is no unit
            select to_char(1, '999') ==> QUERY_REFUSED Line 1, column 19: this is no format
            select system$f(1 + 1) ==> QUERY_REFUSED Line 1, column 17: this function takes only constants
            select "A" from (select 1 "a", 2 "A") ==> QUERY_REFUSED Line 1, column 32: the names a and A
            select * from a.b.c.nope ==> NO_SUCH_OBJECT Line 1, column 15: There is no table a.b.c.nope
            """)
    void anErrorPointsAtItsToken(String sql, String expected) {
        FirthException error = lake.refusal(sql.replace('¶', '\n'));
        assertThat(error.code() + " " + error.getMessage()).startsWith(expected);
        assertThat(error.fields()).containsKeys("line", "column");
    }
}
