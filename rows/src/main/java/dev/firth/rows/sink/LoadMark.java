package dev.firth.rows.sink;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.Set;
import java.util.UUID;

/** What the names of all files of one shared load have in common, so that those of a lost share can be found. */
public record LoadMark(long bits) {
    /** How many characters of a UUID spell its high bits. */
    private static final int SPELLED = 18;

    public static LoadMark fresh() {
        return new LoadMark(UUID.randomUUID().getMostSignificantBits());
    }

    /** For the name of a file. */
    public UUID next() {
        return new UUID(bits, UUID.randomUUID().getLeastSignificantBits());
    }

    /** Deletes the marked files below a folder whose names are not among the kept ones. It never fails. */
    public void sweep(ObjectStore store, Location folder, Set<String> kept) {
        String mark = next().toString().substring(0, SPELLED);
        boolean interrupted = Thread.interrupted();
        try {
            for (ObjectInfo file : store.listTree(folder)) {
                String name = file.location().name();
                if (name.contains(mark) && !kept.contains(name)) {
                    store.delete(file.location());
                }
            }
        } catch (RuntimeException e) {
            // No commit names them, so the table's own maintenance removes them.
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
