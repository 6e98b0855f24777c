package dev.firth.links;

import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.StoreFileIO;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * The files of one commit by Iceberg's operations for Glue or Hive. Those always write a new metadata file, and delete
 * it if they lose. Given a file that exists already, this has them point at that one, and touch none.
 */
final class CommitFiles implements FileIO {
    private static final long serialVersionUID = 1L;

    private final transient ObjectStore store;
    private final @Nullable String existing;
    private transient byte @Nullable [] existingContent;
    private @Nullable String written;

    CommitFiles(ObjectStore store, @Nullable String existing) {
        this.store = store;
        this.existing = existing;
    }

    /** The location that the catalog was given. */
    @Nullable
    String written() {
        return written;
    }

    /** When pointing, every file reads as the new one: the old one may be gone, and only its name is compared. */
    @Override
    public InputFile newInputFile(String path) {
        try {
            if (existing == null) {
                return new InMemoryInputFile(path, store.read(Location.parse(path)));
            } else if (existingContent == null) {
                existingContent = store.read(Location.parse(existing));
            }
            return new InMemoryInputFile(path, existingContent);
        } catch (FirthException e) {
            // The store has retried. Iceberg would do so for minutes more, after any exception but this one.
            throw new NotFoundException(e, "%s", e.getMessage());
        }
    }

    @Override
    public OutputFile newOutputFile(String path) {
        if (existing != null) {
            return new InMemoryOutputFile(existing);
        }
        OutputFile file = new StoreFileIO(store).newOutputFile(path);
        written = file.location();
        return file;
    }

    @Override
    public void deleteFile(String path) {
        if (existing == null) {
            store.delete(Location.parse(path));
        }
    }
}
