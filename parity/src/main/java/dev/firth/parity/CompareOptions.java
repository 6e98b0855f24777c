package dev.firth.parity;

import dev.firth.storage.Location;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What to compare, and what to do with the result. Columns go by the left side's names. Not for several threads. */
public final class CompareOptions {
    final List<String> key = new ArrayList<>();
    final List<String> only = new ArrayList<>();
    final List<String> excluded = new ArrayList<>();
    final Map<String, String> renames = new LinkedHashMap<>();
    final Map<String, Tolerance> tolerances = new LinkedHashMap<>();
    final Map<String, BinaryMode> binaryColumns = new LinkedHashMap<>();

    @Nullable
    BinaryMode binary;

    @Nullable
    String filter;

    Duration mirrorWait = Duration.ofSeconds(10);
    boolean atMirror;
    boolean pushdown = true;
    boolean portableHash;
    boolean allKeys;
    int shown = 20;
    /** How much of its findings a task on a cluster sends at a time. */
    int pageBytes = 16 << 20;

    @Nullable
    Location diffFile;

    @Nullable
    Location stateFile;

    @Nullable
    String watermark;

    @Nullable
    Duration recheck;

    LongConsumer progress = rows -> {};

    @Nullable
    Consumer<Phase> phases;

    /** The columns that identify a row. With none, rows are matched whole. */
    public CompareOptions key(String... columns) {
        key.addAll(List.of(columns));
        return this;
    }

    /** Compares only these columns and the key. */
    public CompareOptions only(String... columns) {
        only.addAll(List.of(columns));
        return this;
    }

    /** Leaves out columns of either side, or fields of structs by their dotted paths. */
    public CompareOptions exclude(String... columns) {
        excluded.addAll(List.of(columns));
        return this;
    }

    public CompareOptions map(String left, String right) {
        if (renames.put(left, right) != null) {
            throw ParityErrors.usage("The column " + left + " is mapped twice", "Map it once");
        }
        return this;
    }

    /** The amount is a number, a percentage such as {@code 0.1%}, or a time such as {@code 5ms}. */
    public CompareOptions tolerate(String column, String amount) {
        putOnce(tolerances, column, Tolerance.parse(column, amount), "tolerances");
        return this;
    }

    /** For one column, or with null for every column that has no mode of its own. */
    public CompareOptions binary(@Nullable String column, BinaryMode mode) {
        if (column != null) {
            putOnce(binaryColumns, column, mode, "binary modes");
        } else if (binary == null || binary == mode) {
            binary = mode;
        } else {
            throw ParityErrors.usage("There are two binary modes for all columns", "Give one");
        }
        return this;
    }

    /** Refuses a second value for a column, since the laxer of the two might be the one that counts. */
    static <T> void putOnce(Map<String, T> byColumn, String column, T value, String what) {
        T earlier = byColumn.putIfAbsent(column, value);
        if (earlier != null && !earlier.equals(value)) {
            throw ParityErrors.usage("The column " + column + " has two " + what, "Give it one");
        }
    }

    /** Compares only the rows, on either side, for which this condition is true. */
    public CompareOptions where(String condition) {
        filter = condition;
        return this;
    }

    /** How long a mirror may take to catch up with its table. */
    public CompareOptions waitForMirror(Duration time) {
        mirrorWait = time;
        return this;
    }

    /** Reads the Delta side at the version that the other side mirrors, in place of waiting. */
    public CompareOptions atMirror(boolean on) {
        atMirror = on;
        return this;
    }

    /** Whether a database computes its own proof. */
    public CompareOptions pushdown(boolean on) {
        pushdown = on;
        return this;
    }

    /** Uses the MD5 proof, which SQL can reproduce, even where a faster one would do. */
    public CompareOptions portableHash(boolean on) {
        portableHash = on;
        return this;
    }

    /** Looks for duplicate and NULL keys among all rows, however many there are. */
    public CompareOptions checkAllKeys(boolean on) {
        allKeys = on;
        return this;
    }

    /** How many differences the report lists. */
    public CompareOptions show(int count) {
        if (count < 0 || count > Findings.MOST_SHOWN) {
            throw ParityErrors.usage(
                    "A report lists from 0 to " + Findings.MOST_SHOWN + " differences", "For more, use --diff FILE");
        }
        shown = count;
        return this;
    }

    /** Writes every difference to a Parquet or CSV file. */
    public CompareOptions diffTo(Location file) {
        diffFile = file;
        return this;
    }

    /** Remembers what was proven, so that the next run reads only what is new. */
    public CompareOptions state(Location file) {
        stateFile = file;
        return this;
    }

    /** With a state file, compares only rows whose value in this column is at least the highest one proven. */
    public CompareOptions watermark(String column) {
        watermark = column;
        return this;
    }

    /** After a difference, waits so long and looks again at the latest versions, to tell late rows from lost ones. */
    public CompareOptions recheckAfter(Duration delay) {
        recheck = delay;
        return this;
    }

    /** Is told of each phase as it starts. */
    public CompareOptions announcingTo(Consumer<Phase> listener) {
        phases = listener;
        return this;
    }

    /** Is told how many rows have been read, now and then, from any thread. */
    public CompareOptions reportingTo(LongConsumer listener) {
        progress = listener;
        return this;
    }
}
