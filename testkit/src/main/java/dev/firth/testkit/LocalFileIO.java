package dev.firth.testkit;

import java.io.File;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** Reads local files by Iceberg's rule that a location is literal: nothing in it is percent-decoded. */
final class LocalFileIO implements FileIO {
    private static final long serialVersionUID = 1;

    @Override
    public InputFile newInputFile(String location) {
        return new Input(location, local(location).getLength());
    }

    /** Trusts the length that the metadata states, as object stores' readers do, so that a wrong one shows. */
    @Override
    public InputFile newInputFile(String location, long length) {
        return new Input(location, length);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        throw new UnsupportedOperationException("A reader may not write " + location);
    }

    @Override
    public void deleteFile(String location) {
        throw new UnsupportedOperationException("A reader may not delete " + location);
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    private static InputFile local(String location) {
        return org.apache.iceberg.Files.localInput(new File(location.replaceFirst("^file:(//)?", "")));
    }

    private record Input(String location, long length) implements InputFile {
        @Override
        public long getLength() {
            return length;
        }

        @Override
        public SeekableInputStream newStream() {
            return local(location).newStream();
        }

        @Override
        public boolean exists() {
            return local(location).exists();
        }
    }
}
