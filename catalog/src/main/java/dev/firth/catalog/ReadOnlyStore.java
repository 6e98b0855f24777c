package dev.firth.catalog;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Lease;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.ReadingStore;
import java.io.InputStream;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The files of a volume that allows no writes. Closing it leaves them open. */
record ReadOnlyStore(ObjectStore files, String volume) implements ReadingStore {
    @Override
    public @Nullable ObjectInfo stat(Location location) {
        return files.stat(location);
    }

    @Override
    public Supplier<@Nullable ObjectInfo> probe(Location location) {
        return files.probe(location);
    }

    @Override
    public InputStream open(Location location, long offset, long length) {
        return files.open(location, offset, length);
    }

    @Override
    public int read(Location location, long offset, byte[] into, int at, int length) {
        return files.read(location, offset, into, at, length);
    }

    @Override
    public List<ObjectInfo> list(Location folder, String startAfter) {
        return files.list(folder, startAfter);
    }

    @Override
    public List<ObjectInfo> listTree(Location folder) {
        return files.listTree(folder);
    }

    @Override
    public List<String> listFolders(Location folder) {
        return files.listFolders(folder);
    }

    @Override
    public void requireReachable(Location location) {
        files.requireReachable(location);
    }

    @Override
    public List<Lease> lease(List<Location> folders, boolean write) {
        return files.lease(folders, false);
    }

    @Override
    public ObjectStore lender(Location folder, boolean write) {
        return write ? this : files;
    }

    @Override
    public FirthException refusal() {
        return new FirthException(
                ErrorCode.READ_ONLY,
                "The volume " + volume + " allows no writes",
                "Use another, or ALTER EXTERNAL VOLUME " + volume + " SET ALLOW_WRITES = TRUE");
    }
}
