package dev.firth.rows.sink;

import dev.firth.rows.Batch;
import dev.firth.rows.files.BatchEncoder;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Encodes into a local draft that only its owner can read, and uploads it on commit. */
final class DraftWriter implements RowWriter {
    private final ObjectStore store;
    private final Location file;
    private final int width;
    private final UnaryOperator<@Nullable Object[]> conversion;
    private final Path drafts;
    private final Path draft;
    private @Nullable OutputStream out;
    /** Absent once the writer has committed, failed or been closed. */
    private @Nullable BatchEncoder encoder;

    DraftWriter(
            ObjectStore store,
            Location file,
            int width,
            Path drafts,
            BatchEncoder.Format format,
            UnaryOperator<@Nullable Object[]> conversion) {
        this.conversion = conversion;
        this.store = store;
        this.file = file;
        this.width = width;
        this.drafts = drafts;
        try {
            draft = Files.createTempFile(drafts, "firth-rows-", ".tmp");
        } catch (IOException e) {
            throw SinkErrors.draftFailed(file, drafts, e);
        }
        // For a run that a signal ends, where nothing calls close.
        draft.toFile().deleteOnExit();
        try {
            out = new BufferedOutputStream(Files.newOutputStream(draft), 1 << 16);
            encoder = format.start(out);
        } catch (IOException e) {
            throw SinkErrors.draftFailed(file, drafts, e);
        } finally {
            if (encoder == null) {
                close();
            }
        }
    }

    @Override
    public void write(@Nullable Object[] row) {
        BatchEncoder current = take();
        if (row.length != width) {
            throw new IllegalArgumentException("A row has " + row.length + " values for " + width + " columns");
        }
        try {
            // One row at a time, since the caller may reuse the arrays in it.
            current.write(Batch.of(Collections.singletonList(conversion.apply(row)), width));
        } catch (IOException e) {
            throw SinkErrors.draftFailed(file, drafts, e);
        }
        encoder = current;
    }

    @Override
    public void commit() {
        try {
            take().finish();
            closeStream();
            store.upload(file, draft);
        } catch (IOException e) {
            throw SinkErrors.draftFailed(file, drafts, e);
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        encoder = null;
        try {
            try {
                closeStream();
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException unwanted) {
            // The draft's bytes no longer matter, and an earlier failure is the one to report.
        }
    }

    /** The encoder is put back only after a whole row, so that a file which lacks one can never be committed. */
    private BatchEncoder take() {
        BatchEncoder current = encoder;
        if (current == null) {
            throw new IllegalStateException("The writer of " + file + " has committed, failed or been closed");
        }
        encoder = null;
        return current;
    }

    private void closeStream() throws IOException {
        OutputStream current = out;
        out = null;
        if (current != null) {
            current.close();
        }
    }
}
