package dev.firth.formats.tree;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/** Writes Iceberg's bitmap format, which its library only reads. */
final class Mumbling {
    static final int VERSION = 1;
    static final int CONTAINER = 256;
    static final int MOST_POSITIONS = 8192 * CONTAINER;

    private static final int DENSE = 32;

    private Mumbling() {}

    static byte[] encode(RoaringBitmap positions) {
        int containers = positions.isEmpty() ? 0 : positions.last() / CONTAINER + 1;
        if (containers > MOST_POSITIONS / CONTAINER) {
            throw TreeErrors.badBitmap("would pass Mumbling's " + MOST_POSITIONS + " positions");
        }
        int[] all = positions.toArray();
        int[] descriptors = new int[containers];
        for (int position : all) {
            descriptors[position / CONTAINER]++;
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (int container = 0, at = 0; container < containers; container++) {
            int count = descriptors[container];
            byte[] bytes = new byte[Math.min(count, DENSE)];
            for (int i = 0; i < count; i++) {
                int low = all[at++] % CONTAINER;
                if (count < DENSE) {
                    bytes[i] = (byte) low;
                } else {
                    bytes[low / 8] |= (byte) (0x80 >> (low % 8));
                }
            }
            descriptors[container] = bytes.length;
            body.writeBytes(bytes);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (int value :
                new int[] {VERSION, all.length, all.length >> 8, all.length >> 16, containers, containers >> 8}) {
            out.write(value);
        }
        for (int from = 0; from < containers; from += CONTAINER) {
            writeChunk(Arrays.copyOfRange(descriptors, from, Math.min(containers, from + CONTAINER)), out);
        }
        out.writeBytes(body.toByteArray());
        return out.toByteArray();
    }

    /** Patched frame of reference: the low bits of every value, and then the high bits of the few that have any. */
    private static void writeChunk(int[] chunk, ByteArrayOutputStream out) {
        int least = Arrays.stream(chunk).min().orElse(0);
        int[] values = Arrays.stream(chunk).map(value -> value - least).toArray();
        int widest = Integer.SIZE
                - Integer.numberOfLeadingZeros(Arrays.stream(values).max().orElse(0));
        int best = widest;
        for (int width = widest - 1; width >= 0; width--) {
            best = size(values, width, widest) < size(values, best, widest) ? width : best;
        }
        int width = best;
        int[] exceptions = IntStream.range(0, values.length)
                .filter(i -> values[i] >> width != 0)
                .toArray();
        out.write(width | (widest - width) << 4);
        out.write(exceptions.length);
        out.write(least);
        pack(values, width, out);
        Arrays.stream(exceptions).forEach(out::write);
        pack(Arrays.stream(exceptions).map(i -> values[i] >> width).toArray(), widest - width, out);
    }

    private static long size(int[] values, int width, int widest) {
        long exceptions =
                Arrays.stream(values).filter(value -> value >> width != 0).count();
        return (values.length * width + 7) / 8 + exceptions + (exceptions * (widest - width) + 7) / 8;
    }

    private static void pack(int[] values, int width, ByteArrayOutputStream out) {
        int pending = 0;
        int bits = 0;
        for (int value : values) {
            pending = pending << width | (value & ((1 << width) - 1));
            bits += width;
            if (bits >= 8) {
                bits -= 8;
                out.write(pending >> bits);
            }
        }
        if (bits > 0) {
            out.write(pending << (8 - bits));
        }
    }
}
