package dev.firth.parity;

import dev.firth.rows.Column;
import dev.firth.rows.Part;
import dev.firth.rows.Pin;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** A pin does not make a query repeatable, and one that is not is no bug of Firth's. */
class UnsteadyQueryTest extends CompareTestBase {
    @Test
    void aQueryWhoseRowsChangeBetweenReadsIsNamedAsTheCause() {
        try (Tables tables = new Tables(Storage.local());
                Sides sides = new Sides(new ReadOnce(open(tables, 1L)), open(tables, 2L), true, tables)) {
            Plan plan = Planner.plan(new Partners(sides.left(), sides.right(), Map.of()), options());
            Examination examination = new Examination(sides, plan, options(), new Crew(false, rows -> {}), null);

            assertRefused(ErrorCode.SOURCE_CHANGED, () -> examination.locate(new Findings(plan, 0, null, null)));
        }
    }

    private Source open(Tables tables, long id) {
        return tables.open(tableOf("id long", id).root().toString(), ReadOptions.DEFAULTS);
    }

    /** Has its rows for the proof, and none afterwards. */
    private record ReadOnce(Source table) implements Source {
        @Override
        public String format() {
            return table.format();
        }

        @Override
        public Pin pin() {
            return table.pin();
        }

        @Override
        public List<Column> columns() {
            return table.columns();
        }

        @Override
        public List<Part> parts(List<Column> wanted) {
            AtomicBoolean read = new AtomicBoolean();
            return List.of(consumer -> {
                if (!read.getAndSet(true)) {
                    table.parts(wanted).forEach(part -> part.read(consumer));
                }
            });
        }

        @Override
        public void close() {
            table.close();
        }
    }
}
