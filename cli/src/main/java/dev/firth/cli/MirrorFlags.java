package dev.firth.cli;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.reverse.ReverseBridge;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The flags that name a table and its mirror and say how to read it, which sync and inspect share. */
final class MirrorFlags {
    /** A folder that is both is Delta unless it is written with this prefix. */
    private static final String ICEBERG = "iceberg:";

    @Parameters(paramLabel = "TABLE", description = "A path, or an s3://, gs:// or abfss:// location.")
    String table = "";

    @Option(
            names = "--to",
            order = 1,
            paramLabel = "DIR",
            description = "The mirror's root. Default: TABLE/_iceberg, or for a Delta log TABLE/_delta.")
    @Nullable
    String to;

    @Option(
            names = "--at",
            order = 2,
            paramLabel = "VERSION",
            description = "Stop this run at a Delta version, or at an Iceberg snapshot's ID, branch or tag.")
    @Nullable
    String at;

    @Option(
            names = "--column-updates",
            order = 8,
            negatable = true,
            description = "With format version 4, write many new vectors as one narrow file. Experimental.")
    @Nullable
    Boolean columnUpdates;

    @Mixin
    final SettingFlags settings = new SettingFlags();

    Mirror mirror(ObjectStore store, Session session) {
        Mirror mirror = Mirror.of(store, Location.parse(table))
                .reportingTo(files -> session.console().progress(files, "file"));
        return to == null ? mirror : mirror.to(Location.parse(to));
    }

    /** Once a table has lost its tree, the command that kept its Delta log fresh would put a mirror there instead. */
    void requireNoLogAtRoot(ObjectStore store) {
        Location root = to == null ? null : Location.parse(to);
        if (root != null && !location().real().isWithin(root.real()) && new DeltaLog(store, root).exists()) {
            throw new FirthException(
                    ErrorCode.INVALID_LOCATION,
                    "The mirror cannot go to " + root + ": it holds a Delta log, whose VACUUM would delete the mirror",
                    "Name another folder with --to. A table that has no tree gets no second log: read the table itself");
        }
    }

    /** Null where the table gets an Iceberg mirror, and no Delta log. */
    @Nullable
    ReverseBridge reverse(ObjectStore store, Session session) {
        ReverseBridge bridge = table.startsWith(ICEBERG)
                ? ReverseBridge.ofIceberg(store, location())
                : ReverseBridge.find(store, location());
        if (bridge == null || (bridge.isOfTree() && settings.formatVersion != null)) {
            return null;
        }
        bridge = bridge.reportingTo(files -> session.console().progress(files, "file"));
        return to == null ? bridge : bridge.to(Location.parse(to));
    }

    Location location() {
        return Location.parse(table.startsWith(ICEBERG) ? table.substring(ICEBERG.length()) : table);
    }

    SyncOptions options() {
        if (at != null && !at.matches("-?\\d{1,18}")) {
            throw new FirthException(ErrorCode.USAGE, "--at " + at + " is no Delta version", "Give a version's number");
        }
        SyncOptions options =
                at == null ? settings.options() : settings.options().at(Long.parseLong(at));
        return columnUpdates == null ? options : options.columnUpdates(columnUpdates);
    }
}
