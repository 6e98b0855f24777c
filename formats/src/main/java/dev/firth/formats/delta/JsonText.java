package dev.firth.formats.delta;

/** UTF-8 work on the strings inside JSON statistics, in place and with no objects. */
final class JsonText {
    private static final int REPLACEMENT = 0xFFFD;

    private JsonText() {}

    /**
     * Decodes a string's content into {@code out}, which may be {@code text} itself, and returns the length. The result
     * is a prefix of the value in whole characters. It stops at {@code most} bytes, and at the first character that a
     * writer may have garbled: half a surrogate pair, U+FFFD, or bytes that are not UTF-8.
     */
    static int unescape(byte[] text, int start, int end, byte[] out, int most) {
        int length = 0;
        int at = start;
        while (at < end && length < most) {
            int first = text[at];
            if (first >= 0 && first != '\\') {
                out[length++] = (byte) first;
                at++;
                continue;
            }
            int codePoint;
            if (first != '\\') {
                codePoint = decode(text, at, end);
                at += codePoint < 0 ? 0 : width(codePoint);
            } else if (at + 1 < end && text[at + 1] != 'u') {
                codePoint = simpleEscape(text[at + 1]);
                at += 2;
            } else {
                codePoint = hex(text, at, end);
                at += 6;
                int low = codePoint >= 0 && Character.isHighSurrogate((char) codePoint) ? hex(text, at, end) : -1;
                if (low >= 0 && Character.isLowSurrogate((char) low)) {
                    codePoint = Character.toCodePoint((char) codePoint, (char) low);
                    at += 6;
                }
            }
            if (codePoint < 0
                    || codePoint == REPLACEMENT
                    || isSurrogate(codePoint)
                    || length + width(codePoint) > most) {
                break;
            }
            length = encode(codePoint, out, length);
        }
        return length;
    }

    /**
     * Turns a prefix into a string above all that start with it, by raising its last character, and returns the new
     * length, or -1 if there is no such string. The array needs one spare byte.
     */
    static int raise(byte[] prefix, int length) {
        for (int end = length; end > 0; ) {
            int start = end - 1;
            while ((prefix[start] & 0xC0) == 0x80) {
                start--;
            }
            int raised = (prefix[start] >= 0 ? prefix[start] : decode(prefix, start, end)) + 1;
            // Java writes half a surrogate pair as a question mark, which lies below the character that was cut.
            if (raised <= Character.MAX_CODE_POINT && prefix[start] != '?') {
                return encode(isSurrogate(raised) ? Character.MAX_SURROGATE + 1 : raised, prefix, start);
            }
            end = start;
        }
        return -1;
    }

    private static int simpleEscape(byte letter) {
        return switch (letter) {
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case '"', '\\', '/' -> letter;
            default -> -1;
        };
    }

    private static int hex(byte[] text, int at, int end) {
        if (at + 6 > end || text[at] != '\\' || text[at + 1] != 'u') {
            return -1;
        }
        int value = 0;
        for (int i = at + 2; i < at + 6; i++) {
            int digit = Character.digit(text[i], 16);
            if (digit < 0) {
                return -1;
            }
            value = value << 4 | digit;
        }
        return value;
    }

    /** A character of two or more bytes, or -1. */
    private static int decode(byte[] text, int at, int end) {
        int width = Integer.numberOfLeadingZeros(~(text[at] << 24));
        if (width < 2 || width > 4 || at + width > end) {
            return -1;
        }
        int codePoint = text[at] & (0x7F >> width);
        for (int i = at + 1; i < at + width; i++) {
            if ((text[i] & 0xC0) != 0x80) {
                return -1;
            }
            codePoint = codePoint << 6 | (text[i] & 0x3F);
        }
        return codePoint <= Character.MAX_CODE_POINT && width(codePoint) == width ? codePoint : -1;
    }

    private static int encode(int codePoint, byte[] out, int at) {
        int width = width(codePoint);
        out[at] = (byte) (width == 1 ? codePoint : (0xFF00 >> width) | (codePoint >> (6 * (width - 1))));
        for (int i = 1; i < width; i++) {
            out[at + i] = (byte) (0x80 | ((codePoint >> (6 * (width - 1 - i))) & 0x3F));
        }
        return at + width;
    }

    private static int width(int codePoint) {
        return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
    }

    private static boolean isSurrogate(int codePoint) {
        return codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
    }
}
