package dev.firth.cli;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.Reader;
import dev.firth.bridge.SyncOptions;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.time.ZoneId;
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
            names = "--format-version",
            order = 3,
            paramLabel = "2|3",
            description = "Iceberg's format version. Default: 2, or 3 where the table's types need it.")
    @Nullable
    Integer formatVersion;

    @Option(
            names = "--mend",
            order = 4,
            negatable = true,
            description = "Rewrite the files that Iceberg readers would misread, instead of refusing them.")
    @Nullable
    Boolean mend;

    @Option(
            names = "--reader",
            order = 5,
            paramLabel = "pyiceberg|none",
            description = "Refuse or mend for this reader's known faults too, instead of warning.")
    @Nullable
    Reader reader;

    @Option(
            names = "--check-footers",
            order = 7,
            negatable = true,
            description = "Read every file's footer, instead of those in doubt and a sample.")
    @Nullable
    Boolean checkFooters;

    @Mixin
    final StorageFlags storage = new StorageFlags();

    Mirror mirror(ObjectStore store, Session session) {
        Mirror mirror = Mirror.of(store, Location.parse(table))
                .reportingTo(files -> session.console().progress(files, "file"));
        return to == null ? mirror : mirror.to(Location.parse(to));
    }

    SyncOptions options() {
        SyncOptions options = SyncOptions.defaults();
        options = at == null ? options : options.at(at);
        options = formatVersion == null ? options : options.formatVersion(formatVersion);
        options = mend == null ? options : options.mend(mend);
        options = reader == null ? options : options.reader(reader);
        ZoneId zone = storage.zone();
        options = zone == null ? options : options.partitionZone(zone);
        return checkFooters == null ? options : options.checkFooters(checkFooters);
    }
}
