package dev.firth.formats.delta;

import dev.firth.storage.Location;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a transaction does to a table's files. */
final class Changes {
    final List<FileEntry> added = new ArrayList<>();
    final List<FileEntry> removed = new ArrayList<>();
    /** Where files were when they were read, which saves searching the leaves for them. */
    final Map<Location, BackReference> seen = new HashMap<>();

    /** Whether every earlier file goes. Only on a tree table; elsewhere each is among the removed. */
    boolean clears;

    boolean dataChange = true;
    Transaction.@Nullable Upkeep upkeep;

    @Nullable
    Long snapshotId;

    @Nullable
    ZoneId zone;

    boolean isEmpty() {
        return added.isEmpty() && removed.isEmpty() && !clears && upkeep == null;
    }
}
