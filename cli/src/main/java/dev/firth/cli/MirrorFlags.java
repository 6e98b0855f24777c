package dev.firth.cli;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The flags that name a table and its mirror and say how to read it, which sync and inspect share. */
final class MirrorFlags {
    @Parameters(paramLabel = "TABLE", description = "A path, or an s3://, gs:// or abfss:// location.")
    String table = "";

    @Option(names = "--to", order = 1, paramLabel = "DIR", description = "The mirror's root. Default: TABLE/_iceberg.")
    @Nullable
    String to;

    @Option(names = "--at", order = 2, paramLabel = "VERSION", description = "Stop this run at a Delta version.")
    @Nullable
    Long at;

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

    SyncOptions options() {
        SyncOptions options =
                at == null ? settings.options() : settings.options().at(at);
        return columnUpdates == null ? options : options.columnUpdates(columnUpdates);
    }
}
