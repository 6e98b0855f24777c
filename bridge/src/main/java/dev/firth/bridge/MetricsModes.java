package dev.firth.bridge;

import dev.firth.formats.delta.StatsColumns;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;

/** The properties that tell engines which columns' bounds are true minima and maxima. */
final class MetricsModes {
    /** Delta keeps statistics for 32 columns unless told otherwise, and each of these costs a property. */
    private static final int MOST_EXACT_COLUMNS = 100;

    private MetricsModes() {}

    /**
     * Spark answers MIN and MAX from the bounds unless the column's mode is {@code counts}, and prunes by them either
     * way. Modes go by name and hold for time travel too, so a name must be exact in every schema.
     */
    static void put(Map<String, String> properties, Layout layout, List<Schema> schemas) {
        properties.put(TableProperties.DEFAULT_WRITE_METRICS_MODE, "counts");
        int left = MOST_EXACT_COLUMNS;
        for (StatsColumns.Slot slot : layout.statsColumns().slots()) {
            String name = layout.schema().findColumnName(slot.id());
            boolean exact = left > 0;
            for (Schema schema : schemas) {
                exact &= schema.findType(name) == null || StatsColumns.hasExactBounds(schema.findType(name));
            }
            if (exact) {
                properties.put(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + name, "full");
                left--;
            }
        }
    }
}
