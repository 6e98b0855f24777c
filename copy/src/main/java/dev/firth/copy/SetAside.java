package dev.firth.copy;

import dev.firth.rows.BadRow;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bad rows that one task meets, on its own thread, for the driver's {@link Rejects}. */
final class SetAside implements Shaper.Faults, AutoCloseable {
    /** An executor's tasks share one source, which has one taker of the rows that it cannot read. */
    private static final ThreadLocal<SetAside> CURRENT = new ThreadLocal<>();

    /** What a bad row costs beyond its text. */
    private static final int OVERHEAD = 256;

    private final boolean tolerant;
    private final List<BadRow> unread = new ArrayList<>();
    private final List<BadRow> unfit = new ArrayList<>();
    private long room;
    private long count;

    /** Those that never got into a batch, and those that the sink cannot hold. */
    record Rows(List<BadRow> unread, List<BadRow> unfit) {}

    /** @param room about how many bytes of them may go to the driver */
    SetAside(boolean tolerant, long room) {
        this.tolerant = tolerant;
        this.room = room;
        CURRENT.set(this);
    }

    /** Where no task takes it, the row is read once more and is already known. */
    static void addUnread(BadRow bad) {
        SetAside current = CURRENT.get();
        if (current != null) {
            current.keep(bad, current.unread);
        }
    }

    @Override
    public void add(Rejects.Fault fault, List<Column> columns, Batch batch, int row) {
        keep(Rejects.tolerated(tolerant, fault, columns, batch, row), unfit);
    }

    long count() {
        return count;
    }

    /** Null if they were too many to keep. */
    @Nullable
    Rows rows() {
        return room < 0 ? null : new Rows(unread, unfit);
    }

    @Override
    public void close() {
        CURRENT.remove();
    }

    private void keep(BadRow bad, List<BadRow> rows) {
        count++;
        room -= OVERHEAD + 2L * bad.row().length();
        if (room >= 0) {
            rows.add(bad);
        }
    }
}
