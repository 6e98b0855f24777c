package dev.firth.bridge.reverse;

import dev.firth.formats.delta.Commit;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A commit that moves to a temporary file as it grows. */
final class SpooledCommit implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 20;

    private final Commit lines;
    private @Nullable Path spool;

    SpooledCommit(Commit start) {
        this.lines = start;
    }

    void add(Consumer<Commit> actions) {
        actions.accept(lines);
        if (lines.size() > BUFFER_BYTES) {
            flush();
        }
    }

    PutOutcome create(ObjectStore store, Location file) {
        return spool == null ? Commit.create(store, file, lines.drain()) : store.uploadIfAbsent(file, flush());
    }

    @Override
    public void close() {
        try {
            if (spool != null) {
                Files.deleteIfExists(spool);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path flush() {
        try {
            if (spool == null) {
                spool = Files.createTempFile("firth-commit-", ".tmp");
            }
            return Files.write(spool, lines.drain(), StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
