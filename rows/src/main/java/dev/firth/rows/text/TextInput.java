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
 * @param compression as {@link Compression#named} gives it
 * @param packed whether the file is compressed, so that it can be read only from its start
 * @param marks whether bytes that do not decode are marked in the text, and are no error
 */
record TextInput(
        ObjectStore store,
        Location file,
        Charset charset,
        boolean certain,
        @Nullable String compression,
        boolean packed,
        boolean marks) {
    private static final int BUFFER = 1 << 16;
    private static final int HEAD_BYTES = 512;

    /** The same without its store, for another process. */
    record Detached(
            Location file,
            String charset,
            boolean certain,
            @Nullable String compression,
            boolean packed,
            boolean marks) {
        TextInput in(ObjectStore store) {
            return new TextInput(store, file, Charset.forName(charset), certain, compression, packed, marks);
        }
    }

    static TextInput detect(ObjectStore store, Location file, TextOptions options) throws IOException {
        String compression = Compression.named(file.name(), options);
        byte[] head;
        boolean packed;
        try (InputStream in = unpack(store, file, compression)) {
            packed = !Compression.isPlain(in);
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
            charset = !open ? chosen : wide != null ? wide : Encodings.ordered(chosen, head);
        }
        charset = charset == null ? wide : charset;
        if (charset == null && Encodings.preview(head) == null && !Encodings.isUtf8(head)) {
            throw TextErrors.wrongFormat(file, "binary data");
        }
        return new TextInput(
                store, file, charset == null ? UTF_8 : charset, charset != null, compression, packed, false);
    }

    Reader open() throws IOException {
        return open(0, Cut.END);
    }

    /** Between two offsets, at neither of which a character is cut. */
    Reader open(long from, long end) throws IOException {
        return new StrictReader(bytes(from, end), charset, marks, from == 0, BUFFER);
    }

    /** The unpacked bytes between two offsets. Those of a compressed file go on to its end. */
    InputStream bytes(long from, long end) throws IOException {
        if (!packed) {
            return store.open(file, from, end == Cut.END ? ObjectStore.TO_END : end - from);
        }
        InputStream in = bytes();
        try {
            in.skipNBytes(from);
            return in;
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }

    Detached detached() {
        return new Detached(file, charset.name(), certain, compression, packed, marks);
    }

    TextInput marking() {
        return new TextInput(store, file, charset, certain, compression, packed, true);
    }

    /** Whether some of this text stands for bytes that do not decode. */
    boolean isSpoiled(String text) {
        return marks && StrictReader.hasMarks(text);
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
            return Encodings.looksWestern(in)
                    ? new TextInput(store, file, Encodings.WESTERN, true, compression, packed, false)
                    : null;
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
            return undecodable(line, options);
        }
        throw new IOException("its bytes differ between two reads");
    }

    FirthException undecodable(long line, TextOptions options) {
        return TextErrors.malformed(
                file,
                line,
                "some bytes are not text in the encoding " + charset.name(),
                "Save the file as UTF-8, or name its encoding, as in "
                        + options.either(Option.ENCODING, "windows-1251", "gb18030"));
    }

    private InputStream bytes() throws IOException {
        return unpack(store, file, compression);
    }

    private static InputStream unpack(ObjectStore store, Location file, @Nullable String compression)
            throws IOException {
        InputStream stored = store.open(file, 0, ObjectStore.TO_END);
        try {
            return Compression.open(stored, compression);
        } catch (IOException | RuntimeException e) {
            stored.close();
            throw e;
        }
    }
}
