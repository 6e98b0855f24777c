package dev.firth.links.servers;

import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Iceberg's local files. Hadoop's start a process for each file that they write. */
public final class LocalFiles implements FileIO {
    private static final long serialVersionUID = 1L;

    @Override
    public InputFile newInputFile(String path) {
        return org.apache.iceberg.Files.localInput(plain(path));
    }

    @Override
    public OutputFile newOutputFile(String path) {
        return org.apache.iceberg.Files.localOutput(plain(path));
    }

    @Override
    public void deleteFile(String path) {
        Path.of(plain(path)).toFile().delete();
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    private static String plain(String path) {
        return path.replaceFirst("^file:/+", "/");
    }
}
