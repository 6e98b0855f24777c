package dev.firth.rows.lake;

import dev.firth.formats.iceberg.WholeList;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.StoreFileIO;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * Gives Iceberg's library only files that are whole. Avro's reader takes the end of a file that was cut short for the
 * end of its records, which would lose rows, or deletes, without a word.
 */
public final class WholeFiles implements FileIO {
    private static final long serialVersionUID = 1L;

    private final transient ObjectStore store;

    public WholeFiles(ObjectStore store) {
        this.store = store;
    }

    @Override
    public InputFile newInputFile(String path) {
        return new StoreFileIO(store).newInputFile(path);
    }

    @Override
    public InputFile newInputFile(String path, long recordedLength) {
        InputFile file = newInputFile(path);
        long length = file.getLength();
        if (length < recordedLength) {
            throw LakeErrors.contradicts(
                    Location.parse(path), "it has " + length + " bytes, and should have " + recordedLength);
        }
        return file;
    }

    public void requireWholeList(Snapshot snapshot) {
        if (snapshot.manifestListLocation() != null) {
            WholeList.read(store, snapshot);
        }
    }

    @Override
    public OutputFile newOutputFile(String path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void deleteFile(String path) {
        throw new UnsupportedOperationException();
    }
}
