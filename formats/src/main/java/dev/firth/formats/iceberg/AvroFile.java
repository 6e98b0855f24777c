package dev.firth.formats.iceberg;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** An Avro container built in memory. It uses deflate, the one codec that every reader has, at its fastest level. */
final class AvroFile {
    private static final byte[] MAGIC = {'O', 'b', 'j', 1};
    private static final int SYNC_LENGTH = 16;
    private static final int BLOCK_BYTES = 256 << 10;

    /** Where the caller encodes each record. */
    final AvroBuffer records = new AvroBuffer(8 << 10);

    private final AvroBuffer file = new AvroBuffer(16 << 10);
    private final AvroBuffer packed = new AvroBuffer(4 << 10);
    private final byte[] sync = new byte[SYNC_LENGTH];
    private int count;

    AvroFile(String schema, Map<String, String> properties) {
        ThreadLocalRandom.current().nextBytes(sync);
        file.writeRaw(MAGIC);
        file.writeLong(properties.size() + 2L);
        file.writeString("avro.schema");
        file.writeString(schema);
        file.writeString("avro.codec");
        file.writeString("deflate");
        for (Map.Entry<String, String> property : properties.entrySet()) {
            file.writeString(property.getKey());
            file.writeString(property.getValue());
        }
        file.writeLong(0);
        file.writeRaw(sync);
    }

    /** Returns a cursor for each block of records. Damage throws {@link IllegalArgumentException} or a bounds error. */
    static List<AvroCursor> read(byte[] content) {
        AvroCursor file = new AvroCursor(content);
        if (!Arrays.equals(file.readFixed(MAGIC.length), MAGIC)) {
            throw new IllegalArgumentException("Not an Avro file");
        }
        for (long strings = 2 * file.readLong(); strings > 0; strings--) {
            file.skip(file.readInt());
        }
        file.readLong();
        byte[] sync = file.readFixed(SYNC_LENGTH);
        List<AvroCursor> blocks = new ArrayList<>();
        while (file.hasMore()) {
            file.readLong();
            int length = file.readInt();
            blocks.add(new AvroCursor(inflate(content, file.skip(length), length)));
            if (!Arrays.equals(file.readFixed(SYNC_LENGTH), sync)) {
                throw new IllegalArgumentException("A block has the wrong marker");
            }
        }
        return blocks;
    }

    void endRecord() {
        count++;
        if (records.length >= BLOCK_BYTES) {
            endBlock();
        }
    }

    byte[] finish() {
        endBlock();
        return file.toArray();
    }

    private void endBlock() {
        if (count == 0) {
            return;
        }
        Deflater deflater = new Deflater(Deflater.BEST_SPEED, true);
        try {
            deflater.setInput(records.bytes, 0, records.length);
            deflater.finish();
            packed.length = 0;
            while (!deflater.finished()) {
                packed.reserve(records.length / 2 + 64);
                packed.length += deflater.deflate(packed.bytes, packed.length, packed.bytes.length - packed.length);
            }
        } finally {
            deflater.end();
        }
        file.writeLong(count);
        file.writeLong(packed.length);
        file.writeRaw(packed.bytes, 0, packed.length);
        file.writeRaw(sync);
        records.length = 0;
        count = 0;
    }

    private static byte[] inflate(byte[] content, int offset, int length) {
        Inflater inflater = new Inflater(true);
        try {
            inflater.setInput(content, offset, length);
            AvroBuffer plain = new AvroBuffer(4 * length);
            while (!inflater.finished()) {
                plain.reserve(1 << 10);
                int count = inflater.inflate(plain.bytes, plain.length, plain.bytes.length - plain.length);
                if (count == 0 && !inflater.finished()) {
                    throw new IllegalArgumentException("A block is cut short");
                }
                plain.length += count;
            }
            return plain.toArray();
        } catch (DataFormatException e) {
            throw new IllegalArgumentException(e);
        } finally {
            inflater.end();
        }
    }
}
