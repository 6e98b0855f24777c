package dev.firth.catalog;

import dev.firth.storage.Lease;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How a table's files are reached.
 *
 * @param lent where {@code files} rests on credentials that another catalog vended, those that can be passed on
 */
public record Reach(ObjectStore files, @Nullable List<Lease> lent) {
    /** Another catalog's credentials cannot be narrowed and may allow writes, so only a writer gets them. */
    List<Lease> lease(Supplier<List<Location>> folders, boolean write) {
        if (lent == null) {
            return files.lease(folders.get(), write);
        }
        return write ? lent : List.of();
    }
}
