package dev.firth.overlay;

import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Gives Iceberg's library a file that has been fetched, whatever it asks for. */
final class OneFile implements FileIO {
    private static final long serialVersionUID = 1L;

    private final transient InputFile file;

    OneFile(InputFile file) {
        this.file = file;
    }

    @Override
    public InputFile newInputFile(String path) {
        return file;
    }

    @Override
    public OutputFile newOutputFile(String path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void deleteFile(String path) {
        throw new UnsupportedOperationException();
    }
}
