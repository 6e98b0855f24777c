package dev.firth.overlay;

import dev.firth.formats.iceberg.DoubtfulBounds;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * Plans one page: first its data files, then only the deletes that could be theirs. A position is a manifest's place in
 * the high half, and the number of its live files that come before in the low half.
 */
final class Planner {
    private static final DeleteFile[] NO_DELETES = {};

    private final Manifests manifests;
    private final TableMetadata table;
    private final Scan scan;
    private final Sifter sifter;
    private final Map<Integer, SpecFilter> filters = new HashMap<>();
    private final List<ManifestFile> deleteManifests;
    private final Set<Integer> filtered;

    Planner(Manifests manifests, TableMetadata table, Scan scan, Sifter sifter) {
        this.manifests = manifests;
        this.table = table;
        this.scan = scan;
        this.sifter = sifter;
        manifests.specs().forEach((id, spec) -> filters.put(id, new SpecFilter(spec, scan)));
        this.deleteManifests = matching(manifests.of(ManifestContent.DELETES));
        this.filtered = Binder.boundReferences(scan.schema().asStruct(), List.of(scan.filter()), scan.caseSensitive());
    }

    /** A data file that was chosen, with its statistics still encoded, since its deletes decide which are needed. */
    private record Chosen(Entry entry, @Nullable ByteBuffer statistics) {
        DataFile withStatistics(Set<Integer> columns) {
            return new StoredFile.Data(
                    entry,
                    statistics == null || columns.isEmpty()
                            ? Statistics.NONE
                            : Statistics.read(statistics.duplicate(), columns::contains));
        }
    }

    /** What a manifest gave, and how many of its files were looked at by then. */
    private record Part(List<Chosen> files, int end, boolean whole) {}

    Plan page(long from, int limit) {
        List<ManifestFile> all = manifests.of(ManifestContent.DATA);
        int start = (int) Math.min(from >>> Integer.SIZE, all.size());
        List<ManifestFile> upcoming = matching(all.subList(start, all.size()));
        List<Chosen> chosen = new ArrayList<>();
        long seen = 0;
        for (int place = start, matched = 0; place < all.size(); place++) {
            ManifestFile manifest = all.get(place);
            int first = place == start ? (int) from & Integer.MAX_VALUE : 0;
            if (!filter(manifest).mayMatch(manifest)) {
                seen += count(manifest);
                continue;
            }
            int room = limit - chosen.size();
            Part part = manifests.readFirst(
                    upcoming.subList(matched++, upcoming.size()), blocks -> choose(manifest, blocks, first, room));
            chosen.addAll(part.files());
            seen += part.end() - first;
            if (!part.whole()) {
                return new Plan(
                        tasks(chosen),
                        manifests.specs(),
                        seen - chosen.size(),
                        (long) place << Integer.SIZE | part.end());
            }
        }
        return new Plan(tasks(chosen), manifests.specs(), seen - chosen.size(), Plan.END);
    }

    private List<ManifestFile> matching(List<ManifestFile> candidates) {
        return candidates.stream()
                .filter(manifest -> filter(manifest).mayMatch(manifest))
                .toList();
    }

    private SpecFilter filter(ManifestFile manifest) {
        return Objects.requireNonNull(filters.get(manifest.partitionSpecId()));
    }

    private long count(ManifestFile manifest) {
        return manifest.addedFilesCount() == null || manifest.existingFilesCount() == null
                ? manifests.readFirst(
                        List.of(manifest),
                        blocks -> blocks.stream().mapToLong(Block::rows).sum())
                : (long) manifest.addedFilesCount() + manifest.existingFilesCount();
    }

