package dev.firth.formats.delta;

import dev.firth.storage.Location;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.ByteArrayOutputStream;
import java.util.UUID;

/** Collects deletion vectors into one file in a table's root. For one thread. */
public final class VectorFile {
    private static final int FORMAT_VERSION = 1;

    private final UUID id = UUID.randomUUID();
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    public VectorFile() {
        bytes.write(FORMAT_VERSION);
    }

    /** Adds a vector as {@link DeletionVector#toFramedBytes} gives it, which is also Iceberg's blob */
    public VectorDescriptor add(byte[] framed, long cardinality) {
        int offset = bytes.size();
        bytes.writeBytes(framed);
        return new VectorDescriptor(
                "u", Base85Codec.encodeUUID(id), offset, framed.length - VectorDescriptor.FRAME_BYTES, cardinality);
    }

    public boolean isEmpty() {
        return bytes.size() == 1;
    }

    public int size() {
        return bytes.size();
    }

    /** Where the descriptors say that the file is. */
    public Location location(Location table) {
        return table.resolve("deletion_vector_" + id + ".bin");
    }

    public byte[] toBytes() {
        return bytes.toByteArray();
    }
}
