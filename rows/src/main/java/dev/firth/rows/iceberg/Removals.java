package dev.firth.rows.iceberg;

import dev.firth.rows.Batch;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Vector;
import dev.firth.rows.files.BatchEncoder;
import dev.firth.rows.files.FileFacts;
import dev.firth.rows.files.ParquetFormat;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * How a commit takes rows out of a table.
 *
 * @param files the data files that go
 * @param deletes the new deletion vectors or position delete files
 * @param superseded the earlier ones, which the new ones include
 */
record Removals(List<DataFile> files, List<DeleteFile> deletes, List<DeleteFile> superseded) {
    static final Removals NONE = new Removals(List.of(), List.of(), List.of());

    private static final Schema POSITIONS =
            new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);

    /** For files whose other rows were written again. */
    static Removals ofWhole(List<TargetFile> touched) {
        return new Removals(touched.stream().map(TargetFile::entry).toList(), List.of(), List.of());
    }

    /** Writes a vector or a delete file for each, with its earlier position deletes. One that has no row left goes. */
    static Removals byPosition(List<TargetFile> touched, TableMetadata table, NewFiles written, String compression) {
        Removals all = new Removals(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        FileIO io = written.io();
        @SuppressWarnings("deprecation") // The other constructor loads classes that the table's properties name.
        BaseDVFileWriter vectors =
                new BaseDVFileWriter(() -> io.newOutputFile(written.dataFile(".puffin")), path -> null);
        try {
            for (TargetFile file : touched) {
                DataFile entry = file.entry();
                BitSet positions = withEarlier(file, io);
                file.positionDeletes().stream()
                        .filter(ContentFileUtil::isFileScoped)
                        .forEach(all.superseded::add);
                if (positions.cardinality() == entry.recordCount()) {
                    all.files.add(entry);
                } else if (table.formatVersion() >= 3) {
                    positions.stream()
                            .forEach(position -> vectors.delete(
                                    entry.location(), position, table.spec(entry.specId()), entry.partition()));
                } else {
                    all.deletes.add(deleteFile(entry, positions, table, written, compression));
                }
            }
            vectors.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        all.deletes.addAll(vectors.result().deleteFiles());
        return all;
    }

    boolean isEmpty() {
        return files.isEmpty() && deletes.isEmpty();
    }

    private static BitSet withEarlier(TargetFile file, FileIO io) {
        BitSet positions = (BitSet) file.deleted().clone();
        if (!file.positionDeletes().isEmpty()) {
            PositionDeleteIndex earlier = new BaseDeleteLoader(
                            delete -> io.newInputFile(delete.location(), delete.fileSizeInBytes()))
                    .loadPositionDeletes(file.positionDeletes(), file.entry().location());
            earlier.forEach(position -> {
                if (position < file.entry().recordCount()) {
                    positions.set(Math.toIntExact(position));
                }
            });
        }
        return positions;
    }

    private static DeleteFile deleteFile(
            DataFile entry, BitSet positions, TableMetadata table, NewFiles written, String compression)
            throws IOException {
        Path draft = Files.createTempFile("firth-", ".parquet");
        try {
            FileFacts facts = encode(entry.location(), positions, draft, compression);
            return FileMetadata.deleteFileBuilder(table.spec(entry.specId()))
                    .ofPositionDeletes()
                    .withPath(written.upload(draft))
                    .withFormat(FileFormat.PARQUET)
                    .withPartition(entry.partition())
                    .withFileSizeInBytes(facts.bytes())
                    .withMetrics(new LeafMetrics(POSITIONS, MetricsConfig.forPositionDelete()).of(facts))
                    .withReferencedDataFile(entry.location())
                    .build();
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static FileFacts encode(String dataFile, BitSet positions, Path draft, String compression)
            throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft))) {
            BatchEncoder encoder = new ParquetFormat(
                            POSITIONS.columns().stream()
                                    .map(TableWriter::stored)
                                    .toList(),
                            compression)
                    .start(out);
            long[] values = new long[Batch.USUAL_SIZE];
            List<Vector> vectors =
                    List.of(new Vector.Constant(dataFile), new Vector.Longs(ColumnType.LONG, values, null));
            for (int next = positions.nextSetBit(0); next >= 0; ) {
                int size = 0;
                for (; next >= 0 && size < values.length; next = positions.nextSetBit(next + 1)) {
                    values[size++] = next;
                }
                encoder.write(new Batch(size, vectors, null));
            }
            return encoder.finish();
        }
    }
}
