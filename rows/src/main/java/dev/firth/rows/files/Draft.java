package dev.firth.rows.files;

import dev.firth.rows.Batch;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The files of one partition, one after the other, for one thread at a time. */
final class Draft {
    private final DataFiles.Layout layout;
    private final List<@Nullable Object> partition;
    private final Scratch scratch;
    private final Consumer<DataFiles.Written> consumer;
    private @Nullable Open open;
    private long done;
    /** The rows that the open file may still take. */
    private long room;

    private record Open(Path file, OutputStream out, BatchEncoder encoder) {}

    Draft(
            DataFiles.Layout layout,
            List<@Nullable Object> partition,
            Scratch scratch,
            Consumer<DataFiles.Written> consumer) {
        this.layout = layout;
        this.partition = partition;
        this.scratch = scratch;
        this.consumer = consumer;
    }

    /** Returns about how many bytes it has taken in all. */
    long write(Batch batch, Rows rows, long memory) {
        long limit = layout.fileBytes() > 0 ? layout.fileBytes() : Long.MAX_VALUE;
        try {
            for (int at = 0; ; finish()) {
                BatchEncoder encoder = (open == null ? start() : open).encoder;
                int end = at + (int) Math.min(rows.count() - at, room);
                int from = at;
                at = encoder.write(batch, rows.positions(), from, end, limit);
                room -= at - from;
                if (at == rows.count()) {
                    if (encoder.held() > memory) {
                        encoder.flush();
                    }
                    return done + encoder.bytes();
                }
            }
        } catch (IOException e) {
            throw FileErrors.scratchFailed(e);
        }
    }

    void finish() {
        Open last = open;
        if (last == null) {
            return;
        }
        try {
            FileFacts facts = last.encoder.finish();
            last.out.close();
            open = null;
            done += facts.bytes();
            consumer.accept(new DataFiles.Written(last.file, partition, facts));
            Files.deleteIfExists(last.file);
        } catch (IOException e) {
            throw FileErrors.scratchFailed(e);
        }
    }

    void abandon() {
        Open last = open;
        open = null;
        if (last != null) {
            last.encoder.abandon();
            try {
                last.out.close();
            } catch (IOException unwanted) {
                // Its bytes no longer matter.
            }
        }
    }

    private Open start() throws IOException {
        room = layout.fileRows() > 0 ? layout.fileRows() : Long.MAX_VALUE;
        Path file = scratch.next();
        OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16);
        try {
            open = new Open(file, out, layout.format().start(out));
            return open;
        } finally {
            if (open == null) {
                out.close();
            }
        }
    }
}
