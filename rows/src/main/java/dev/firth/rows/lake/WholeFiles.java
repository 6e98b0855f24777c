package dev.firth.rows.lake;

import dev.firth.formats.iceberg.IcebergErrors;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.StoreFileIO;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableByteArrayInput;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * Gives Iceberg's library only files that are whole. Avro's reader takes the end of a file that was cut short for the
 * end of its records, which would lose rows, or deletes, without a word.
 */
final class WholeFiles implements FileIO {
    private static final long serialVersionUID = 1L;

    private final transient ObjectStore store;

    WholeFiles(ObjectStore store) {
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

    /** Nothing records the length of a manifest list, but a whole one ends with the marker that ends its header. */
    void requireWholeList(Snapshot snapshot) {
        if (snapshot.manifestListLocation() == null) {
            return;
        }
        Location list = Location.parse(snapshot.manifestListLocation());
        byte[] bytes = store.read(list);
        try (DataFileReader<Object> reader =
                new DataFileReader<>(new SeekableByteArrayInput(bytes), new GenericDatumReader<>())) {
            int header = (int) reader.previousSync();
            int marker = DataFileConstants.SYNC_SIZE;
            Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
            boolean hasFiles = !summary.getOrDefault(SnapshotSummary.TOTAL_DATA_FILES_PROP, "0")
                    .equals("0");
            if (!Arrays.equals(bytes, header - marker, header, bytes, bytes.length - marker, bytes.length)
                    || (header == bytes.length && hasFiles)) {
                throw LakeErrors.contradicts(list, "it is cut short");
            }
        } catch (IOException e) {
            throw IcebergErrors.unreadable(list, e);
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
