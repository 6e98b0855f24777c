package dev.firth.overlay;

import dev.firth.formats.iceberg.IcebergErrors;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** The manifests of one snapshot as one caller may see them, and their segments. */
final class Manifests {
    private static final int FETCHES = 8;
    private static final int READ_AHEAD = 4 * FETCHES;
    /** About how much larger a segment is than its manifest. */
    private static final int GROWTH = 3;
    /** Bounds the heap, however many tables are taken in at once. A slow store holds no permit. */
    private static final Semaphore CONVERSIONS =
            new Semaphore(Math.min(4, Runtime.getRuntime().availableProcessors()), true);

    private final Folder folder;
    private final String owner;
    private final ObjectStore files;
    private final TableMetadata table;
    private final Schema schema;
    private final boolean listed;
    private final List<ManifestFile> live;
    private final Map<Integer, PartitionSpec> specs = new HashMap<>();
    private final Map<Integer, String> partitionTypes = new HashMap<>();

    Manifests(
            Folder folder,
            String owner,
            ObjectStore files,
            TableMetadata table,
            Schema schema,
            Snapshot snapshot,
            List<ManifestFile> all) {
        this.folder = folder;
        this.owner = owner;
        this.files = files;
        this.table = table;
        this.schema = schema;
        this.listed = snapshot.manifestListLocation() != null;
        this.live = all.stream()
                .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
                .toList();
        for (ManifestFile manifest : live) {
            specs.computeIfAbsent(manifest.partitionSpecId(), this::bind);
        }
        specs.forEach((id, spec) -> partitionTypes.put(
                id,
                spec.partitionType().fields().stream()
                        .map(field -> field.fieldId() + " " + field.type())
                        .toList()
                        .toString()));
    }

    private PartitionSpec bind(int specId) {
        PartitionSpec spec = table.spec(specId);
        if (spec == null) {
            throw OverlayErrors.noSpec(table.location(), specId);
        }
        return schema.sameSchema(table.schema()) ? spec : spec.toUnbound().bind(schema, true);
    }

    List<ManifestFile> of(ManifestContent content) {
        return live.stream().filter(manifest -> manifest.content() == content).toList();
    }

    /** The specs that the manifests use, in the scan's schema. */
    Map<Integer, PartitionSpec> specs() {
        return specs;
    }

    /** A table that outgrows the folder would push itself out and be read whole each time, so it waits for plans. */
    void absorb() {
        if (!listed || live.stream().mapToLong(ManifestFile::length).sum() <= folder.maxBytes() / GROWTH) {
            fetchMissing(live);
        }
    }

    interface Reader<T> {
        T read(List<Block> blocks) throws IOException;
    }

    /** Reads the segment of the first manifest. If it is missing, some of those that follow are fetched with it. */
    <T> T readFirst(List<ManifestFile> upcoming, Reader<T> reader) {
        ManifestFile manifest = upcoming.get(0);
        String key = key(manifest);
        if (!folder.has(key)) {
            fetchMissing(upcoming.subList(0, Math.min(upcoming.size(), READ_AHEAD)));
        }
        return read(manifest, key, reader);
    }

    private <T> T read(ManifestFile manifest, String key, Reader<T> reader) {
        files.requireReachable(Location.parse(manifest.path()));
        return folder.read(key, target -> make(manifest, key, target), file -> {
            List<Block> blocks = new ArrayList<>();
            for (ByteBuffer root = ByteBuffer.wrap(file.root()); root.hasRemaining(); ) {
                blocks.add(new Block(file, ByteBuffer.wrap(Encoder.readBytes(root))));
            }
            return reader.read(blocks);
        });
    }

    /** All that decides what Iceberg's reader makes of a manifest: the file, what it inherits, and the types. */
    private String key(ManifestFile manifest) {
        return Folder.key(
                owner,
                manifest.path(),
                length(manifest),
                manifest.content(),
                manifest.snapshotId(),
                manifest.sequenceNumber(),
                manifest.firstRowId(),
                partitionTypes.get(manifest.partitionSpecId()));
    }

    /** Without a list, the length would take a request. */
    private long length(ManifestFile manifest) {
        return listed ? manifest.length() : 0;
    }

    private void fetchMissing(List<ManifestFile> wanted) {
        List<Callable<Integer>> fetches = new ArrayList<>();
        for (ManifestFile manifest : wanted) {
            String key = key(manifest);
            if (!folder.has(key)) {
                fetches.add(() -> read(manifest, key, List::size));
            }
        }
        if (fetches.isEmpty()) {
            return;
        }
        ExecutorService threads =
                Executors.newFixedThreadPool(Math.min(FETCHES, fetches.size()), Threads.daemons("firth-overlay"));
        List<Future<Integer>> started = fetches.stream().map(threads::submit).toList();
        try {
            for (Future<Integer> fetch : started) {
                fetch.get();
            }
        } catch (InterruptedException e) {
            throw OverlayErrors.interrupted();
        } catch (ExecutionException e) {
            throw FirthException.of(e);
        } finally {
            threads.shutdownNow();
        }
    }

    private void make(ManifestFile manifest, String key, Path target) throws IOException {
        Location source = Location.parse(manifest.path());
        Path copy = folder.scratch();
        try {
            try (InputStream in = files.open(source, 0, ObjectStore.TO_END);
                    OutputStream out = Files.newOutputStream(copy)) {
                // Avro's reader would take the early end for the end of the entries.
                if (in.transferTo(out) < length(manifest)) {
                    throw IcebergErrors.cutShort(source);
                }
            }
            CONVERSIONS.acquireUninterruptibly();
            try (SectionFile.Writer out = new SectionFile.Writer(target, key)) {
                convert(manifest, new OneFile(org.apache.iceberg.Files.localInput(copy.toFile())), out);
            } catch (RuntimeException e) {
                throw IcebergErrors.unreadable(source, e);
            } finally {
                CONVERSIONS.release();
            }
        } finally {
            Files.deleteIfExists(copy);
        }
    }

    private void convert(ManifestFile manifest, FileIO io, SectionFile.Writer out) throws IOException {
        SegmentWriter segment = new SegmentWriter(out, this::type);
        try (CloseableIterable<? extends ContentFile<?>> entries = manifest.content() == ManifestContent.DATA
                ? ManifestFiles.read(manifest, io, specs)
                : ManifestFiles.readDeleteManifest(manifest, io, specs)) {
            for (ContentFile<?> file : entries) {
                segment.add(file);
            }
        }
        segment.finish();
    }

    private @Nullable Type type(int column) {
        Type type = schema.findType(column);
        return type == null ? table.schema().findType(column) : type;
    }
}
