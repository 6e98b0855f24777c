package dev.firth.copy;

import dev.firth.rows.ReadOptions;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.WriteOptions;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What to copy and how. Not for several threads. Executors get it without its listeners. */
public final class CopyOptions implements Serializable {
    private static final long serialVersionUID = 1L;

    @Nullable
    Mode mode;

    @Nullable
    Mode first;

    final List<String> key = new ArrayList<>();
    final List<Mapping> added = new ArrayList<>();
    final List<Mapping> selected = new ArrayList<>();
    final Map<String, String> renames = new LinkedHashMap<>();
    final List<String> excluded = new ArrayList<>();
    final Map<String, String> casts = new LinkedHashMap<>();
    final List<Rule> rules = new ArrayList<>();
    final Set<Action> allowed = EnumSet.allOf(Action.class);
    ReadOptions read = ReadOptions.DEFAULTS;
    WriteOptions write = WriteOptions.DEFAULTS;

    @Nullable
    String where;

    @Nullable
    ZoneId zone;

    @Nullable
    String script;

    @Nullable
    Increment increment;

    @Nullable
    String rejects;

    long mostRejects = Long.MAX_VALUE;
    boolean drift;
    boolean sparse;
    boolean verify;
    boolean dryRun;
    Map<String, String> snowflake = Map.of();
    transient LongConsumer progress = rows -> {};
    transient Runnable committed = () -> {};

    /** A row for which the condition is true, or any row if there is none, gets the action. */
    record Rule(Action action, @Nullable String condition) {}

    /** With none, a sink that has rows is refused, unless the copy is incremental. */
    public CopyOptions mode(@Nullable Mode chosen) {
        mode = chosen;
        return this;
    }

    /** Empties the sink by {@link Mode#TRUNCATE} or {@link Mode#RECREATE}, whatever is then done with the rows. */
    public CopyOptions first(Mode emptying) {
        first = emptying;
        return this;
    }

    /** The columns that identify a row, by the sink's names. */
    public CopyOptions key(String... columns) {
        key.addAll(List.of(columns));
        return this;
    }

    /** Adds a column to the source's, before any is selected or renamed. */
    public CopyOptions add(Mapping column) {
        added.add(column);
        return this;
    }

    /** Once some are selected, only those are written, in this order. */
    public CopyOptions select(String from, String to) {
        selected.add(Mapping.column(from, to));
        return this;
    }

    public CopyOptions rename(String from, String to) {
        renames.put(from, to);
        return this;
    }

    public CopyOptions exclude(String... columns) {
        excluded.addAll(List.of(columns));
        return this;
    }

    /**
     * Converts a column, by its name in the sink, to a type such as {@code decimal(12,2)}. A value that would change is
     * a bad row. The type {@code sink} is whichever the sink's column has, and {@code *} is every column.
     */
    public CopyOptions cast(String column, String type) {
        casts.put(column, type);
        return this;
    }

    /** The zone by which timestamps without one become those with one, and back. */
    public CopyOptions zone(@Nullable ZoneId id) {
        zone = id;
        return this;
    }

    /** Copies only the rows for which this condition on the source's columns is true. */
    public CopyOptions where(@Nullable String condition) {
        where = condition;
        return this;
    }

    /** Gives an action to the rows that meet a condition on the source's columns. The first rule that fits decides. */
    public CopyOptions rule(Action action, @Nullable String condition) {
        rules.add(new Rule(action, condition));
        return this;
    }

    /** Makes a row with this action an error. */
    public CopyOptions forbid(Action action) {
        allowed.remove(action);
        return this;
    }

    /** Whether columns may be added to the sink, widened, or missing from the source. */
    public CopyOptions allowDrift(boolean on) {
        drift = on;
        return this;
    }

    /** Whether the source may lack some of the sink's columns, even where no other drift is allowed. */
    public CopyOptions allowMissing(boolean on) {
        sparse = on;
        return this;
    }

    /** Runs once the rows are committed and before any proof, so that a caller knows not to repeat them. */
    public CopyOptions onCommit(Runnable listener) {
        committed = listener;
        return this;
    }

    /** Refuses options that contradict each other. */
    public void check() {
        Plan.check(this);
    }

    /** SQL for a database sink to run before the rows are written. */
    public CopyOptions script(@Nullable String sql) {
        script = sql;
        return this;
    }

    public CopyOptions incremental(@Nullable Increment how) {
        increment = how;
        return this;
    }

    /** Bad rows go to the CSV, JSON or Parquet file at this address, and the copy goes on. */
    public CopyOptions rejectTo(@Nullable String address) {
        rejects = address;
        return this;
    }

    /** How many rows may be rejected before the copy fails. Given no file for them, they are only counted. */
    public CopyOptions rejectAtMost(long rows) {
        mostRejects = rows;
        return this;
    }

    public CopyOptions reading(ReadOptions options) {
        read = options;
        return this;
    }

    public CopyOptions writing(WriteOptions options) {
        write = options;
        return this;
    }

    /** The settings for {@code COPY INTO} and its stage, on whichever side Snowflake is. */
    public CopyOptions snowflake(Map<String, String> settings) {
        snowflake = Collections.unmodifiableMap(new TreeMap<>(settings));
        return this;
    }

    /** Ends the copy with a proof that the sink holds what it should. */
    public CopyOptions verify(boolean on) {
        verify = on;
        return this;
    }

    /** Only plans. */
    public CopyOptions dryRun(boolean on) {
        dryRun = on;
        return this;
    }

    /** Is told how many rows have been read, now and then, from any thread. */
    public CopyOptions reportingTo(LongConsumer listener) {
        progress = listener;
        return this;
    }
}
