package dev.firth.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/**
 * The absolute name of an object or folder, in the one spelling that Iceberg metadata uses: {@code file://},
 * {@code s3://}, {@code gs://} or {@code abfss://}, then literal text that is never percent-encoded.
 *
 * @param authority the bucket, or {@code container@account.dfs.core.windows.net}; empty for local files
 * @param key the path without a leading or trailing slash, and without empty, {@code .} or {@code ..} segments
 */
public record Location(Scheme scheme, String authority, String key) {
    private static final List<String> ADDRESS_PREFIXES =
            List.of("conn:", "delta:", "iceberg:", "parquet:", "csv:", "json:");

    /** The kinds of store. */
    public enum Scheme {
        FILE("file://"),
        S3("s3://"),
        GCS("gs://"),
        AZURE("abfss://");

        private final String prefix;

        Scheme(String prefix) {
            this.prefix = prefix;
        }
    }

    public Location {
        key = normalize(key);
    }

    /** Parses a URI, taken literally, or a local path, taken from the working directory. */
    public static Location parse(String text) {
        if (text.isEmpty()) {
            throw invalid("The location is empty");
        }
        requireNoPrefix(text);
        int colon = schemeLength(text);
        if (colon < 0) {
            return local(text);
        }
        String name = text.substring(0, colon).toLowerCase(Locale.ROOT);
        String rest = text.substring(colon + 1);
        String authority = "";
        if (rest.startsWith("//")) {
            int slash = rest.indexOf('/', 2);
            authority = rest.substring(2, slash < 0 ? rest.length() : slash);
            rest = slash < 0 ? "" : rest.substring(slash);
        }
        return switch (name) {
            case "file" -> {
                if (!authority.isEmpty() && !authority.equals("localhost")) {
                    throw invalid("A file: location cannot name a host");
                }
                yield local(rest.isEmpty() ? "/" : rest);
            }
            case "s3", "s3a", "s3n" -> bucket(Scheme.S3, authority, rest);
            case "gs" -> bucket(Scheme.GCS, authority, rest);
            case "abfs", "abfss", "wasb", "wasbs" -> container(authority, rest);
            default -> throw invalid("Firth cannot reach " + name + ": locations");
        };
    }

    public static Location of(Path path) {
        return new Location(Scheme.FILE, "", path.toAbsolutePath().toString());
    }

    /** Whether the text starts with a scheme and so does not depend on a base. */
    public static boolean hasScheme(String text) {
        return schemeLength(text) > 0;
    }

    /** Appends literal path segments. {@code ..} is applied, so check {@link #isWithin} where they are input. */
    public Location resolve(String relative) {
        return new Location(scheme, authority, key.isEmpty() ? relative : key + '/' + relative);
    }

    /**
     * Whether a relative path stays below this folder, by name. Above the top of a bucket {@code ..} has no effect, so
     * {@link #isWithin} alone would take a way out for another place inside.
     */
    public boolean contains(String relative) {
        Location below = resolve("below");
        return below.resolve(relative).isWithin(below);
    }

    /** The enclosing folder, or this location if it is a root. */
    public Location parent() {
        return new Location(scheme, authority, key.substring(0, Math.max(0, key.lastIndexOf('/'))));
    }

    /** The last segment. */
    public String name() {
        return key.substring(key.lastIndexOf('/') + 1);
    }

    /** Whether this is the given folder or lies below it, by name. */
    public boolean isWithin(Location folder) {
        return scheme == folder.scheme
                && authority.equals(folder.authority)
                && key.startsWith(folder.key)
                && (folder.key.isEmpty()
                        || key.length() == folder.key.length()
                        || key.charAt(folder.key.length()) == '/');
    }

    /** The path from a folder that this location {@link #isWithin}, with no leading slash. Empty for the folder itself. */
    public String below(Location folder) {
        return key.substring(Math.min(key.length(), folder.key.isEmpty() ? 0 : folder.key.length() + 1));
    }

