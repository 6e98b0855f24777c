package dev.firth.bridge.reverse;

import dev.firth.formats.delta.FileKey;
import dev.firth.storage.Location;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** Delete files, indexed by Iceberg's rules for which data files they apply to. */
final class Deletes {
    private final TableMetadata table;
    private final Map<FileKey, List<Delete>> byFile = new HashMap<>();
    private final Map<String, List<Delete>> byPartition = new HashMap<>();
    private final List<Delete> global = new ArrayList<>();
    private final Map<String, Location> locations = new HashMap<>();
    private long leastSequence = Long.MAX_VALUE;

    /**
     * Small, as a table can have one for each data file.
     *
     * @param size of a vector its own, and otherwise the file's
     * @param target the hash of the one data file that it names, as it spells that
     * @param equality the whole entry of an equality delete
     */
    record Delete(
            Location file,
            FileFormat format,
            long offset,
            long size,
            long rows,
            long sequence,
            @Nullable FileKey target,
            @Nullable DeleteFile equality) {
        boolean isVector() {
            return format == FileFormat.PUFFIN;
        }
    }

    Deletes(TableMetadata table) {
        this.table = table;
    }

    void add(DeleteFile file) {
        boolean equality = file.content() == FileContent.EQUALITY_DELETES;
        boolean vector = file.format() == FileFormat.PUFFIN;
        String target = equality ? null : ContentFileUtil.referencedDataFileLocation(file);
        Delete delete = new Delete(
                locations.computeIfAbsent(file.location(), Location::parse),
                file.format(),
                vector ? file.contentOffset() : 0,
                vector ? file.contentSizeInBytes() : file.fileSizeInBytes(),
                file.recordCount(),
                Manifests.sequence(file),
                target == null ? null : FileKey.of(target),
                equality ? file : null);
        leastSequence = Math.min(leastSequence, delete.sequence);
        if (target != null) {
            byFile.computeIfAbsent(Manifests.key(target), first -> new ArrayList<>(1))
                    .add(delete);
        } else if (equality && table.spec(file.specId()).isUnpartitioned()) {
            global.add(delete);
        } else {
            byPartition
                    .computeIfAbsent(partition(file), first -> new ArrayList<>())
                    .add(delete);
        }
    }

    /** Whether each names one data file, and has at least this sequence number. */
    boolean allNameTheirFile(long sequence) {
        return global.isEmpty() && byPartition.isEmpty() && leastSequence >= sequence;
    }

    Set<FileKey> namedFiles() {
        return byFile.keySet();
    }

    List<Delete> naming(FileKey file) {
        return byFile.getOrDefault(file, List.of());
    }

    List<Delete> of(DataFile file) {
        List<Delete> found = new ArrayList<>(global);
        if (!byPartition.isEmpty()) {
            found.addAll(byPartition.getOrDefault(partition(file), List.of()));
        }
        if (!byFile.isEmpty()) {
            FileKey spelling = FileKey.of(file.location());
            naming(Manifests.key(file.location())).stream()
                    .filter(delete -> spelling.equals(delete.target))
                    .forEach(found::add);
        }
        long sequence = Manifests.sequence(file);
        found.removeIf(delete -> delete.equality == null ? delete.sequence < sequence : delete.sequence <= sequence);
        return found;
    }

    /** The same text for files of the same spec and partition. */
    static String partition(ContentFile<?> file) {
        List<@Nullable Object> values = new ArrayList<>(List.of(file.specId()));
        for (int i = 0; i < file.partition().size(); i++) {
            Object value = KeyValues.of(file.partition().get(i, Object.class));
            values.add(
                    value instanceof ByteBuffer bytes
                            ? "x" + HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes))
                            : value);
        }
        return values.toString();
    }
}
