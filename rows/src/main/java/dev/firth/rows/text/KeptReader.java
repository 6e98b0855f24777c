package dev.firth.rows.text;

import java.io.IOException;
import java.io.Reader;

/** Keeps what a parser has read, so that a row's own text can be told. */
final class KeptReader extends Reader {
    private static final int SLACK = 1 << 16;

    private final Reader in;
    private final StringBuilder kept = new StringBuilder();
    private long keptFrom;
    private long neededFrom = -1;

    KeptReader(Reader in) {
        this.in = in;
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        // Between rows only the end is kept, in which the parser's next token may start.
        long spare = neededFrom < 0 ? kept.length() - SLACK : neededFrom - keptFrom;
        if (spare > SLACK) {
            kept.delete(0, (int) spare);
            keptFrom += spare;
        }
        int count = in.read(target, offset, length);
        kept.append(target, offset, Math.max(count, 0));
        return count;
    }

    /** A row starts at this count of characters. */
    void start(long offset) {
        neededFrom = Math.max(offset, keptFrom);
    }

    /** The row's text, which ends at this count. */
    String finish(long offset) {
        String text = kept.substring((int) (neededFrom - keptFrom), (int) Math.min(offset - keptFrom, kept.length()));
        neededFrom = -1;
        return text;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
