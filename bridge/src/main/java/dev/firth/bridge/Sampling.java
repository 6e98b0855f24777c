package dev.firth.bridge;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.delta.StatsTranslator;
import dev.firth.formats.delta.TableFeature;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.iceberg.Partition;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Chooses the footers that one snapshot reads: those that the log gives reason to doubt, about {@value #SAMPLE} chosen by
 * the hash of their paths, and the first file of up to {@value #KINDS} kinds. A kind is a commit, a set of columns with
 * statistics, and a length of file name, which together set writers and eras apart.
 *
 * <p>As soon as one footer shows a fault, all are read. If some were skipped by then, the snapshot is begun again. Safe
 * for many threads.
 */
final class Sampling {
    private static final int SAMPLE = 128;
    static final int KINDS = 64;

    /** Thrown to begin a snapshot again, reading every footer. */
    static final class ReadAll extends RuntimeException {
        private static final long serialVersionUID = 1L;

        ReadAll() {
            super(null, null, false, false);
        }
    }

    private final Layout layout;
    private final boolean forPyIceberg;
    private final long threshold;
    private final Set<Long> kinds = ConcurrentHashMap.newKeySet();
    private volatile boolean all;
    private volatile boolean skippedAny;
    private volatile boolean inDoubt;

    Sampling(Layout layout, Settings settings, long filesAtMost, boolean inDoubt) {
        this.layout = layout;
        this.forPyIceberg = settings.reader() == Reader.PYICEBERG;
        this.inDoubt = inDoubt;
        this.all = inDoubt || settings.checkFooters() || filesAtMost <= SAMPLE || schemaRaisesDoubt();
        this.threshold = Long.MAX_VALUE / Math.max(filesAtMost, SAMPLE) * SAMPLE;
    }

    /** Whether a footer has shown a fault, in this snapshot or before. */
    boolean inDoubt() {
        return inDoubt;
    }

    /** {@code stats} has just translated the file. */
    boolean wants(AddFile file, FileKey key, Partition partition, StatsTranslator stats) {
        if (all || (key.low() >>> 1) < threshold || stats.rows() <= 0 || stats.showsEarlyTimes()) {
            return true;
        }
        boolean troublesPyIceberg = stats.showsTimesBeyondNanos();
        for (int i = 0; i < layout.partitionColumns().size(); i++) {
            troublesPyIceberg |=
                    PyIcebergFaults.isSuspect(layout.partitionColumns().get(i), partition.get(i));
        }
        String path = file.location().key();
        if ((troublesPyIceberg && forPyIceberg) || FileInspector.hasCuttingCharacter(path)) {
            return true;
        }
        long kind = (file.version() * 31 + stats.shape()) * 1021 + (path.length() - path.lastIndexOf('/'));
        if (kinds.size() < KINDS && kinds.add(troublesPyIceberg ? ~kind : kind)) {
            return true;
        }
        if (!skippedAny) {
            skippedAny = true;
        }
        // Doubt may have been raised since the first test, by a thread that saw nothing skipped.
        return all;
    }

    /** From now on every footer is read, in later snapshots too. */
    void raiseDoubt() {
        inDoubt = true;
        if (!all) {
            all = true;
            if (skippedAny) {
                throw new ReadAll();
            }
        }
    }

    private boolean schemaRaisesDoubt() {
        boolean mapped = layout.state().mapping() != TableState.Mapping.NONE;
        long withIds = 0;
        boolean findsByName = false;
        for (Column column : layout.allColumns()) {
            boolean itemsLackIds =
                    mapped && column.isCollection() && column.items().delta().id() == null;
            if (DeltaTypes.hasAwkwardPast(column)
                    || (forPyIceberg && column.isCollectionOfStructs())
                    || (itemsLackIds && !column.items().type().isNestedType())
                    || (column.type().isVariantType()
                            && layout.state().protocol().supports(TableFeature.VARIANT_SHREDDING))) {
                return true;
            }
            if (column.delta().id() != null) {
                withIds++;
                findsByName |= !column.physicalName().startsWith("col-");
            }
            findsByName |= itemsLackIds;
        }
        // PyIceberg needs the names of dropped columns, and only the files that hold them know those.
        return forPyIceberg
                && mapped
                && ((findsByName && withIds < layout.state().maxColumnId())
                        || !PyIcebergFaults.fieldsFoundByName(layout.columns()).isEmpty());
    }
}
