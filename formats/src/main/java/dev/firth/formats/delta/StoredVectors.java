package dev.firth.formats.delta;

import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives vectors the form in which a tree has them: in a file, and spelled in one way. For one attempt to commit. */
final class StoredVectors {
    private static final int FILE_BYTES = 16 << 20;

    private final ObjectStore store;
    private final Location table;
    private final List<Location> written = new ArrayList<>();
    private VectorFile open = new VectorFile();

    StoredVectors(ObjectStore store, Location table) {
        this.store = store;
        this.table = table;
    }

    /** An inline vector is moved to a file, which exists after {@link #flush}. */
    @Nullable
    VectorDescriptor of(AddFile file) {
        VectorDescriptor vector = file.vector();
        if (vector == null) {
            return null;
        } else if (!vector.isInline()) {
            try {
                return VectorDescriptor.of(table, vector.toTree(table));
            } catch (MalformedAction e) {
                throw DeltaErrors.vectorCorrupt("in the log", file.location(), file.version(), e.problem());
            }
        } else if (open.size() > FILE_BYTES) {
            flush();
        }
        return open.add(
                DeletionVector.load(store, table, vector, file.location(), file.version())
                        .toFramedBytes(),
                vector.cardinality());
    }

    void flush() {
        if (!open.isEmpty()) {
            written.add(open.location(table));
            store.put(open.location(table), open.toBytes());
            open = new VectorFile();
        }
    }

    /** Deletes what was written, as far as it can. */
    void abandon() {
        try {
            written.forEach(store::delete);
        } catch (FirthException unwanted) {
            // No commit names these files, so they are only litter.
        }
    }
}
