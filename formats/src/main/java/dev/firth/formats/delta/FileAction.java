package dev.firth.formats.delta;

import org.jspecify.annotations.Nullable;

/** The last action on one logical file, linked to those on the same path with other vectors. Small, as there are many. */
public final class FileAction {
    static final long REMOVED = -1;

    private final long vectorId;
    private final boolean deletesRows;
    private final @Nullable FileAction next;
    private @Nullable VectorDescriptor removedVector;
    private long position;

    private FileAction(long vectorId, boolean deletesRows, long position, @Nullable FileAction next) {
        this.vectorId = vectorId;
        this.deletesRows = deletesRows;
        this.position = position;
        this.next = next;
    }

    /** A removal of which only {@link #deletesId} is known. */
    public static FileAction removal(long deletesId) {
        return new FileAction(deletesId, true, REMOVED, null);
    }

    /** An add, after the given actions on the same path. */
    public static FileAction addition(@Nullable FileAction earlier, AddFile file) {
        return record(earlier, file.vector(), 0);
    }

    /** Returns the head of the list with this action in it. {@code position} counts the adds before it. */
    static FileAction record(@Nullable FileAction first, @Nullable VectorDescriptor vector, long position) {
        long id = VectorDescriptor.id(vector);
        FileAction action = first == null ? null : first.find(id);
        FileAction head = first;
        if (action == null || head == null) {
            action = new FileAction(id, vector != null && vector.cardinality() > 0, position, first);
            head = action;
        }
        action.position = position;
        action.removedVector = position == REMOVED ? vector : null;
        return head;
    }

    /** Turns the adds on a path that came before a position into removals. */
    static void removeAddsBefore(@Nullable FileAction first, long position) {
        for (FileAction action = first; action != null; action = action.next) {
            action.position = action.position < position ? REMOVED : action.position;
        }
    }

    public boolean isAdd() {
        return position != REMOVED;
    }

    /** The ID of the vector, or {@link VectorDescriptor#NONE} if there is none or it is empty. */
    public long deletesId() {
        return deletesRows ? vectorId : VectorDescriptor.NONE;
    }

    /** The vector that a removal names, if known. */
    public @Nullable VectorDescriptor removedVector() {
        return removedVector;
    }

    public @Nullable FileAction next() {
        return next;
    }

    long position() {
        return position;
    }

    @Nullable
    FileAction find(long id) {
        FileAction action = this;
        while (action != null && action.vectorId != id) {
            action = action.next;
        }
        return action;
    }
}
