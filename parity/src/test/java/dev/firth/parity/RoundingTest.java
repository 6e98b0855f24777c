package dev.firth.parity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.OneRow;
import dev.firth.rows.Source;
import dev.firth.rows.Values;
import dev.firth.rows.address.Tables;
import dev.firth.storage.Storage;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A reader that keeps only milliseconds, and cuts some values where it rounds others. */
class RoundingTest {
    private static final ColumnType CUT = ColumnType.of(Kind.INSTANT, 3).roundedBy(RoundingMode.FLOOR);

    @ParameterizedTest
    @CsvSource({
        "1999, 1000, 0",
        "1999, 2000, 0",
        "1499, 2000, 1",
        "1000, 2000, 1",
        "2000, 1000, 1",
        "-1, -1000, 0",
        "-1, 0, 0",
        "-500, 0, 0",
        "-501, 0, 1"
    })
    void aValueMayBeCutOrRoundedAndNoMore(long stored, long read, long differences) {
        for (CompareOptions options : List.of(new CompareOptions().key("id"), new CompareOptions())) {
            Sides sides = new Sides(
                    source(ColumnType.INSTANT, stored), source(CUT, read), false, new Tables(Storage.local()));
            Plan plan = Planner.plan(new Partners(sides.left(), sides.right(), Map.of()), options);
            Findings findings = new Findings(plan, 0, null, null);

            new Examination(sides, plan, options, new Crew(false, rows -> {}), null).locate(findings);

            assertThat(findings.counts(0, 0).changed() + findings.counts(0, 0).onlyLeft())
                    .isEqualTo(differences);
            assertThat(plan.relaxed().rounded()).containsExactly("at");
        }
    }

    private static Source source(ColumnType type, long micros) {
        return new OneRow(
                List.of(new Column("at", type), new Column("id", ColumnType.LONG)),
                List.of(Values.instant(micros), 1L),
                false);
    }
}
