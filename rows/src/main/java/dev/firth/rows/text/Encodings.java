package dev.firth.rows.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells encodings apart, and text from other content. */
final class Encodings {
    static final char BOM = '\uFEFF';
    static final Charset WESTERN = Charset.forName("windows-1252");

    /** UTF-32 comes first, since its little-endian mark starts with that of UTF-16. */
    private static final List<Charset> UNICODE =
            List.of(Charset.forName("UTF-32LE"), Charset.forName("UTF-32BE"), UTF_16LE, UTF_16BE, UTF_8);

    private Encodings() {}

    /** The encoding that a byte order mark names. */
    static @Nullable Charset marked(byte[] head) {
        for (Charset charset : UNICODE) {
            if (latin(head).startsWith(latin(String.valueOf(BOM).getBytes(charset)))) {
                return charset;
            }
        }
        return null;
    }

    /** UTF-16 or UTF-32 with no mark, in which separators and most names are ASCII beside zero bytes. */
    static @Nullable Charset wide(byte[] head) {
        if (latin(head).indexOf(0) < 0) {
            return null;
        }
        for (Charset charset : UNICODE.subList(0, 4)) {
            String text = new String(head, charset);
            if (ascii(text) * 2 > text.length() && text.indexOf(0) < 0) {
                return charset;
            }
        }
        return null;
    }

    /** For the names UTF-16 and UTF-32: the order that gives more ASCII, and else Windows', which means them so. */
    static Charset ordered(Charset open, byte[] head) {
        Charset little = Charset.forName(open.name() + "LE");
        Charset big = Charset.forName(open.name() + "BE");
        return ascii(new String(head, big)) > ascii(new String(head, little)) ? big : little;
    }

    /** The first characters, well enough to tell the format, or null if they are not text. */
    static @Nullable String preview(byte[] head) {
        Charset charset = marked(head);
        charset = charset == null ? wide(head) : charset;
        String text = new String(head, charset == null ? UTF_8 : charset).replace(String.valueOf(BOM), "");
        long controls = text.chars()
                .filter(c -> c == 0 || (c > 1 && c < '\t') || (c > 0x0f && c < 0x1a))
                .count();
        return otherFormat(head) != null || controls * 50 > text.length() ? null : text;
    }

    /** Its last character may be cut short. */
    static boolean isUtf8(byte[] head) {
        return !UTF_8.newDecoder()
                .decode(ByteBuffer.wrap(head), CharBuffer.allocate(head.length), false)
                .isError();
    }

    /** The name of a format that people save under a text file's extension. */
    static @Nullable String otherFormat(byte[] head) {
        String start = latin(head);
        if (start.startsWith("PK\u0003\u0004")) {
            return "a ZIP archive or an Excel workbook";
        } else if (start.startsWith("\u00d0\u00cf\u0011\u00e0")) {
            return "an Excel workbook";
        } else if (start.startsWith("PAR1\u0015")) {
            return "a Parquet file";
        } else if (start.startsWith("%PDF-")) {
            return "a PDF document";
        } else if (start.startsWith("\u00fd7zXZ") || start.startsWith("7z\u00bc\u00af")) {
            return "an xz or 7z archive";
        } else if (start.startsWith("version https://git-lfs")) {
            return "a Git LFS pointer";
        }
        return start.matches("(?is)\\s*<(!doctype|html|\\?xml).*") ? "an HTML or XML document" : null;
    }

    /**
     * Whether bytes that are not UTF-8 look like a Western language in Windows' code page: accented letters stand
     * alone or in pairs, where other scripts come in runs, and nothing looks like UTF-8 that was damaged elsewhere.
     */
    static boolean looksWestern(InputStream in) throws IOException {
        byte[] buffer = new byte[1 << 16];
        int run = 0;
        int previous = 0;
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            for (int i = 0; i < count; i++) {
                int next = buffer[i] & 0xff;
                run = next < 0x80 ? 0 : run + 1;
                boolean continues = previous >= 0xc2 && previous <= 0xf4 && next >= 0x80 && next < 0xc0;
                if (run > 2 || continues || (run > 0 && "\u0081\u0083\u008d\u008f\u0090\u009d".indexOf(next) >= 0)) {
                    return false;
                }
                previous = next;
            }
        }
        return true;
    }

    private static long ascii(String text) {
        return text.chars().filter(c -> c >= '\t' && c < 0x7f).count();
    }

    private static String latin(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }
}
