package dev.firth.copy.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Vector;
import dev.firth.rows.filter.Literals;
import dev.firth.storage.FirthException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversionTest {
    private static final Conversion.Terms STRICT = new Conversion.Terms(false, false, null, false);
    private static final Conversion.Terms CAST = new Conversion.Terms(true, true, ZoneId.of("Europe/Paris"), false);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bigint        | 127                           | tinyint       | 127
            bigint        | 9007199254740992              | double        | 9.007199254740992E15
            decimal(9,3)  | 1.500                         | decimal(3,1)  | 1.5
            decimal(9,3)  | 12.000                        | int           | 12
            decimal(9,1)  | 0.1                           | float         | 0.1
            double        | 0.1                           | decimal(5,2)  | 0.10
            double        | NaN                           | float         | NaN
            float         | 0.5                           | double        | 0.5
            bigint        | 1                             | boolean       | true
            date          | 2026-03-14                    | timestamp     | 2026-03-13 23:00:00+00:00
            timestamp     | 2026-07-01 10:00:00.000001Z   | timestamp_ntz | 2026-07-01 12:00:00.000001
            timestamp_ntz | 2026-03-14 00:00:00           | date          | 2026-03-14
            string        | 2026-03-14 10:00:00+05:30     | timestamp     | 2026-03-14 04:30:00+00:00
            string        | -0.0                          | double        | -0.0
            decimal(20,9) | 0.000000001                   | string        | 0.000000001
            """)
    void keepsTheValue(String from, String value, String to, String expected) {
        assertThat(Literals.spell(convert(from, value, to))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bigint           | 128                            | tinyint       | beyond the range
            decimal(30,0)    | 9223372036854775808            | bigint        | beyond the range
            bigint           | 9007199254740993               | double        | rounded
            bigint           | 16777217                       | float         | rounded
            double           | 0.1                            | float         | rounded
            double           | NaN                            | decimal(5,2)  | not a value
            decimal(9,3)     | 1.005                          | decimal(5,2)  | decimal places
            decimal(9,3)     | 1000                           | decimal(5,2)  | beyond the range
            decimal(9,3)     | 1.5                            | int           | fraction
            bigint           | 2                              | boolean       | not a value
            timestamp_ntz(9) | 2026-03-14 10:00:00.000000001  | timestamp_ntz | digits of a second
            timestamp_ntz    | 2026-03-14 10:00:00            | date          | time of day
            timestamp_ntz    | 2026-03-29 02:30:00            | timestamp     | skip
            timestamp_ntz    | 2026-10-25 02:30:00            | timestamp     | twice
            string           | 12x                            | int           | not a value
            string           | {                              | variant       | not JSON
            """)
    void refusesAValueThatWouldChange(String from, String value, String to, String reason) {
        assertThatThrownBy(() -> convert(from, value, to))
                .isInstanceOf(Misfit.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({
        "string,int,--cast",
        "int,string,--cast",
        "date,timestamp_ntz,--cast",
        "timestamp,timestamp_ntz,--zone",
        "date,int,--exclude"
    })
    void changesNoKindUnasked(String from, String to, String hint) {
        assertThatThrownBy(() -> new Conversion("c", Types.parse(from), Types.parse(to), STRICT))
                .isInstanceOfSatisfying(
                        FirthException.class, e -> assertThat(e.hint()).contains(hint));
    }

    @Test
    void matchesFieldsByNameAndGoesThroughJson() {
        ColumnType from = ColumnType.struct(
                List.of(new Column("b", ColumnType.list(ColumnType.DATE)), new Column("A", ColumnType.INT)));
        ColumnType to = ColumnType.struct(
                List.of(new Column("a", ColumnType.LONG), new Column("b", ColumnType.list(ColumnType.DATE))));
        Object[] value = {List.of(LocalDate.EPOCH), 7L};
        Object json = new Conversion("c", from, ColumnType.VARIANT, STRICT).apply(value);

        assertThat((Object[]) new Conversion("c", from, to, STRICT).apply(value))
                .containsExactly(7L, List.of(LocalDate.EPOCH));
        assertThat((Object[]) new Conversion("c", ColumnType.VARIANT, to, STRICT).apply(json))
                .containsExactly(7L, List.of(LocalDate.EPOCH));
        assertThatThrownBy(() -> new Conversion(
                        "c", from, ColumnType.struct(to.children().subList(0, 1)), CAST))
                .hasMessage("The sink has no field c.b");
    }

    @Test
    void checksPackedAndCodedValuesOnlyInRowsThatShow() {
        Vector packed = new Vector.Longs(ColumnType.LONG, new long[] {1, 300, 400}, null);
        for (Vector given : List.of(packed, new Vector.Coded(packed, 3, new int[] {0, 1, 2}))) {
            List<Integer> bad = new ArrayList<>();
            Vector converted = new VectorConversion(
                            new Conversion("c", ColumnType.LONG, ColumnType.of(Kind.INTEGER, 8), STRICT), null, false)
                    .apply(
                            given,
                            new Batch(3, List.of(given), new boolean[] {false, true, false}),
                            (row, reason) -> bad.add(row));

            assertThat(converted.get(0)).isEqualTo(1L);
            assertThat(bad).containsExactly(2);
        }
    }

    private static Object convert(String from, String text, String to) {
        ColumnType type = Types.parse(from);
        Object value = Literals.parse(type, text);
        return new Conversion("c", type, Types.parse(to), CAST)
                .apply(type.kind() == Kind.INTEGER ? (Object) Long.valueOf(text) : value);
    }
}
