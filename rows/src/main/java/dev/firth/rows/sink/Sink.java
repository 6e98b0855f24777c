package dev.firth.rows.sink;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table or a place for files, as it was when it was opened. It may not exist yet. Opening one writes nothing. */
public interface Sink extends AutoCloseable {
    int CURSOR_BYTES = 8 << 20;

    /** The cursor of a stream that cannot go on, since a full copy, a rollback or another writer has replaced its rows. */
    String REPLACED = "{\"version\":1,\"replaced\":true}";

    /** As {@link Source#format}. */
    String format();

    /** The columns that a load can fill. Null where there is no table yet, or no file to tell them. */
    @Nullable
    List<SinkColumn> columns();

    /** The names of the columns that a database computes, which {@link #columns} leaves out. */
    default List<String> generatedColumns() {
        return List.of();
    }

    boolean hasRows();

    /** Whether the source is known to be this same table of a database, however the two addresses are spelt. */
    default boolean isReadBy(Source source) {
        return false;
    }

    /**
     * How a new column would be held. Its kind changes only from a nested one to a variant. The column is of no kind
     * {@code NULL} or {@code OTHER}.
     *
     * @throws dev.firth.storage.FirthException {@code UNSUPPORTED_SCHEMA} if it cannot be, with a {@code --cast} to try
     */
    SinkColumn define(Column column);

    /** Whether a column can be changed to a wider type that {@link #define} gave, with no row rewritten by Firth. */
    default boolean widens(SinkColumn column, ColumnType wider) {
        return false;
    }

    /** Whether it can hold decimals of any precision and scale in one column. */
    default boolean holdsAnyNumber() {
        return false;
    }

    /** The actions that it can take. */
    Set<Action> actions();

    /** What the last load of a stream committed, or null if there was none. */
    @Nullable
    String cursor(String stream);

    /** Why the cursors that it has given may not stand for the rows that it has, or are {@link #REPLACED}. */
    default List<String> cursorWarnings() {
        return List.of();
    }

    /** The steps or statements of a load, for a dry run, with secrets masked. It refuses what {@link #begin} would. */
    List<String> describe(LoadPlan plan);

    /** Completes a load that a killed run has committed, as {@link #begin} would, for a run that has nothing to load. */
    default void recover(Consumer<String> warnings) {}

    /** At most one load is begun on a sink. The caller closes it. */
    Load begin(LoadPlan plan);

    /** The options with which a source reads back what this sink writes. */
    default ReadOptions readBack() {
        return ReadOptions.DEFAULTS;
    }

    @Override
    default void close() {}
}
