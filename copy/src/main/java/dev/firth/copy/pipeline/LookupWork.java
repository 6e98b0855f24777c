package dev.firth.copy.pipeline;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Part;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a few rows of a table or of files. */
public record LookupWork(
        String address, ReadOptions options, boolean firstOnly, Function<Found, Map<String, @Nullable Object>> output)
        implements Work {
    @Override
    public Done run(Scope scope) {
        int most = firstOnly ? 1 : Found.MOST_ROWS + 1;
        try (Tables tables = scope.tables();
                Source source = tables.open(address, options)) {
            List<Column> columns = source.exactColumns();
            List<List<@Nullable Object>> rows = new ArrayList<>();
            for (Iterator<Part> parts = source.parts(columns).iterator(); parts.hasNext() && rows.size() < most; ) {
                parts.next().read(batch -> take(batch, columns.size(), rows, most));
            }
            if (rows.size() > Found.MOST_ROWS) {
                throw Found.tooMany();
            }
            return new Done(output.apply(new Found(columns, rows)), Done.Rows.NONE, source.warnings(), null, false);
        }
    }

    @Override
    public List<String> plan(Scope scope) {
        return List.of("Read " + (firstOnly ? "the first row of " : "the rows of ") + address);
    }

    @Override
    public boolean isHeavy() {
        return true;
    }

    @Override
    public boolean onlyReads() {
        return true;
    }

    private static boolean take(Batch batch, int width, List<List<@Nullable Object>> rows, int most) {
        for (int row = 0; row < batch.size() && rows.size() < most; row++) {
            if (batch.shows(row)) {
                List<@Nullable Object> values = new ArrayList<>();
                for (int column = 0; column < width; column++) {
                    values.add(batch.get(row, column));
                }
                rows.add(values);
            }
        }
        return rows.size() < most;
    }
}
