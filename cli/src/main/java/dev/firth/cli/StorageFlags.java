package dev.firth.cli;

import dev.firth.rows.cluster.Site;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Handover;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how to reach files and read them, which every command on tables takes. */
final class StorageFlags {
    @Option(
            names = "--partition-zone",
            order = 49,
            paramLabel = "ZONE",
            description = "The zone of timestamp partition values that name none. Default: UTC.")
    @Nullable
    String partitionZone;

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

    /** How executors open the same store. */
    Supplier<Site> site(Session session) {
        return () -> new Handed(Handover.of(storage, storageFile, session.environment()));
    }

    private record Handed(Handover settings) implements Site {
        @Override
        public ObjectStore openStore() {
            return settings.open(System.getenv());
        }
    }

    @Nullable
    ZoneId zone() {
        try {
            return partitionZone == null ? null : ZoneId.of(partitionZone);
        } catch (DateTimeException e) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "--partition-zone " + partitionZone + " is no time zone",
                    "Give a region such as America/Los_Angeles, an offset such as +05:30, or UTC",
                    e);
        }
    }
}
