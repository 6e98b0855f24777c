package dev.firth.parity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The digests that every JVM has. */
final class Digests {
    private Digests() {}

    static MessageDigest md5() {
        return named("MD5");
    }

    static MessageDigest sha256() {
        return named("SHA-256");
    }

    /** What a row adds to the MD5 proof: the first eight bytes of its digest, most significant first. */
    static long hash(byte[] digest) {
        return ByteBuffer.wrap(digest).getLong();
    }

    /** The last two bytes of the MD5 digest of a key, or of the row where there is no key. */
    static int bucket(byte[] digest) {
        return (digest[14] & 0xFF) << 8 | (digest[15] & 0xFF);
    }

    /** A short name for a long text. */
    static String name(String text) {
        return HexFormat.of().formatHex(md5().digest(text.getBytes(UTF_8)));
    }

    private static MessageDigest named(String name) {
        try {
            return MessageDigest.getInstance(name);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
