package dev.firth.formats.delta;

import dev.firth.formats.UriPaths;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.Objects;

/** Resolves the paths that a log holds. They are URIs, relative or absolute, and are decoded exactly once. */
final class LogPaths {
    private LogPaths() {}

    static Location resolve(Location base, String path) {
        if (path.isEmpty()) {
            throw new MalformedAction("an action has an empty path");
        }
        String decoded = UriPaths.decode(path);
        if (decoded == null) {
            throw new MalformedAction("the path " + path + " is not a valid URI");
        } else if (path.charAt(0) == '/') {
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
        return file.isWithin(base) ? UriPaths.encode(file.below(base), "/=") : spellAbsolute(file);
    }

    static String spellAbsolute(Location file) {
        return UriPaths.encode(file.toString(), "/=:@");
    }

    /** For the paths that are not encoded: those of manifests, and of vectors of the type {@code r}. */
    static Location resolveLiteral(Location base, String path) {
        return resolve(base, UriPaths.encode(path, "/=:@"));
    }

    /** What {@link #resolveLiteral} reads back as the same file. */
    static String spellLiteral(Location base, Location file) {
        String path = Objects.requireNonNull(UriPaths.decode(spell(base, file)));
        return Location.hasScheme(path) ? file.toString() : path;
    }
}
