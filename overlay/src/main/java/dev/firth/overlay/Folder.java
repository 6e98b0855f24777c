package dev.firth.overlay;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Files by key, within a size. A file appears whole under its name, and whoever has it open is not disturbed when it is
 * dropped, so processes need no lock between them. Nothing is synced: a file torn by a crash fails its checksums.
 */
final class Folder {
    private static final Pattern OURS = Pattern.compile("\\p{XDigit}{40}|\\d+\\.part\\.avro");
    /** What a file counts for at least, which bounds their number too. */
    private static final long SMALLEST = 16 << 10;

    private static final long RECENT = Duration.ofMinutes(1).toMillis();
    private static final long ABANDONED = Duration.ofHours(1).toMillis();

    private final Path path;
    private final long maxBytes;
    private final LoadingCache<String, ReentrantLock> makers =
            Caffeine.newBuilder().weakValues().build(key -> new ReentrantLock());
    /** What may be written before the folder is measured again. */
    private long allowance;

    Folder(Path path, long maxBytes) {
        this.path = path;
        this.maxBytes = maxBytes;
    }

    interface Maker {
        void make(Path target) throws IOException;
    }

    interface Reader<T> {
        T read(SectionFile file) throws IOException;
    }

    static String key(@Nullable Object... parts) {
        StringBuilder text = new StringBuilder().append(SectionFile.VERSION);
        for (Object part : parts) {
            String value = String.valueOf(part);
            text.append(' ').append(value.length()).append(':').append(value);
        }
        return DigestUtils.sha256Hex(text.toString()).substring(0, 40);
    }

    long maxBytes() {
        return maxBytes;
    }

    /** Whether the key has a file, which then counts as used. */
    boolean has(String key) {
        Path file = path.resolve(key);
        long now = System.currentTimeMillis();
        try {
            if (Files.getLastModifiedTime(file).toMillis() < now - RECENT) {
                Files.setLastModifiedTime(file, FileTime.fromMillis(now));
            }
            return true;
        } catch (IOException missing) {
            return false;
        }
    }

    /** Reads a key's file, made first if it is missing. The reader starts again if the file proves damaged. */
    <T> T read(String key, Maker maker, Reader<T> reader) {
        try {
            try (FileChannel kept = open(key, maker)) {
                return reader.read(new SectionFile(kept, key));
            } catch (SectionFile.Damaged damaged) {
                try (FileChannel made = make(key, maker)) {
                    return reader.read(new SectionFile(made, key));
                }
            }
        } catch (InterruptedException e) {
            throw OverlayErrors.interrupted();
        } catch (IOException e) {
            throw Thread.currentThread().isInterrupted()
                    ? OverlayErrors.interrupted()
                    : OverlayErrors.folderUnusable(path, e);
        }
    }

    /** A new empty file, which the caller deletes. Iceberg tells a manifest's format by its name. */
    Path scratch() throws IOException {
        return Files.createTempFile(Files.createDirectories(path), "", ".part.avro");
    }

    private FileChannel open(String key, Maker maker) throws IOException, InterruptedException {
        ReentrantLock lock = makers.get(key);
        lock.lockInterruptibly();
        try {
            return FileChannel.open(path.resolve(key));
        } catch (NoSuchFileException missing) {
            return make(key, maker);
        } finally {
            lock.unlock();
        }
    }

    private FileChannel make(String key, Maker maker) throws IOException {
        Path part = scratch();
        try {
            maker.make(part);
            makeRoom(Math.max(Files.size(part), SMALLEST));
            FileChannel made = FileChannel.open(part);
            try {
                Files.move(part, path.resolve(key), StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                made.close();
                throw e;
            }
            return made;
        } finally {
            Files.deleteIfExists(part);
        }
    }

    private record Kept(String name, long size, long used) {}

    /** Other processes write too, so the folder is measured after each tenth of its size that this one has written. */
    private synchronized void makeRoom(long size) throws IOException {
        allowance -= size;
        if (allowance >= 0) {
            return;
        }
        allowance = maxBytes / 10;
        List<Kept> files = list();
        long total = size + allowance + files.stream().mapToLong(Kept::size).sum();
        files.sort(Comparator.comparingLong(Kept::used));
        for (int i = 0; i < files.size() && total > maxBytes; i++) {
            Files.deleteIfExists(path.resolve(files.get(i).name()));
            total -= files.get(i).size();
        }
    }

    private List<Kept> list() throws IOException {
        List<Kept> files = new ArrayList<>();
        try (DirectoryStream<Path> all = Files.newDirectoryStream(
                path, file -> OURS.matcher(file.getFileName().toString()).matches())) {
            for (Path file : all) {
                BasicFileAttributes about;
                try {
                    about = Files.readAttributes(file, BasicFileAttributes.class);
                } catch (NoSuchFileException gone) {
                    continue;
                }
                String name = file.getFileName().toString();
                long used = about.lastModifiedTime().toMillis();
                if (!name.contains(".")) {
                    files.add(new Kept(name, Math.max(about.size(), SMALLEST), used));
                } else if (used < System.currentTimeMillis() - ABANDONED) {
                    Files.deleteIfExists(file);
                }
            }
        }
        return files;
    }
}
