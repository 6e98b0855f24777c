package dev.firth.formats.delta;

import dev.firth.storage.Location;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.apache.commons.codec.digest.MurmurHash3;

/** Stands for a file's absolute location in sets that must stay small. Stored, so the hash must never change. */
public record FileKey(long high, long low) {
    /** The length of {@link #toString}. */
    private static final int TEXT_LENGTH = 32;

    public static FileKey of(Location file) {
        return of(file.toString());
    }

    public static FileKey of(String location) {
        return of(location.getBytes(StandardCharsets.UTF_8));
    }

    public static FileKey of(byte[] location) {
        long[] hash = MurmurHash3.hash128x64(location);
        return new FileKey(hash[0], hash[1]);
    }

    /** Reads what {@link #toString} wrote, from the given index of a longer text. */
    public static FileKey parse(String text, int start) {
        return new FileKey(
                HexFormat.fromHexDigitsToLong(text, start, start + 16),
                HexFormat.fromHexDigitsToLong(text, start + 16, start + TEXT_LENGTH));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof FileKey key && high == key.high && low == key.low;
    }

    @Override
    public int hashCode() {
        return (int) low;
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
    }
}
