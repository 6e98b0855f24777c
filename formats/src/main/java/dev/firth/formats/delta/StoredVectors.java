package dev.firth.formats.delta;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import org.jspecify.annotations.Nullable;

/** Gives vectors the form in which a tree has them: in a file, and spelled in one way. For one attempt to commit. */
final class StoredVectors {

    private final ObjectStore store;
    private final Location table;
    private final VectorFiles files;

    StoredVectors(ObjectStore store, Location table) {
        this.store = store;
        this.table = table;
        this.files = new VectorFiles(table, store::put);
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
        }
        return files.add(DeletionVector.load(store, table, vector, file.location(), file.version()));
    }

    void flush() {
        files.flush();
    }

    void abandon() {
        files.abandon(store);
    }
}
