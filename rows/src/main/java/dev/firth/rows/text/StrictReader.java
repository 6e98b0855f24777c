package dev.firth.rows.text;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;

/**
 * Decodes without replacing anything, and drops a byte order mark. Unlike the JDK's reader it gives out all the text
 * before a bad byte, so that the byte's line can be told. Where rows with such bytes are to be left out, it marks each
 * byte with half of a surrogate pair, which no text holds.
 */
final class StrictReader extends Reader {
    private static final int MARKS = 0xdc00;

    private final boolean marks;
    private final InputStream in;
    private final CharsetDecoder decoder;
    private final ByteBuffer bytes;
    private final CharBuffer chars;
    private boolean started;
    private boolean ended;

    /** A byte order mark counts as text unless the stream starts where its file does. */
    StrictReader(InputStream in, Charset charset, boolean marks, boolean atStart, int bufferSize) {
        this.in = in;
        this.decoder = charset.newDecoder();
        this.marks = marks;
        this.started = !atStart;
        this.bytes = ByteBuffer.allocate(bufferSize).flip();
        this.chars = CharBuffer.allocate(bufferSize).flip();
    }

    static boolean hasMarks(String text) {
        return text.codePoints().anyMatch(StrictReader::isMark);
    }

    /** With each marked byte as {@code \xNN}. */
    static String unmarked(String text) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().forEach(point -> {
            if (isMark(point)) {
                shown.append("\\x").append(HexFormat.of().toHexDigits((byte) point));
            } else {
                shown.appendCodePoint(point);
            }
        });
        return shown.toString();
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        while (!chars.hasRemaining()) {
            if (!decode()) {
                return -1;
            }
        }
        int count = Math.min(length, chars.remaining());
        chars.get(target, offset, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private static boolean isMark(int point) {
        return (point & ~0xff) == MARKS;
    }

    /** A decoder may count the delimiter or line break after a lone first byte as part of the fault. */
    private void markBytes(int length) {
        boolean wide = decoder.charset().name().matches("UTF-(16|32).*");
        chars.clear();
        for (int i = 0; i < length && (i == 0 || wide || bytes.get(bytes.position()) < 0); i++) {
            chars.put((char) (MARKS | (bytes.get() & 0xff)));
        }
        chars.flip();
        started = true;
    }

    private boolean decode() throws IOException {
        CoderResult result = decoder.decode(bytes, chars.clear(), ended);
        if (chars.flip().hasRemaining()) {
            if (!started && chars.get(0) == Encodings.BOM) {
                chars.position(1);
            }
            started = true;
            return true;
        } else if (result.isError() && marks) {
            markBytes(result.length());
            return true;
        } else if (result.isError()) {
            result.throwException();
        } else if (ended) {
            return false;
        }
        bytes.compact();
        int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
        ended = count < 0;
        bytes.position(bytes.position() + Math.max(count, 0)).flip();
        return true;
    }
}
