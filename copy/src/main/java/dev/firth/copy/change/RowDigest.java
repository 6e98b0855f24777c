package dev.firth.copy.change;

import dev.firth.formats.Json;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Source;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Digests of rows by some of the source's columns, which are the same in any run that reads those columns. */
final class RowDigest {
    private final List<Column> columns = new ArrayList<>();
    private final List<Integer> positions = new ArrayList<>();
    private final Map<String, String> families;

    /**
     * @param names columns that the source has
     * @param read those that batches will have; what it lacks is appended
     */
    RowDigest(Source source, Collection<String> names, List<Column> read) {
        source.columns().stream()
                .filter(column -> names.contains(column.name()))
                .sorted(Comparator.comparing(Column::name))
                .forEach(column -> {
                    // As it is written, since the type that text is read in can differ from run to run.
                    ColumnType written = source.format().equals("json") ? ColumnType.VARIANT : ColumnType.STRING;
                    Column stable = source.takesAnyType(column.name()) ? new Column(column.name(), written) : column;
                    if (!read.contains(stable)) {
                        read.add(stable);
                    }
                    columns.add(stable);
                    positions.add(read.indexOf(stable));
                });
        families = Canonical.families(columns, source);
    }

    /** The columns and fields that it covers, each with the kind of its values. */
    Map<String, String> families() {
        return families;
    }

    /** Whether it gives the digests that another run gave by these columns and fields. */
    boolean repeats(Map<?, ?> earlier) {
        return families.entrySet().containsAll(earlier.entrySet());
    }

    long of(Batch batch, int row) {
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        for (int i = 0; i < columns.size(); i++) {
            values.add(Canonical.value(columns.get(i).type(), batch.get(row, positions.get(i))));
        }
        return Digests.of(Json.write(values));
    }
}
