package dev.firth.bridge.reverse;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * A table as a user names it for a sync, which decides whether it gets an Iceberg mirror or a Delta log.
 *
 * @param to the root of either, or null for the default
 */
public record SyncTarget(String table, @Nullable String to) {
    /** A folder that is both is Delta unless it is written with this prefix. */
    private static final String ICEBERG = "iceberg:";

    public Location location() {
        return Location.parse(table.startsWith(ICEBERG) ? table.substring(ICEBERG.length()) : table);
    }

    public Mirror mirror(ObjectStore store) {
        Mirror mirror = Mirror.of(store, Location.parse(table));
        return to == null ? mirror : mirror.to(Location.parse(to));
    }

    /** Null where the table gets an Iceberg mirror, as a tree table does if it is given a format version. */
    public @Nullable ReverseBridge reverse(ObjectStore store, boolean hasFormatVersion) {
        ReverseBridge bridge = table.startsWith(ICEBERG)
                ? ReverseBridge.ofIceberg(store, location())
                : ReverseBridge.find(store, location());
        if (bridge == null || (bridge.isOfTree() && hasFormatVersion)) {
            return null;
        }
        return to == null ? bridge : bridge.to(Location.parse(to));
    }

    /** Once a table has lost its tree, the command that kept its Delta log fresh would put a mirror there instead. */
    public void requireNoLogAtRoot(ObjectStore store) {
        Location root = to == null ? null : Location.parse(to);
        if (root != null && !location().real().isWithin(root.real()) && new DeltaLog(store, root).exists()) {
            throw new FirthException(
                    ErrorCode.INVALID_LOCATION,
                    "The mirror cannot go to " + root + ": it holds a Delta log, whose VACUUM would delete the mirror",
                    "Name another folder with --to. A table that has no tree gets no second log: read the table itself");
        }
    }

    /** Refuses the flags, if there are any, which were given and which only a mirror takes. */
    public static void requireNone(ReverseBridge bridge, Collection<String> mirrorFlags) {
        if (!mirrorFlags.isEmpty()) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "This sync writes a Delta log, and only an Iceberg mirror takes " + String.join(", ", mirrorFlags),
                    bridge.isOfTree() ? "Leave that out, or add --format-version for a mirror" : "Leave that out");
        }
    }

    /** A mirror's options, stopping at a version as a user wrote it, if one was given. */
    public static SyncOptions at(SyncOptions options, @Nullable String version) {
        if (version != null && !version.matches("-?\\d{1,18}")) {
            throw new FirthException(
                    ErrorCode.USAGE, "--at " + version + " is no Delta version", "Give a version's number");
        }
        return version == null ? options : options.at(Long.parseLong(version));
    }
}
