package dev.firth.testkit;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;

/** A binary value that compares by content, unsigned. */
public record Bytes(String hex) implements Comparable<Bytes> {
    public Bytes {
        hex = hex.toLowerCase(Locale.ROOT);
    }

    public static Bytes of(byte[] bytes) {
        return new Bytes(HexFormat.of().formatHex(bytes));
    }

    /** Copies what remains of the buffer, and leaves its position alone. */
    public static Bytes of(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return of(bytes);
    }

    public static Bytes utf8(String text) {
        return of(text.getBytes(StandardCharsets.UTF_8));
    }

    public byte[] toArray() {
        return HexFormat.of().parseHex(hex);
    }

    @Override
    public int compareTo(Bytes other) {
        return hex.compareTo(other.hex);
    }

    @Override
    public String toString() {
        return "0x" + hex;
    }
}
