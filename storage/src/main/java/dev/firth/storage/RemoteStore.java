package dev.firth.storage;

import dev.firth.storage.Fault.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The {@link ObjectStore} contract on top of any provider's single requests. */
final class RemoteStore implements ObjectStore {
    /** The limit of S3 and GCS. Azure's is higher. */
    private static final int MAX_PARTS = 10_000;

    private final Bucket bucket;
    private final BucketSettings settings;
    private final Retry retry;

    RemoteStore(Bucket bucket, BucketSettings settings) {
        this.bucket = bucket;
        this.settings = settings;
        this.retry = settings.retry();
    }

    @Override
    public @Nullable ObjectInfo stat(Location location) {
        if (location.key().isEmpty()) {
            return null;
        }
        try {
            Bucket.Entry entry = retry.call(() -> bucket.head(location.key()));
            return new ObjectInfo(location, entry.size(), entry.modifiedMillis());
        } catch (Fault fault) {
            if (fault.kind() == Kind.NO_OBJECT) {
                return null;
            }
            throw fault.explain("read", location, settings);
        }
    }

    @Override
    public InputStream open(Location location, long offset, long length) {
        if (offset < 0 || length < TO_END) {
            throw new IllegalArgumentException("Not a range: " + length + " bytes at " + offset);
        }
        // HTTP cannot ask for no bytes, and a GET of the root is a listing.
        if (length == 0 || location.key().isEmpty()) {
            if (stat(location) == null) {
                throw StorageErrors.notFound(location, null);
            }
            return InputStream.nullInputStream();
        }
        return ResumingStream.open(bucket, settings, location, offset, length);
    }

    @Override
    public List<ObjectInfo> list(Location folder, String startAfter) {
        return list(folder, false, startAfter);
    }

    @Override
    public List<ObjectInfo> listTree(Location folder) {
        return list(folder, true, "");
    }

    @Override
    public List<String> listFolders(Location folder) {
        int start = prefix(folder).length();
        Set<String> names = new TreeSet<>();
        forEachPage(
                folder,
                false,
                "",
                page -> page.folders().forEach(key -> names.add(key.substring(start, key.length() - 1))));
        names.removeIf(name -> name.isEmpty() || !isName(name));
        return List.copyOf(names);
    }

    private List<ObjectInfo> list(Location folder, boolean deep, String startAfter) {
        int start = prefix(folder).length();
        Map<String, ObjectInfo> objects = new TreeMap<>();
        forEachPage(folder, deep, sameInByteOrder(startAfter), page -> {
            for (Bucket.Entry entry : page.entries()) {
                String name = entry.key().substring(start);
                if (name.compareTo(startAfter) > 0 && (deep ? isPath(folder, entry) : isName(name))) {
                    objects.put(name, new ObjectInfo(folder.resolve(name), entry.size(), entry.modifiedMillis()));
                }
            }
        });
        return List.copyOf(objects.values());
    }

    private void forEachPage(Location folder, boolean deep, String skip, Consumer<Bucket.Page> action) {
        String prefix = prefix(folder);
        Set<String> tokens = new HashSet<>();
        try {
            String next = null;
            do {
                String token = next;
                Bucket.Page page =
                        retry.call(() -> bucket.list(prefix, deep, skip.isEmpty() ? null : prefix + skip, token));
                if (!page.entries().stream().allMatch(entry -> entry.key().startsWith(prefix))
                        || !page.folders().stream()
                                .allMatch(key -> key.startsWith(prefix) && key.length() > prefix.length())) {
                    throw new Fault(Kind.REJECTED, "the server listed a key outside the folder");
                }
                action.accept(page);
                next = page.next();
                if (next != null && !tokens.add(next)) {
                    throw new Fault(Kind.REJECTED, "the server's pages go round in a circle");
                }
            } while (next != null);
        } catch (Fault fault) {
            throw fault.explain("list", folder, settings);
        }
    }

    private static String prefix(Location folder) {
        return folder.key().isEmpty() ? "" : folder.key() + '/';
    }

    @Override
    public void put(Location location, byte[] content) {
        write(
                location,
                content.length,
                (start, size) -> size == content.length
                        ? content
                        : Arrays.copyOfRange(content, (int) start, (int) start + size));
    }

    @Override
    public void upload(Location location, Path content) {
        try (FileChannel file = FileChannel.open(content)) {
            write(location, file.size(), (start, size) -> readPart(file, start, size));
        } catch (IOException | UncheckedIOException e) {
            throw StorageErrors.failed("upload", Location.of(content), e);
        }
    }

