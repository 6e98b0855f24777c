package dev.firth.cli;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.Reader;
import dev.firth.bridge.SyncOptions;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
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
            names = "--partition-zone",
            order = 6,
            paramLabel = "ZONE",
            description = "The zone of timestamp partition values that name none. Default: UTC.")
    @Nullable
    String partitionZone;

    @Option(
            names = "--check-footers",
            order = 7,
            negatable = true,
            description = "Read every file's footer, instead of those in doubt and a sample.")
    @Nullable
    Boolean checkFooters;

    @Option(
            names = "--storage",
            order = 50,
            paramLabel = "KEY=VALUE",
            description = "A storage setting, such as s3.endpoint. May be repeated.")
    List<String> storage = new ArrayList<>();

    @Option(
            names = "--storage-file",
            order = 51,
            paramLabel = "FILE",
            description = "A file of storage settings. Keys belong here or in the environment.")
    @Nullable
    Path storageFile;

    ObjectStore openStore(Session session) {
        return Storage.open(storage, storageFile, session.environment());
    }

    Mirror mirror(ObjectStore store, Session session) {
        Mirror mirror = Mirror.of(store, Location.parse(table)).reportingTo(session.console()::progress);
        return to == null ? mirror : mirror.to(Location.parse(to));
    }

    SyncOptions options() {
        SyncOptions options = SyncOptions.defaults();
        options = at == null ? options : options.at(at);
        options = formatVersion == null ? options : options.formatVersion(formatVersion);
        options = mend == null ? options : options.mend(mend);
        options = reader == null ? options : options.reader(reader);
        options = partitionZone == null ? options : options.partitionZone(zone(partitionZone));
        return checkFooters == null ? options : options.checkFooters(checkFooters);
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "--partition-zone " + name + " is no time zone",
                    "Give a region such as America/Los_Angeles, an offset such as +05:30, or UTC",
                    e);
        }
    }
}