    private Part choose(ManifestFile manifest, List<Block> blocks, int first, int room) throws IOException {
        SpecFilter filter = filter(manifest);
        boolean keepStatistics =
                !deleteManifests.isEmpty() || !scan.statsColumns().isEmpty();
        List<Chosen> chosen = new ArrayList<>();
        int before = 0;
        for (Block block : blocks) {
            BitSet rows = new BitSet();
            rows.set(Math.max(0, Math.min(first - before, block.rows())), block.rows());
            filter.keepPartitions(block, rows);
            sifter.sift(block, rows);
            for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
                ByteBuffer in = block.row(row);
                Chosen file = new Chosen(Entry.read(in, manifest, filter.blank()), in);
                if (filter.mayMatch(file.withStatistics(filtered))) {
                    if (chosen.size() == room) {
                        return new Part(chosen, before + row, false);
                    }
                    chosen.add(keepStatistics ? file : new Chosen(file.entry(), null));
                }
            }
            before += block.rows();
        }
        return new Part(chosen, before, true);
    }

    private List<FileScanTask> tasks(List<Chosen> chosen) {
        List<DeleteFile> deletes = chosen.isEmpty() || deleteManifests.isEmpty() ? List.of() : deletes(chosen);
        Set<Integer> keys = new HashSet<>();
        deletes.forEach(file -> keys.addAll(Objects.requireNonNullElse(file.equalityFieldIds(), List.of())));
        Map<Integer, Type> doubted = new HashMap<>();
        for (Schema schema : table.schemas()) {
            keys.stream()
                    .filter(id -> DoubtfulBounds.mayMislead(schema.findType(id)))
                    .forEach(id -> doubted.put(id, schema.findType(id)));
        }
        DeleteIndex index = deletes.isEmpty() ? null : new DeleteIndex(deletes, manifests.specs(), table.schemasById());
        List<FileScanTask> tasks = new ArrayList<>(chosen.size());
        for (Chosen file : chosen) {
            tasks.add(filter(file.entry().manifest())
                    .task(
                            file.withStatistics(scan.statsColumns()),
                            index == null ? NO_DELETES : index.of(withTrustedBounds(file, keys, doubted))));
        }
        return tasks;
    }

    /** By a bound that misleads, the index would leave out deletes that apply. */
    private static DataFile withTrustedBounds(Chosen chosen, Set<Integer> keys, Map<Integer, Type> doubted) {
        DataFile file = chosen.withStatistics(keys);
        if (doubted.isEmpty()) {
            return file;
        }
        Set<Integer> trusted = new HashSet<>(keys);
        return trusted.removeIf(id -> DoubtfulBounds.mayMislead(file, id, doubted.get(id)))
                ? file.copyWithStats(trusted)
                : file;
    }

    private List<DeleteFile> deletes(List<Chosen> chosen) {
        int[] targets = chosen.stream()
                .mapToInt(file -> Block.target(file.entry().location()))
                .sorted()
                .toArray();
        IntPredicate wanted = target -> Arrays.binarySearch(targets, target) >= 0;
        List<DeleteFile> deletes = new ArrayList<>();
        for (int i = 0; i < deleteManifests.size(); i++) {
            List<ManifestFile> upcoming = deleteManifests.subList(i, deleteManifests.size());
            deletes.addAll(manifests.readFirst(upcoming, blocks -> deletes(upcoming.get(0), blocks, wanted)));
        }
        return deletes;
    }

    private List<DeleteFile> deletes(ManifestFile manifest, List<Block> blocks, IntPredicate wanted)
            throws IOException {
        SpecFilter filter = filter(manifest);
        List<DeleteFile> deletes = new ArrayList<>();
        for (Block block : blocks) {
            BitSet rows = new BitSet();
            rows.set(0, block.rows());
            block.keepTargets(wanted, rows);
            filter.keepPartitions(block, rows);
            for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
                ByteBuffer in = block.row(row);
                Entry entry = Entry.read(in, manifest, filter.blank());
                // An equality delete removes rows by its keys, whatever its other columns hold. Iceberg holds those
                // against the filter too, which can bring deleted rows back.
                boolean byKeys = entry.content() == FileContent.EQUALITY_DELETES;
                Set<Integer> kept = byKeys
                        ? Set.copyOf(Objects.requireNonNullElse(entry.equalityIds(), List.of()))
                        : Set.of(MetadataColumns.DELETE_FILE_PATH.fieldId());
                DeleteFile file = new StoredFile.Deletes(
                        entry, Statistics.read(in, id -> kept.contains(id) || (!byKeys && filtered.contains(id))));
                if (scan.wholeFiles() || filter.mayMatch(file)) {
                    deletes.add(file.copyWithStats(kept));
                }
            }
        }
        return deletes;
    }
}