    /** With symbolic links resolved, as far as the path exists, to tell whether two spellings name one place. */
    public Location real() {
        if (!isLocal()) {
            return this;
        }
        Path path = toPath();
        Path existing = path;
        while (existing.getParent() != null && !Files.exists(existing)) {
            existing = existing.getParent();
        }
        try {
            return of(existing.toRealPath().resolve(existing.relativize(path)));
        } catch (IOException e) {
            return this;
        }
    }

    public boolean isLocal() {
        return scheme == Scheme.FILE;
    }

    /** The path of a local location. */
    public Path toPath() {
        if (!isLocal()) {
            throw new IllegalStateException(this + " is not local");
        }
        return path('/' + key);
    }

    // Written out, because a record's own methods spin classes when first called, which a short run would feel.
    @Override
    public boolean equals(Object other) {
        return other instanceof Location that
                && scheme == that.scheme
                && authority.equals(that.authority)
                && key.equals(that.key);
    }

    @Override
    public int hashCode() {
        return 31 * authority.hashCode() + key.hashCode();
    }

    @Override
    public String toString() {
        return scheme.prefix + authority + '/' + key;
    }

    /** Where only a location will do, the address of a table would else name a local folder such as {@code conn:lake}. */
    private static void requireNoPrefix(String text) {
        for (String prefix : ADDRESS_PREFIXES) {
            if (text.startsWith(prefix)) {
                throw new FirthException(
                        ErrorCode.INVALID_LOCATION,
                        "A plain location belongs here, with no " + prefix + " before it",
                        "Give the path or the URI itself. For a local name that starts so, put ./ before it");
            }
        }
    }

    private static Location local(String text) {
        return of(path(text));
    }

    private static Path path(String text) {
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw new FirthException(
                    ErrorCode.INVALID_LOCATION,
                    "This JVM cannot open the path " + text + ": " + e.getReason(),
                    "For names that are not ASCII, run in a UTF-8 locale such as LC_ALL=C.UTF-8",
                    e);
        }
    }

    // An authority is never echoed, because people put keys there.
    private static Location bucket(Scheme scheme, String bucket, String key) {
        if (bucket.isEmpty() || hasAny(bucket, "@:?#")) {
            throw invalid("A " + scheme.prefix + " location needs a plain bucket name, with no credentials or port");
        }
        return new Location(scheme, bucket, key);
    }

    private static Location container(String authority, String key) {
        int at = authority.indexOf('@');
        if (at <= 0 || at == authority.length() - 1 || hasAny(authority, ":?#") || hasSignature(key)) {
            throw invalid("An Azure location has the form abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH,"
                    + " with no credentials in it");
        }
        return new Location(Scheme.AZURE, authority.replace(".blob.", ".dfs."), key);
    }

    private static boolean hasSignature(String key) {
        return key.contains("?sig=") || (key.contains("?") && key.contains("&sig="));
    }

    private static boolean hasAny(String text, String characters) {
        for (int i = 0; i < characters.length(); i++) {
            if (text.indexOf(characters.charAt(i)) >= 0) {
                return true;
            }
        }
        return false;
    }

    /** A scheme is two or more scheme characters before {@code :/}, or else {@code file:}. */
    private static int schemeLength(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == ':') {
                return (i > 1 && text.startsWith("/", i + 1)) || text.startsWith("file:") ? i : -1;
            }
            boolean letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
            if (!letter && (i == 0 || !((c >= '0' && c <= '9') || c == '+' || c == '-' || c == '.'))) {
                return -1;
            }
        }
        return -1;
    }

    private static String normalize(String key) {
        if (!key.startsWith("/")
                && !key.startsWith(".")
                && !key.endsWith("/")
                && !key.contains("//")
                && !key.contains("/.")) {
            return key;
        }
        Deque<String> segments = new ArrayDeque<>();
        for (String segment : key.split("/", -1)) {
            if (segment.equals("..")) {
                segments.pollLast();
            } else if (!segment.isEmpty() && !segment.equals(".")) {
                segments.addLast(segment);
            }
        }
        return String.join("/", segments);
    }

    private static FirthException invalid(String message) {
        return new FirthException(
                ErrorCode.INVALID_LOCATION, message, "Give a local path, or an s3://, gs:// or abfss:// location");
    }
}
