package dev.firth.copy.change;

import dev.firth.rows.Part;
import dev.firth.rows.sink.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Flow;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A feed, as a {@link Method} fills it: with parts that stream from the source, and rows that wait on disk. */
final class Findings implements Feed {
    final Places places = new Places();

    private final Layout layout;
    private final String description;
    private final List<Flow> streams = new ArrayList<>();
    private final Map<Action, Spool> spools = new ConcurrentSkipListMap<>();
    private final Set<String> warnings = new ConcurrentSkipListSet<>();
    private Supplier<@Nullable String> cursor = () -> null;
    private boolean replicates;

    Findings(Layout layout, String description) {
        this.layout = layout;
        this.description = description;
    }

    /** The part has the layout's stored columns, and perhaps more after them. */
    void stream(Action action, Stamp stamp, Part rows) {
        streams.add(new Flow(action, layout.dress(rows, stamp)));
    }

    /** From any thread. */
    void keep(Action action, Stamp stamp, Held row, long times) {
        spools.computeIfAbsent(action, first -> new Spool(layout, places)).add(stamp, row, times);
    }

    void warn(String warning) {
        warnings.add(warning);
    }

    void conclude(boolean whole, Supplier<@Nullable String> next) {
        replicates = whole;
        cursor = next;
    }

    @Override
    public List<Flow> flows() {
        List<Flow> flows = new ArrayList<>(streams);
        spools.forEach((action, spool) -> spool.parts().forEach(part -> flows.add(new Flow(action, part))));
        return flows;
    }

    @Override
    public boolean isRepeatable() {
        return spools.isEmpty() && layout.request().increment().watermark() == null;
    }

    @Override
    public @Nullable String cursor() {
        return cursor.get();
    }

    @Override
    public boolean replicates() {
        return replicates;
    }

    @Override
    public String describe() {
        return description;
    }

    @Override
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    @Override
    public void close() {
        spools.values().forEach(Spool::close);
    }
}
