package dev.firth.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Function;

/** Reads the small local files that hold settings and secrets. */
public final class SettingsText {
    private static final int MAX_BYTES = 1 << 20;

    private SettingsText() {}

    /** The file's bytes. The refusal is given a reason that does not name the file, such as "it is a folder". */
    public static byte[] read(Path file, Function<String, FirthException> refusal) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        } catch (NoSuchFileException e) {
            throw refusal.apply("it does not exist");
        } catch (IOException e) {
            throw refusal.apply(Files.isDirectory(file) ? "it is a folder" : "it cannot be opened");
        }
        if (bytes.length > MAX_BYTES) {
            throw refusal.apply("it is larger than 1 MiB");
        }
        return bytes;
    }

    /** A file starts with a byte order mark or with ASCII, whose zero half gives UTF-16 away. */
    public static Charset charset(byte[] bytes) {
        if (bytes.length >= 2 && (bytes[0] == 0 || bytes[0] == (byte) 0xFE)) {
            return StandardCharsets.UTF_16BE;
        }
        if (bytes.length >= 2 && (bytes[1] == 0 || bytes[0] == (byte) 0xFF)) {
            return StandardCharsets.UTF_16LE;
        }
        return StandardCharsets.UTF_8;
    }
}
