package dev.firth.overlay;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** An entry as one of Iceberg's files. Its builders cannot give a file its sequence numbers. */
abstract class StoredFile<F> implements ContentFile<F> {
    final Entry entry;
    private final Statistics statistics;

    private StoredFile(Entry entry, Statistics statistics) {
        this.entry = entry;
        this.statistics = statistics;
    }

    static final class Data extends StoredFile<DataFile> implements DataFile {
        Data(Entry entry, Statistics statistics) {
            super(entry, statistics);
        }

        @Override
        DataFile with(Statistics kept) {
            return new Data(entry, kept);
        }
    }

    static final class Deletes extends StoredFile<DeleteFile> implements DeleteFile {
        Deletes(Entry entry, Statistics statistics) {
            super(entry, statistics);
        }

        @Override
        DeleteFile with(Statistics kept) {
            return new Deletes(entry, kept);
        }

        @Override
        public @Nullable String referencedDataFile() {
            return entry.referencedFile();
        }

        @Override
        public @Nullable Long contentOffset() {
            return entry.contentOffset();
        }

        @Override
        public @Nullable Long contentSizeInBytes() {
            return entry.contentSize();
        }
    }

    abstract F with(Statistics kept);

    @Override
    public F copy() {
        return with(statistics);
    }

    @Override
    public F copyWithoutStats() {
        return with(Statistics.NONE);
    }

    @Override
    public F copyWithStats(Set<Integer> columns) {
        return with(statistics.only(columns));
    }

    @Override
    public String manifestLocation() {
        return entry.manifest().path();
    }

    @Override
    public @Nullable Long pos() {
        return entry.position();
    }

    @Override
    public int specId() {
        return entry.manifest().partitionSpecId();
    }

    @Override
    public FileContent content() {
        return entry.content();
    }

    @Override
    @SuppressWarnings("deprecation")
    public CharSequence path() {
        return entry.location();
    }

    @Override
    public FileFormat format() {
        return entry.format();
    }

    @Override
    public StructLike partition() {
        return entry.partition();
    }

    @Override
    public long recordCount() {
        return entry.records();
    }

    @Override
    public long fileSizeInBytes() {
        return entry.size();
    }

    @Override
    public @Nullable Map<Integer, Long> columnSizes() {
        return statistics.sizes();
    }

    @Override
    public @Nullable Map<Integer, Long> valueCounts() {
        return statistics.values();
    }

    @Override
    public @Nullable Map<Integer, Long> nullValueCounts() {
        return statistics.nulls();
    }

    @Override
    public @Nullable Map<Integer, Long> nanValueCounts() {
        return statistics.nans();
    }

    @Override
    public @Nullable Map<Integer, ByteBuffer> lowerBounds() {
        return statistics.lower();
    }

    @Override
    public @Nullable Map<Integer, ByteBuffer> upperBounds() {
        return statistics.upper();
    }

    @Override
    public @Nullable ByteBuffer keyMetadata() {
        return entry.keyMetadata();
    }

    @Override
    public @Nullable List<Long> splitOffsets() {
        return entry.splitOffsets();
    }

    @Override
    public @Nullable List<Integer> equalityFieldIds() {
        return entry.equalityIds();
    }

    @Override
    public @Nullable Integer sortOrderId() {
        return entry.sortOrder();
    }

    @Override
    public @Nullable Long dataSequenceNumber() {
        return entry.dataSequence();
    }

    @Override
    public @Nullable Long fileSequenceNumber() {
        return entry.fileSequence();
    }

    @Override
    public @Nullable Long firstRowId() {
        return entry.firstRowId();
    }

    @Override
    public String toString() {
        return entry.location();
    }
}
