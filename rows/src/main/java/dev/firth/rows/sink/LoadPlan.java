package dev.firth.rows.sink;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One load.
 *
 * @param columns as the batches have them, by the sink's names. One that the sink lacks is added to it, and one of
 *     another type than the sink's is widened, in the load's commit
 * @param key positions in {@code columns}. No two rows with an action that needs the key have the same one, unless both are deletes. A load that was given such rows is closed without a commit
 * @param actions those that rows may come with. {@link Action#REMOVE} comes only with {@link Action#APPEND}
 * @param script SQL to run first, in the load's transaction where the database allows that
 * @param stream the name under which the load's cursor is kept, of letters, digits, {@code -} and {@code _}
 */
public record LoadPlan(
        Start start,
        List<SinkColumn> columns,
        List<Integer> key,
        Set<Action> actions,
        @Nullable String script,
        @Nullable String stream) {
    public LoadPlan {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
        actions = Collections.unmodifiableSet(new TreeSet<>(actions));
        if (key.isEmpty() && actions.stream().anyMatch(Action::needsKey)) {
            throw new IllegalArgumentException("With no key, " + actions + " would match every row");
        }
    }

    public static LoadPlan appending(Start start, List<SinkColumn> columns) {
        return new LoadPlan(start, columns, List.of(), Set.of(Action.APPEND), null, null);
    }

    public boolean onlyAppends() {
        return actions.stream().allMatch(action -> action == Action.APPEND);
    }

    /** Whether a row that is removed may come again with other values, which is an update that has no key. */
    public boolean updatesWithoutKey() {
        return start == Start.KEEP && actions.contains(Action.REMOVE) && actions.size() > 1;
    }
}
