package dev.firth.rows.delta;

import dev.firth.formats.delta.DeltaField;
import dev.firth.formats.delta.FileStats;
import dev.firth.formats.delta.WriterFeature;
import dev.firth.rows.files.FileFacts;
import dev.firth.rows.files.StoredField;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The fields on which a table wants statistics. */
final class StatsChoice {
    static final String COLUMNS = "delta.dataSkippingStatsColumns";

    private static final int USUAL_COUNT = 32;

    private final Set<List<String>> paths = new HashSet<>();
    private final List<String> named;
    private long left;

    /** A clustered table gets them all, so that those on which it clusters are among them. */
    StatsChoice(Table table) {
        boolean clustered = WriterFeature.CLUSTERING.isIn(table.protocol());
        String list = clustered ? "" : table.definition().property(COLUMNS);
        named = Stream.of(list.toLowerCase(Locale.ROOT).replace("`", "").split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
        long count = table.definition().number("delta.dataSkippingNumIndexedCols", USUAL_COUNT);
        left = clustered || !named.isEmpty() || count < 0 ? Long.MAX_VALUE : count;
        for (Table.Field field : table.fields()) {
            if (!field.rules().partition()) {
                choose(field.stored(), "", List.of());
            }
        }
    }

    String json(FileFacts facts) {
        FileStats stats = new FileStats(facts.rows());
        for (FileFacts.Leaf leaf : facts.leaves()) {
            List<String> path = leaf.path().stream().map(StoredField::name).toList();
            if (paths.contains(path)) {
                stats.add(path, leaf.nulls(), leaf.nans() > 0, leaf.min(), leaf.max());
            }
        }
        return stats.toJson();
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
