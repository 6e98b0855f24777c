package dev.firth.formats.delta;

import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;

/** Collects the deletion vectors of one commit into a few files in a table's root. For one thread. */
public final class VectorFiles {
    private static final int FORMAT_VERSION = 1;
    private static final int FILE_BYTES = 16 << 20;

    private final Location table;
    private final BiConsumer<Location, byte[]> put;
    private final List<Location> files = new ArrayList<>();
    private final ByteArrayOutputStream open = new ByteArrayOutputStream();
    private String openId = "";

    /** @param put stores a file */
    public VectorFiles(Location table, BiConsumer<Location, byte[]> put) {
        this.table = table;
        this.put = put;
    }

    /** The vector can be read after the next {@link #flush}. */
    public VectorDescriptor add(DeletionVector vector) {
        if (open.size() > FILE_BYTES) {
            flush();
        }
        if (open.size() == 0) {
            UUID id = UUID.randomUUID();
            openId = Base85Codec.encodeUUID(id);
            files.add(table.resolve("deletion_vector_" + id + ".bin"));
            open.write(FORMAT_VERSION);
        }
        byte[] framed = vector.toFramedBytes();
        int offset = open.size();
        open.writeBytes(framed);
        return new VectorDescriptor(
                "u", openId, offset, framed.length - VectorDescriptor.FRAME_BYTES, vector.cardinality());
    }

    /** Whether no vector was ever added. */
    public boolean isEmpty() {
        return files.isEmpty();
    }

    public void flush() {
        if (open.size() > 0) {
            put.accept(files.get(files.size() - 1), open.toByteArray());
            open.reset();
        }
    }

    /** Deletes what was written. Only if it is certain that no commit names it. It never fails. */
    public void abandon(ObjectStore store) {
        try {
            files.forEach(store::delete);
        } catch (FirthException unwanted) {
            // No version lists them, so they go with the table's other orphans.
        }
    }
}
