package dev.firth.formats.delta;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Resolves the paths that a log holds. They are URIs, relative or absolute, and are decoded exactly once. */
final class LogPaths {
    private LogPaths() {}

    static Location resolve(Location base, String path) {
        if (path.isEmpty()) {
            throw new MalformedAction("an action has an empty path");
        }
        String decoded = decode(path);
        if (path.charAt(0) == '/') {
            return new Location(base.scheme(), base.authority(), decoded);
        } else if (!Location.hasScheme(path)) {
            return base.resolve(decoded);
        }
        Location absolute;
        try {
            absolute = Location.parse(decoded);
        } catch (FirthException e) {
            throw new FirthException(
                    ErrorCode.UNSUPPORTED_FEATURE,
                    "The log of " + base + " names a file by an absolute path that is out of reach. " + e.getMessage(),
                    "Rewrite the table, for example with a deep clone, so that it holds its own files",
                    e);
        }
        if (absolute.isLocal() && !base.isLocal()) {
            throw new FirthException(
                    ErrorCode.INVALID_LOCATION,
                    "The log of " + base + " names the local file " + absolute,
                    "A table in a bucket may not read this machine's disk. Move the file into the bucket");
        }
        return absolute;
    }

    /** What {@link #resolve} reads back as the same file. */
    static String spell(Location base, Location file) {
        return file.isWithin(base)
                ? encode(file.key().substring(base.key().length()).replaceFirst("^/", ""), "/=")
                : encode(file.toString(), "/=:@");
    }

    /** Escapes every byte but ASCII letters, digits, {@code -._} and the given signs. */
    static String encode(String text, String kept) {
        StringBuilder encoded = new StringBuilder();
        for (byte unit : text.getBytes(StandardCharsets.UTF_8)) {
            if (unit > 0 && (Character.isLetterOrDigit(unit) || "-._".indexOf(unit) >= 0 || kept.indexOf(unit) >= 0)) {
                encoded.append((char) unit);
            } else {
                encoded.append('%').append(HexFormat.of().withUpperCase().toHexDigits(unit));
            }
        }
        return encoded.toString();
    }

    /** A plus stays a plus, unlike in a form. */
    private static String decode(String path) {
        if (path.indexOf('%') < 0) {
            return path;
        }
        byte[] bytes = path.getBytes(StandardCharsets.UTF_8);
        int length = 0;
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] != '%') {
                bytes[length++] = bytes[i];
                continue;
            }
            int high = i + 2 < bytes.length ? Character.digit(bytes[i + 1], 16) : -1;
            int low = high < 0 ? -1 : Character.digit(bytes[i + 2], 16);
            if (low < 0) {
                throw new MalformedAction("the path " + path + " is not a valid URI");
            }
            bytes[length++] = (byte) (high << 4 | low);
            i += 2;
        }
        return new String(bytes, 0, length, StandardCharsets.UTF_8);
    }
}
