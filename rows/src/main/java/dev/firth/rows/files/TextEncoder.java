package dev.firth.rows.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One text file. A row is spelled and encoded before it is known to fit, and taken back if it does not. */
final class TextEncoder implements BatchEncoder {
    private static final int BUFFER = 1 << 16;

    private final TextCompression compression;
    private final RowText text;
    private final Counter counter;
    private final OutputStream out;
    private final Bytes pending = new Bytes();
    /** Where rows are spelled in UTF-8, which is {@link #pending} itself for that encoding. */
    private final Bytes line;

    private final Writer encoder;
    private final byte[] end;
    private long unflushed;
    private long rows;
    private boolean first = true;

    TextEncoder(TextStyle style, RowText text, @Nullable EarlierText earlier, OutputStream file) throws IOException {
        this.compression = style.compression();
        this.text = text;
        counter = new Counter(file);
        out = compression.compress(counter);
        line = style.charset().equals(UTF_8) ? pending : new Bytes();
        encoder = new OutputStreamWriter(pending, style.charset().newEncoder());
        end = text.end().getBytes(style.charset());
        if (earlier != null) {
            first = !earlier.copy(piece -> {
                encoder.append(piece).flush();
                drain();
            });
            return;
        } else if (style.bom()) {
            line.write("\uFEFF".getBytes(UTF_8));
        }
        text.begin(line);
        encode();
    }

    @Override
    public int write(Batch batch, int[] chosen, int from, int to, long limit) throws IOException {
        int at = from;
        while (at < to) {
            int before = pending.size();
            text.row(batch, chosen[at], first, line);
            encode();
            if (rows > 0 && bytes() > limit && !makeRoom(before, limit)) {
                break;
            }
            at++;
            rows++;
            first = false;
            if (pending.size() >= BUFFER) {
                drain();
            }
        }
        return at;
    }

    @Override
    public long bytes() {
        long waiting = (long) pending.size() + end.length;
        return counter.count
                + compression.bound(unflushed)
                + waiting
                + (compression == TextCompression.NONE ? 0 : waiting / 3);
    }

    @Override
    public FileFacts finish() throws IOException {
        pending.write(end);
        drain();
        out.close();
        return new FileFacts(rows, counter.count, List.of(), List.of());
    }

    @Override
    public void abandon() {
        try {
            out.close();
        } catch (IOException unwanted) {
            // Its bytes no longer matter.
        }
    }

    /** Keeps the last row only if compressing those before it leaves room that is worth filling. */
    private boolean makeRoom(int rowStart, long limit) throws IOException {
        byte[] row = Arrays.copyOfRange(pending.array(), rowStart, pending.size());
        pending.resize(rowStart);
        if (!compression.flushes()) {
            return false;
        }
        drain();
        out.flush();
        unflushed = 0;
        pending.write(row);
        if (bytes() > limit - limit / 16) {
            pending.resize(0);
        }
        return pending.size() > 0;
    }

    @SuppressWarnings("ReferenceEquality")
    private void encode() throws IOException {
        if (line != pending) {
            encoder.append(new String(line.array(), 0, line.size(), UTF_8)).flush();
            line.resize(0);
        }
    }

    private void drain() throws IOException {
        out.write(pending.array(), 0, pending.size());
        unflushed += pending.size();
        pending.resize(0);
    }

    /** Counts, and keeps the file open when the compressor closes. */
    private static final class Counter extends OutputStream {
        private final OutputStream file;
        private long count;

        Counter(OutputStream file) {
            this.file = file;
        }

        @Override
        public void write(int value) throws IOException {
            file.write(value);
            count++;
        }

        @Override
        public void write(byte[] bytes, int start, int length) throws IOException {
            file.write(bytes, start, length);
            count += length;
        }
    }
}
