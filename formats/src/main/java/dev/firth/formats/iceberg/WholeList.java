package dev.firth.formats.iceberg;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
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

/** Nothing records the length of a manifest list, but a whole one ends with the marker that ends its header. */
public final class WholeList {
    private WholeList() {}

    /** The bytes of a snapshot's manifest list. Refuses one that was cut short. */
    public static byte[] read(ObjectStore store, Snapshot snapshot) {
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
                throw IcebergErrors.cutShort(list);
            }
            return bytes;
        } catch (IOException | RuntimeException e) {
            throw IcebergErrors.unreadable(list, e);
        }
    }
}
