package dev.firth.storage;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The local file system. An object is written under the name {@code NAME.RANDOM.tmp}, forced to disk, and then renamed,
 * or for a conditional put hard-linked, since a link fails if its name is taken and a rename does not.
 */
final class LocalStore implements ObjectStore {
    private final @Nullable Location neverMade;

    LocalStore() {
        this(null);
    }

    private LocalStore(@Nullable Location neverMade) {
        this.neverMade = neverMade;
    }

    @Override
    public ObjectStore neverMaking(Location folder) {
        return new LocalStore(folder);
    }

    @Override
    public @Nullable ObjectInfo stat(Location location) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(location.toPath(), BasicFileAttributes.class);
            return attributes.isRegularFile()
                    ? new ObjectInfo(
                            location,
                            attributes.size(),
                            attributes.lastModifiedTime().toMillis())
                    : null;
        } catch (IOException e) {
            if (isMissing(location, e)) {
                return null;
            }
            throw translate("read", location, e);
        }
    }

    /** Learning from a stat that a file is absent costs an exception. */
    @Override
    public Supplier<@Nullable ObjectInfo> probe(Location location) {
        File file = location.toPath().toFile();
        return file.exists() ? () -> stat(location) : () -> file.exists() ? stat(location) : null;
    }

    @Override
    public InputStream open(Location location, long offset, long length) {
        return openRange(location, offset, length);
    }

    @Override
    public byte[] read(Location location, long offset, long length) {
        try (Range range = openRange(location, offset, length)) {
            byte[] bytes = new byte[Math.toIntExact(range.end - range.position)];
            // A range fails rather than end early.
            range.readNBytes(bytes, 0, bytes.length);
            return bytes;
        } catch (IOException e) {
            throw translate("read", location, e);
        }
    }

    @Override
    public int read(Location location, long offset, byte[] into, int at, int length) {
        Objects.checkFromIndexSize(at, length, into.length);
        // Java reads into an array only by way of native memory. A range's pieces share one buffer, small enough to
        // stay in the processor's cache, where a RandomAccessFile would allocate the whole length for each call.
        try (Range range = openRange(location, offset, length)) {
            return range.readNBytes(into, at, length);
        } catch (IOException e) {
            throw translate("read", location, e);
        }
    }

    @Override
    public List<ObjectInfo> list(Location folder, String startAfter) {
        List<String> names = LocalTree.names(folder, startAfter);
        List<ObjectInfo> objects = new ArrayList<>(names.size());
        for (String name : names) {
            ObjectInfo object = stat(folder.resolve(name));
            if (object != null) {
                objects.add(object);
            }
        }
        return objects;
    }

    @Override
    public List<ObjectInfo> listTree(Location folder) {
        return LocalTree.list(folder, link -> {});
    }

    @Override
    public List<String> listFolders(Location folder) {
        return LocalTree.names(folder, "").stream()
                .filter(name -> Files.isDirectory(folder.resolve(name).toPath()))
                .toList();
    }

    @Override
    public void put(Location location, byte[] content) {
        replace(location, channel -> write(channel, content));
    }

    @Override
    public void upload(Location location, Path content) {
        replace(location, channel -> copy(content, channel));
    }

    @Override
    public PutOutcome putIfAbsent(Location location, byte[] content) {
        return create(location, channel -> write(channel, content));
    }

    @Override
    public PutOutcome uploadIfAbsent(Location location, Path content) {
        return create(location, channel -> copy(content, channel));
    }

    private PutOutcome create(Location location, Content content) {
        Path target = location.toPath();
        Path draft = draft(location, content);
        try {
            // What the new object refers to must reach the disk before its name does.
            forceFolder(target.getParent());
            Files.createLink(target, draft);
            forceFolder(target.getParent());
            return new PutOutcome.Created();
        } catch (FileAlreadyExistsException e) {
            return linkedAnyway(target, draft) ? new PutOutcome.Created() : new PutOutcome.Exists();
        } catch (UnsupportedOperationException e) {
            throw StorageErrors.noAtomicCreate(location, e);
        } catch (IOException e) {
            if (e instanceof FileSystemException failure && hasNoLinks(failure)) {
                throw StorageErrors.noAtomicCreate(location, e);
            }
            return linkedAnyway(target, draft)
                    ? new PutOutcome.Created()
                    : new PutOutcome.Unknown(translate("write", location, e));
        } finally {
            discard(draft);
        }
    }

    @Override
    public void delete(Location location) {
        try {
            Files.deleteIfExists(location.toPath());
        } catch (IOException e) {
            if (!(e instanceof DirectoryNotEmptyException) && !isMissing(location, e)) {
                throw translate("delete", location, e);
            }
        }
    }

    private interface Content {
        void writeTo(FileChannel channel) throws IOException;
    }

    private void replace(Location location, Content content) {
        Path draft = draft(location, content);
        try {
            Files.move(draft, location.toPath(), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            discard(draft);
            throw translate("write", location, e);
        }
    }

    private Path draft(Location location, Content content) {
        String suffix = Long.toHexString(ThreadLocalRandom.current().nextLong());
        Path draft = location.toPath().resolveSibling(location.name() + '.' + suffix + ".tmp");
        try {
            make(location.parent());
            try (FileChannel channel =
                    FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                content.writeTo(channel);
                channel.force(false);
            }
            return draft;
        } catch (FileAlreadyExistsException e) {
            throw translate("write", location, new IOException(e.getFile() + " is a file, not a folder", e));
        } catch (IOException e) {
            discard(draft);
            throw translate("write", location, e);
        }
    }

    /** Below the folder that is never made it goes a step at a time, since that folder may go between any two. */
    private void make(Location folder) throws IOException {
        Path path = folder.toPath();
        if (Files.isDirectory(path)) {
            return;
        } else if (neverMade == null || !folder.isWithin(neverMade)) {
            Files.createDirectories(path);
            return;
        } else if (folder.equals(neverMade)) {
            throw StorageErrors.gone(folder);
        }
        make(folder.parent());
        try {
            Files.createDirectory(path);
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(path)) {
                throw e;
            }
        }
    }

    private static void write(FileChannel channel, byte[] content) throws IOException {
        // In pieces, because the JDK copies each write through a native buffer that it keeps.
        for (int done = 0; done < content.length; ) {
            done += channel.write(ByteBuffer.wrap(content, done, Math.min(content.length - done, Range.PIECE)));
        }
    }

    private static void copy(Path content, FileChannel channel) throws IOException {
        try (FileChannel source = FileChannel.open(content)) {
            for (long done = 0; done < source.size(); ) {
                done += source.transferTo(done, source.size() - done, channel);
            }
        }
    }

    private static void forceFolder(@Nullable Path folder) {
        try (FileChannel channel = FileChannel.open(folder)) {
            channel.force(true);
        } catch (IOException unsupported) {
            // Not every file system lets a folder be opened or forced.
        }
    }

    /** On a network file system a link can succeed and still report failure. */
    private static boolean linkedAnyway(Path target, Path draft) {
        try {
            return Files.isSameFile(target, draft);
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean hasNoLinks(FileSystemException e) {
        String reason = String.valueOf(e.getReason());
        return reason.contains("not supported")
                || reason.contains("not permitted")
                || reason.contains("not implemented");
    }

    private static void discard(Path draft) {
        try {
            Files.deleteIfExists(draft);
        } catch (IOException leftBehind) {
            // No reader looks at a draft, and the mirror's sweep removes it later.
        }
    }

    private static Range openRange(Location location, long offset, long length) {
        if (Files.isDirectory(location.toPath())) {
            throw StorageErrors.notFound(location, null);
        }
        try {
            FileChannel channel = FileChannel.open(location.toPath());
            long size = channel.size();
            long start = Math.min(offset, size);
            return new Range(
                    location, channel, start, length == TO_END ? size : start + Math.min(length, size - start));
        } catch (IOException e) {
            throw isMissing(location, e) ? StorageErrors.notFound(location, e) : translate("read", location, e);
        }
    }

    static boolean isMissing(Location location, IOException e) {
        if (e instanceof NoSuchFileException || e instanceof NotDirectoryException) {
            return true;
        }
        for (Path above = location.toPath().getParent(); above != null; above = above.getParent()) {
            if (Files.isRegularFile(above)) {
                return true;
            }
        }
        return false;
    }

    static FirthException translate(String action, Location location, IOException e) {
        boolean readOnly = e instanceof FileSystemException failure
                && String.valueOf(failure.getReason()).contains("Read-only");
        return e instanceof AccessDeniedException || readOnly
                ? StorageErrors.localDenied(action, location, e)
                : StorageErrors.failed(action, location, e);
    }

    private static final class Range extends InputStream {
        static final int PIECE = 256 * 1024;

        private final Location location;
        private final FileChannel channel;
        private final long end;
        private long position;

        Range(Location location, FileChannel channel, long position, long end) {
            this.location = location;
            this.channel = channel;
            this.position = position;
            this.end = end;
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            if (length == 0) {
                return 0;
            }
            if (position >= end) {
                return -1;
            }
            try {
                int wanted = (int) Math.min(Math.min(length, PIECE), end - position);
                int count = channel.read(ByteBuffer.wrap(into, offset, wanted), position);
                if (count < 0) {
                    throw new IOException("the file shrank while it was read");
                }
                position += count;
                return count;
            } catch (IOException e) {
                throw translate("read", location, e);
            }
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
