package dev.firth.copy;

import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A way for a source and a sink to copy between themselves, with no row passing through Firth's conversions. */
public interface Shortcut {
    /**
     * A planned copy, with both ends open.
     *
     * @param read for each of the load's columns, the source's
     * @param wanted the source's columns that a copy through Firth reads
     * @param obstacle why rows have to pass through Firth, as in "it has a column mapping"; absent if nothing in the
     *     options says so
     * @param settings those of {@link CopyOptions#snowflake}
     */
    record Request(
            Tables tables,
            String sourceAddress,
            ReadOptions readOptions,
            Source source,
            String sinkAddress,
            WriteOptions writeOptions,
            Sink sink,
            List<Column> read,
            List<Column> wanted,
            @Nullable Condition filter,
            boolean incremental,
            LoadPlan load,
            @Nullable String obstacle,
            Map<String, String> settings) {}

    /**
     * The verdict on a request.
     *
     * @param route as in {@link CopyReport}
     * @param steps for the plan: which condition stands against a shortcut, and the statements that the source will run
     */
    record Choice(
            String route, List<String> steps, @Nullable Shortcut shortcut) {
        public static final Choice STREAMED = new Choice("streamed", List.of(), null);
    }

    /** Its statements, with secrets masked. */
    List<String> describe();

    /** All or nothing. */
    Loaded run();

    /** How many of the source's rows a run has left out, as the user's options allowed. */
    default long rejected(Loaded loaded) {
        return 0;
    }
}
