package dev.firth.cli;

import dev.firth.bridge.Reader;
import dev.firth.bridge.SyncOptions;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say how a table is mirrored, which sync, inspect and serve share. */
final class SettingFlags {
    @Option(
            names = "--format-version",
            order = 3,
            paramLabel = "2|3|4",
            description =
                    "Iceberg's format version. Default: 2, or 3 where the table's types need it. 4 is experimental.")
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

    SyncOptions options() {
        SyncOptions options = SyncOptions.defaults();
        options = formatVersion == null ? options : options.formatVersion(formatVersion);
        options = mend == null ? options : options.mend(mend);
        options = reader == null ? options : options.reader(reader);
        ZoneId zone = storage.zone();
        options = zone == null ? options : options.partitionZone(zone);
        return checkFooters == null ? options : options.checkFooters(checkFooters);
    }
}
