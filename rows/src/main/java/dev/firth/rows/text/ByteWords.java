package dev.firth.rows.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;

/**
 * Tells from its bytes that a cell is text, and no number, date, boolean or NULL in any spelling that {@link Profile}
 * knows. In doubt it says no.
 */
final class ByteWords {
    /** By the first three letters of a word, a bit for each length at which it may be a value or NULL. */
    private static final byte[] STARTS = new byte[1 << 15];
    /** In place of lengths, for the names of months and days. */
    private static final byte OF_DATES = -1;
    /** As in -infinity. */
    private static final int LONGEST_SPECIAL = 9;

    private static final int UUID_LENGTH = 36;

    static {
        // Java takes the long s, which is two bytes, for an s.
        for (String word : List.of("nan", "inf", "infinity", "null", "true", "false", "fal\u017fe")) {
            byte[] bytes = word.getBytes(UTF_8);
            STARTS[key(bytes, 0)] |= (byte) (1 << (bytes.length - 1));
        }
        for (String name :
                "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun".split(" ", -1)) {
            STARTS[key(name.getBytes(UTF_8), 0)] = OF_DATES;
        }
    }

    private ByteWords() {}

    /** For a cell that is not empty and has no space or tab around it. */
    static boolean isText(byte[] bytes, int start, int length) {
        int first = bytes[start] & 0xff;
        if (bytes[start + length - 1] == (byte) 0xa0) {
            // It may end with a no-break space.
            return false;
        } else if (isLetter(first)) {
            byte lengths = STARTS[key(bytes, start)];
            return lengths == OF_DATES
                    ? isProse(bytes, start, length)
                    : lengths == 0 || length > Byte.SIZE || (lengths & (1 << (length - 1))) == 0;
        } else if (first >= 0x80) {
            // The spaces, signs and full-width digits of numbers start with one of these.
            return first != 0xc2 && first != 0xe2 && first != 0xef;
        }
        return length > LONGEST_SPECIAL && (isUuid(bytes, start, length) || isProse(bytes, start, length));
    }

    static boolean hasDigit(byte[] bytes, int start, int length) {
        for (int at = start; at < start + length; at++) {
            if (NumberText.isDigit(bytes[at])) {
                return true;
            }
        }
        return false;
    }

    /** ASCII with a letter that no number has, and with neither a year nor a clock. */
    private static boolean isProse(byte[] bytes, int start, int length) {
        boolean letter = false;
        int run = 0;
        for (int at = start; at < start + length; at++) {
            byte next = bytes[at];
            if (next < 0 || (run > 0 && next == ':')) {
                return false;
            }
            letter |= isLetter(next) && (next | 0x20) != 'e';
            run = NumberText.isDigit(next) ? run + 1 : 0;
            if (run == 4) {
                return false;
            }
        }
        return letter;
    }

    private static boolean isUuid(byte[] bytes, int start, int length) {
        for (int i = 0; length == UUID_LENGTH && i < length; i++) {
            byte next = bytes[start + i];
            if ((i == 8 || i == 13 || i == 18 || i == 23) ? next != '-' : !HexFormat.isHexDigit(next)) {
                return false;
            }
        }
        return length == UUID_LENGTH;
    }

    private static boolean isLetter(int character) {
        return (char) ((character | 0x20) - 'a') < 26;
    }

    private static int key(byte[] bytes, int start) {
        return (bytes[start] & 31) << 10 | (bytes[start + 1] & 31) << 5 | (bytes[start + 2] & 31);
    }
}
