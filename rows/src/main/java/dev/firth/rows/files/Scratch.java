package dev.firth.rows.files;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserPrincipal;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A private folder for drafts. Its process holds a lock in it, which the system drops when the process ends, so a later
 * run can tell and delete the folders of one that was killed.
 */
public final class Scratch implements AutoCloseable {
    private static final String PREFIX = "firth-drafts-";
    /** Closing any channel to a file drops the process's lock on it, so a process must know its own folders. */
    private static final String OWN = PREFIX + UUID.randomUUID() + '-';

    private static final String LOCK = "lock";
    private static final Set<Scratch> OPEN = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> OPEN.forEach(Scratch::close), "firth-drafts"));
    }

    private final Path parent;
    private @Nullable Path folder;
    private @Nullable FileChannel lock;
    private boolean closed;
    private long files;

    public Scratch() {
        this(Path.of(System.getProperty("java.io.tmpdir")));
    }

    Scratch(Path parent) {
        this.parent = parent;
    }

    /** A name that no file has yet. */
    public synchronized Path next() throws IOException {
        if (closed) {
            throw new IOException("The drafts have been discarded");
        } else if (folder == null) {
            folder = Files.createTempDirectory(parent, OWN);
            OPEN.add(this);
            // It gets its name only once it is held, so that no other run takes it for a dead one's.
            Path fresh = folder.resolve("new");
            lock = FileChannel.open(fresh, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
            if (hold(lock)) {
                Files.move(fresh, folder.resolve(LOCK));
                sweep(Files.getOwner(folder));
            }
        }
        return folder.resolve(Long.toString(files++));
    }

    @Override
    public synchronized void close() {
        closed = true;
        OPEN.remove(this);
        try {
            if (lock != null) {
                lock.close();
            }
            if (folder != null) {
                delete(folder);
            }
        } catch (IOException | DirectoryIteratorException unwanted) {
            // A later run deletes what is left.
        }
    }

    private static boolean hold(FileChannel file) {
        try {
            return file.tryLock() != null;
        } catch (IOException noLocksHere) {
            return false;
        }
    }

    private void sweep(UserPrincipal user) {
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, PREFIX + '*')) {
            for (Path other : folders) {
                if (!String.valueOf(other.getFileName()).startsWith(OWN)) {
                    deleteIfDead(other, user);
                }
            }
        } catch (IOException | DirectoryIteratorException unwanted) {
            // Tidying must not fail a run.
        }
    }

    private static void deleteIfDead(Path other, UserPrincipal user) {
        try {
            if (Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
                    && Files.getOwner(other, LinkOption.NOFOLLOW_LINKS).equals(user)) {
                try (FileChannel file = FileChannel.open(other.resolve(LOCK), StandardOpenOption.WRITE)) {
                    if (hold(file)) {
                        delete(other);
                    }
                }
            }
        } catch (IOException | DirectoryIteratorException unwanted) {
            // Its run is starting or ending, or another is deleting it.
        }
    }

    private static void delete(Path folder) throws IOException {
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(folder)) {
            for (Path draft : drafts) {
                if (!draft.endsWith(LOCK)) {
                    Files.deleteIfExists(draft);
                }
            }
        }
        Files.deleteIfExists(folder.resolve(LOCK));
        Files.deleteIfExists(folder);
    }
}
