package dev.firth.rows.address;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.storage.ObjectInfo;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Reads a text that names files, one on each line. */
final class FileLists {
    private static final int MOST_MEGABYTES = 16;

    private FileLists() {}

    /** The paths, with forward slashes. */
    static Set<String> read(Place list) {
        ObjectInfo file = list.store().stat(list.location());
        if (file == null) {
            throw AddressErrors.badList(list.location(), "does not exist");
        } else if (file.size() > MOST_MEGABYTES << 20) {
            throw AddressErrors.badList(list.location(), "is longer than " + MOST_MEGABYTES + " MB");
        }
        byte[] bytes = list.store().read(list.location());
        boolean wide = bytes.length > 1 && (bytes[0] == (byte) 0xFF || bytes[0] == (byte) 0xFE);
        String text;
        try {
            text = (wide ? UTF_16 : UTF_8)
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw AddressErrors.badList(list.location(), "is neither UTF-8 nor UTF-16 with a byte order mark");
        }
        return text.replace("\uFEFF", "")
                .lines()
                .filter(line -> !line.isBlank())
                .map(FileLists::path)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Tools that write CSV put each line in quotes. */
    private static String path(String line) {
        return Arrays.stream(line.strip().replaceFirst("^\"(.*)\"$", "$1").split("[/\\\\]", -1))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .collect(Collectors.joining("/"));
    }
}
