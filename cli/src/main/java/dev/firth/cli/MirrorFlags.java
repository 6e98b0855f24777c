package dev.firth.cli;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.reverse.ReverseBridge;
import dev.firth.bridge.reverse.SyncTarget;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The flags that name a table and its mirror and say how to read it, which sync and inspect share. */
final class MirrorFlags {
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

    SyncTarget target() {
        return new SyncTarget(table, to);
    }

    Mirror mirror(ObjectStore store, Session session) {
        return target().mirror(store).reportingTo(files -> session.console().progress(files, "file"));
    }

    /** Null where the table gets an Iceberg mirror, and no Delta log. */
    @Nullable
    ReverseBridge reverse(ObjectStore store, Session session) {
        ReverseBridge bridge = target().reverse(store, settings.formatVersion != null);
        return bridge == null
                ? null
                : bridge.reportingTo(files -> session.console().progress(files, "file"));
    }

    Location location() {
        return target().location();
    }

    /** The failure, with the likely mistake if it says that there is no Delta table. */
    FirthException explain(FirthException failure) {
        if (failure.code() != ErrorCode.NOT_A_DELTA_TABLE) {
            return failure;
        }
        Location place = location();
        return place.isLocal() && Files.notExists(place.toPath())
                ? new FirthException(
                        failure.code(), place + " does not exist", "Check the path of the table's folder", failure)
                : new FirthException(
                        failure.code(),
                        String.valueOf(failure.getMessage()),
                        "Give the folder that holds _delta_log, or an Iceberg table's. For all the Delta tables"
                                + " under a folder, use firth sync --lake. To make a table of files, use firth copy",
                        failure);
    }

    SyncOptions options() {
        SyncOptions options = SyncTarget.at(settings.options(), at);
        return columnUpdates == null ? options : options.columnUpdates(columnUpdates);
    }
}
