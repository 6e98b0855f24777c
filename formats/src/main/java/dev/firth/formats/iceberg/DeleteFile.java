package dev.firth.formats.iceberg;

import dev.firth.formats.delta.DeletionVector;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.BlobMetadata;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinWriter;
import org.apache.iceberg.puffin.StandardBlobTypes;

/**
 * The deleted rows of one data file: a position delete file in format version 2, a Puffin vector in version 3. No file
 * is shared between data files, because PyIceberg applies every vector in a file that it opens, live or not.
 *
 * @param blobOffset where the vector starts in a Puffin file, or -1
 */
public record DeleteFile(Location location, String dataFile, long rows, long size, long blobOffset, long blobLength) {
    public static String extension(int formatVersion) {
        return formatVersion >= 3 ? ".puffin" : ".parquet";
    }

    public static DeleteFile write(
            ObjectStore store, Location location, int formatVersion, String dataFile, DeletionVector vector) {
        try {
            if (formatVersion >= 3) {
                return writeVector(store, location, dataFile, vector);
            }
            byte[] content = PositionDeletes.encode(dataFile, vector);
            store.put(location, content);
            return new DeleteFile(location, dataFile, vector.cardinality(), content.length, -1, -1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static DeleteFile writeVector(ObjectStore store, Location location, String dataFile, DeletionVector vector)
            throws IOException {
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put("referenced-data-file", dataFile);
        properties.put("cardinality", Long.toString(vector.cardinality()));
        InMemoryOutputFile file = new InMemoryOutputFile(location.toString());
        BlobMetadata blob;
        try (PuffinWriter writer = Puffin.write(file).createdBy("Firth").build()) {
            // The specification wants -1 for a vector's snapshot and sequence number.
            blob = writer.write(new Blob(
                    StandardBlobTypes.DV_V1,
                    List.of(MetadataColumns.ROW_POSITION.fieldId()),
                    -1,
                    -1,
                    ByteBuffer.wrap(vector.toFramedBytes()),
                    null,
                    properties));
        }
        byte[] content = file.toByteArray();
        store.put(location, content);
        return new DeleteFile(location, dataFile, vector.cardinality(), content.length, blob.offset(), blob.length());
    }
}
