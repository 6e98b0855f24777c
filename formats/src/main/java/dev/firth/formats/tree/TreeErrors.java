package dev.firth.formats.tree;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;

/** The refusals of the tree. */
final class TreeErrors {
    private TreeErrors() {}

    static FirthException corrupt(Location manifest, String problem) {
        return new FirthException(
                ErrorCode.CORRUPT_LOG,
                "The manifest " + manifest + " " + problem,
                "Restore it, or read an earlier version");
    }

    static FirthException badBitmap(String problem) {
        return new FirthException(
                ErrorCode.CORRUPT_LOG,
                "A leaf's bitmap in the root manifest " + problem,
                "Restore the root, or read an earlier version");
    }

    static FirthException missing(Location manifest) {
        return new FirthException(
                ErrorCode.MISSING_FILE,
                "The manifest " + manifest + " does not exist",
                "Its tree may have expired. Read a newer version");
    }

    static FirthException unsupported(Location manifest, String what) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                "The manifest " + manifest + " has " + what,
                "The metadata tree is a draft, and this Firth does not read that. Use the writer's own engine, or a newer Firth");
    }

    static FirthException localFile(Location table, Location file) {
        return new FirthException(
                ErrorCode.INVALID_LOCATION,
                "The tree of " + table + " names the local file " + file,
                "A table in a bucket may not read this machine's disk. Move the file into the bucket");
    }
}
