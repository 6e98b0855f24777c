package dev.firth.server;

import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.storage.StoreFileIO;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** A client's way to local files. Hadoop's starts a process for each file that it writes. */
public final class LocalFiles implements FileIO {
    private static final long serialVersionUID = 1L;

    @Override
    public InputFile newInputFile(String path) {
        return new StoreFileIO(Storage.local()).newInputFile(path);
    }

    @Override
    public OutputFile newOutputFile(String path) {
        return new StoreFileIO(Storage.local()).newOutputFile(path);
    }

    @Override
    public void deleteFile(String path) {
        Storage.local().delete(Location.parse(path));
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }
}