    @Override
    public PutOutcome putIfAbsent(Location location, byte[] content) {
        String key = writableKey(location);
        boolean mayHaveLanded = false;
        for (int attempt = 1; ; attempt++) {
            try {
                bucket.put(key, content, true);
                return new PutOutcome.Created();
            } catch (Fault fault) {
                mayHaveLanded |= fault.kind() == Kind.UNCLEAR;
                if (retry.awaitNext(fault, attempt)) {
                    continue;
                }
                // Even a first refusal is read back, because a proxy on the way may have sent the put twice.
                if (mayHaveLanded || fault.kind() == Kind.TAKEN) {
                    return readBack(location, content, fault, mayHaveLanded);
                }
                throw fault.explain("create", location, settings);
            }
        }
    }

    @Override
    public void delete(Location location) {
        // A DELETE of the root would remove the bucket.
        if (location.key().isEmpty()) {
            return;
        }
        try {
            retry.run(() -> bucket.delete(location.key()));
        } catch (Fault fault) {
            if (fault.kind() != Kind.NO_OBJECT) {
                throw fault.explain("delete", location, settings);
            }
        }
    }

    @Override
    public @Nullable Secret sharedSignature(Location folder) {
        return settings.credentials() instanceof Credentials.Sas sas ? sas.query() : null;
    }

    @Override
    public List<Lease> lease(List<Location> folders, boolean write) {
        return bucket.lease(folders, write, List.of());
    }

    @Override
    public List<Lease> lease(List<Location> folders, List<Location> writable) {
        return bucket.lease(folders, false, writable);
    }

    Object issuer() {
        return bucket.issuer();
    }

    @Override
    public void close() {
        bucket.close();
    }

    private PutOutcome readBack(Location location, byte[] content, Fault last, boolean mayHaveLanded) {
        try {
            return Arrays.equals(content, read(location, 0, content.length + 1L))
                    ? new PutOutcome.Created()
                    : new PutOutcome.Exists();
        } catch (FirthException e) {
            if (e.code() != ErrorCode.NOT_FOUND) {
                return new PutOutcome.Unknown(e);
            }
            // Absence settles nothing while a put may still be on its way.
            return mayHaveLanded
                    ? new PutOutcome.Unknown(last.explain("create", location, settings))
                    : new PutOutcome.Exists();
        }
    }

    private interface Source {
        byte[] read(long start, int size);
    }

    private void write(Location location, long size, Source source) {
        String key = writableKey(location);
        try {
            if (size <= settings.partSize()) {
                byte[] content = source.read(0, (int) size);
                retry.run(() -> bucket.put(key, content, false));
                return;
            }
            try {
                writeParts(key, size, source);
            } catch (Fault fault) {
                // The parts are gone after a completion whose reply was lost, or a rival's. Start over, once.
                if (fault.kind() != Kind.NO_UPLOAD) {
                    throw fault;
                }
                writeParts(key, size, source);
            }
        } catch (Fault fault) {
            throw fault.explain("write", location, settings);
        }
    }

    private void writeParts(String key, long size, Source source) {
        int partSize = Math.toIntExact(Math.max(settings.partSize(), (size + MAX_PARTS - 1) / MAX_PARTS));
        Bucket.Upload upload = retry.call(() -> bucket.startUpload(key));
        try {
            for (long start = 0; start < size; start += partSize) {
                int number = (int) (start / partSize) + 1;
                byte[] part = source.read(start, (int) Math.min(partSize, size - start));
                retry.run(() -> upload.send(number, part));
            }
            retry.run(upload::complete);
        } catch (RuntimeException e) {
            try {
                upload.abort();
            } catch (Fault leftBehind) {
                // No reader sees the parts, and the first failure is the one to report.
            }
            throw e;
        }
    }

    private static byte[] readPart(FileChannel file, long start, int size) {
        try {
            byte[] part = new byte[size];
            if (Channels.newInputStream(file.position(start)).readNBytes(part, 0, size) < size) {
                throw new EOFException("the file shrank while it was read");
            }
            return part;
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private static String writableKey(Location location) {
        if (location.key().isEmpty()) {
            throw StorageErrors.notAnObject(location);
        }
        return location.key();
    }

    /** Leaves out folder markers, and keys that no {@link Location} can spell. */
    private static boolean isName(String name) {
        return name.indexOf('/') < 0 && !name.equals(".") && !name.equals("..");
    }

    /** Leaves out folder markers. Data under a key that no {@link Location} can spell must not go missing unseen. */
    private static boolean isPath(Location folder, Bucket.Entry entry) {
        if (new Location(folder.scheme(), folder.authority(), entry.key()).key().equals(entry.key())) {
            return true;
        } else if (entry.size() == 0 || entry.key().endsWith("/")) {
            return false;
        }
        throw StorageErrors.unreadableKey(folder, entry.key());
    }

    /** Servers sort by UTF-8 bytes and Java by UTF-16 units. They agree on text up to the first surrogate. */
    private static String sameInByteOrder(String name) {
        int end = 0;
        while (end < name.length() && name.charAt(end) < Character.MIN_SURROGATE) {
            end++;
        }
        return name.substring(0, end);
    }
}
