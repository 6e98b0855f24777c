package dev.firth.rows.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * A file as characters, which can be read any number of times.
 *
 * @param certain whether the user or the file has named the encoding
 */
record TextInput(ObjectStore store, Location file, Charset charset, boolean certain) {
    private static final int HEAD_BYTES = 512;

    static TextInput detect(ObjectStore store, Location file, TextOptions options) throws IOException {
        TextInput assumed = new TextInput(store, file, UTF_8, false);
        byte[] head;
        try (InputStream in = assumed.bytes()) {
            head = in.readNBytes(HEAD_BYTES);
        }
        String other = Encodings.otherFormat(head);
        if (other != null) {
            throw TextErrors.wrongFormat(file, other);
        }
        // A mark cannot be meant as text, and so outranks an option that was given for both sides.
        Charset charset = Encodings.marked(head);
        String named = options.get(Option.ENCODING);
        Charset wide = Encodings.wide(head);
        if (charset == null && named != null) {
            Charset chosen = Charset.forName(named);
            // These two names leave the byte order open.
            boolean open = chosen.name().equals("UTF-16") || chosen.name().equals("UTF-32");
            charset = open && wide != null ? wide : chosen;
        }
        charset = charset == null ? wide : charset;
        if (charset == null && Encodings.preview(head) == null && !Encodings.isUtf8(head)) {
            throw TextErrors.wrongFormat(file, "binary data");
        }
        return charset == null ? assumed : new TextInput(store, file, charset, true);
    }

    Reader open() throws IOException {
        return new StrictReader(bytes(), charset);
    }

    /** Up to so many of the first characters. */
    String head(int limit) throws IOException {
        StringBuilder head = new StringBuilder();
        char[] buffer = new char[8192];
        try (Reader reader = open()) {
            int count = 0;
            while (count >= 0 && head.length() < limit) {
                head.append(buffer, 0, count);
                count = reader.read(buffer);
            }
        }
        return head.substring(0, Math.min(limit, head.length()));
    }

    /** For a file that is not UTF-8: the same in Windows' Western code page, or null if that is unlikely. */
    @Nullable
    TextInput asWestern() throws IOException {
        if (certain) {
            return null;
        }
        try (InputStream in = bytes()) {
            return Encodings.looksWestern(in) ? new TextInput(store, file, Encodings.WESTERN, true) : null;
        }
    }

    /** Reads the file again to find the line, which spares every good file the counting. */
    FirthException undecodable(TextOptions options) throws IOException {
        long line = 1;
        char previous = 0;
        char[] buffer = new char[8192];
        try (Reader reader = open()) {
            for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
                for (int i = 0; i < count; i++) {
                    line += buffer[i] == '\r' || (buffer[i] == '\n' && previous != '\r') ? 1 : 0;
                    previous = buffer[i];
                }
            }
        } catch (CharacterCodingException e) {
            return TextErrors.malformed(
                    file,
                    line,
                    "some bytes are not text in the encoding " + charset.name(),
                    "Save the file as UTF-8, or name its encoding, as in "
                            + options.either(Option.ENCODING, "windows-1251", "gb18030"));
        }
        throw new IOException("its bytes differ between two reads");
    }

    private InputStream bytes() throws IOException {
        InputStream stored = store.open(file, 0, ObjectStore.TO_END);
        try {
            return Compression.open(stored, file.name());
        } catch (IOException | RuntimeException e) {
            stored.close();
            throw e;
        }
    }
}
