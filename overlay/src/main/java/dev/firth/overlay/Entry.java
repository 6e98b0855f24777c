package dev.firth.overlay;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionData;
import org.jspecify.annotations.Nullable;

/** What a manifest says of a live file, but for its statistics, with all that it inherits filled in. */
record Entry(
        ManifestFile manifest,
        FileContent content,
        FileFormat format,
        String location,
        PartitionData partition,
        long records,
        long size,
        @Nullable Long position,
        @Nullable Long dataSequence,
        @Nullable Long fileSequence,
        @Nullable Long firstRowId,
        @Nullable Integer sortOrder,
        @Nullable ByteBuffer keyMetadata,
        @Nullable List<Long> splitOffsets,
        @Nullable List<Integer> equalityIds,
        @Nullable String referencedFile,
        @Nullable Long contentOffset,
        @Nullable Long contentSize) {

    static void write(ContentFile<?> file, Encoder out) {
        out.number(file.content().id()).text(file.format().name()).text(file.location());
        Values.writeTuple(file.partition(), out);
        out.number(file.recordCount()).number(file.fileSizeInBytes()).optional(file.pos());
        out.optional(file.dataSequenceNumber())
                .optional(file.fileSequenceNumber())
                .optional(file.firstRowId());
        Values.write(file.sortOrderId(), out);
        Values.write(file.keyMetadata(), out);
        writeList(file.splitOffsets(), out);
        writeList(file.equalityFieldIds(), out);
        DeleteFile deletes = file instanceof DeleteFile known ? known : null;
        Values.write(deletes == null ? null : deletes.referencedDataFile(), out);
        out.optional(deletes == null ? null : deletes.contentOffset());
        out.optional(deletes == null ? null : deletes.contentSizeInBytes());
    }

    static Entry read(ByteBuffer in, ManifestFile manifest, PartitionData blank) {
        return new Entry(
                manifest,
                FileContent.fromId(Encoder.readInt(in)),
                FileFormat.valueOf(Encoder.readText(in)),
                Encoder.readText(in),
                Values.readTuple(in, blank.copy()),
                Encoder.readNumber(in),
                Encoder.readNumber(in),
                Encoder.readOptional(in),
                Encoder.readOptional(in),
                Encoder.readOptional(in),
                Encoder.readOptional(in),
                (Integer) Values.read(in),
                (ByteBuffer) Values.read(in),
                readList(in, Long.class),
                readList(in, Integer.class),
                (String) Values.read(in),
                Encoder.readOptional(in),
                Encoder.readOptional(in));
    }

    private static void writeList(@Nullable List<?> values, Encoder out) {
        out.number(values == null ? 0 : values.size() + 1);
        if (values != null) {
            values.forEach(value -> Values.write(value, out));
        }
    }

    private static <T> @Nullable List<T> readList(ByteBuffer in, Class<T> type) {
        int size = Encoder.readInt(in) - 1;
        if (size < 0) {
            return null;
        }
        List<T> values = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            values.add(type.cast(Values.read(in)));
        }
        return List.copyOf(values);
    }
}
