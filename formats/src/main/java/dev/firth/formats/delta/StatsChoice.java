package dev.firth.formats.delta;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The fields on which a table wants statistics. */
public final class StatsChoice {
    public static final String COLUMNS = "delta.dataSkippingStatsColumns";

    private static final int USUAL_COUNT = 32;

    private final Set<List<String>> paths = new HashSet<>();
    private final List<String> named;
    private long left;

    /** A clustered table gets them all, so that those on which it clusters are among them. */
    public StatsChoice(TableState state, TableDefinition definition) {
        boolean clustered = WriterFeature.CLUSTERING.isIn(state.protocol());
        String list = clustered ? "" : definition.property(COLUMNS);
        named = Stream.of(list.toLowerCase(Locale.ROOT).replace("`", "").split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
        long count = definition.number("delta.dataSkippingNumIndexedCols", USUAL_COUNT);
        left = clustered || !named.isEmpty() || count < 0 ? Long.MAX_VALUE : count;
        List<DeltaField> columns = state.columns();
        List<Integer> partition = state.partitionPositions(columns);
        for (int i = 0; i < columns.size(); i++) {
            if (!partition.contains(i) && !columns.get(i).type().equals("void")) {
                choose(columns.get(i), "", List.of());
            }
        }
    }

    /** Of a field, by its physical names from the column down. */
    public boolean wants(List<String> path) {
        return paths.contains(path);
    }

    private void choose(DeltaField field, String parent, List<String> above) {
        String name = parent + field.name().toLowerCase(Locale.ROOT) + ".";
        List<String> path =
                Stream.concat(above.stream(), Stream.of(field.physicalName())).toList();
        if (field.type().equals("struct")) {
            field.children().forEach(child -> choose(child, name, path));
        } else if (left-- > 0
                && (named.isEmpty() || named.stream().anyMatch(wanted -> name.startsWith(wanted + ".")))) {
            paths.add(path);
        }
    }
}
