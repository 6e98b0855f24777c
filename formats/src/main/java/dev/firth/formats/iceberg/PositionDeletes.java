package dev.firth.formats.iceberg;

import dev.firth.formats.delta.DeletionVector;
import dev.firth.formats.parquet.MemoryParquet;
import java.util.Map;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/**
 * Encodes a position delete file. Iceberg's own writer builds a Hadoop configuration for each file, which costs more
 * than a small file does, and a table can have a vector on every data file.
 */
final class PositionDeletes {
    static final int PATH_ID = 2147483546;
    private static final int POSITION_ID = 2147483545;

    private static final MessageType SCHEMA = new MessageType(
            "table",
            Types.required(PrimitiveTypeName.BINARY)
                    .as(LogicalTypeAnnotation.stringType())
                    .id(PATH_ID)
                    .named("file_path"),
            Types.required(PrimitiveTypeName.INT64).id(POSITION_ID).named("pos"));

    private PositionDeletes() {}

    static byte[] encode(String dataFile, DeletionVector vector) {
        Binary path = Binary.fromString(dataFile);
        return MemoryParquet.<Long>encode(
                SCHEMA,
                Map.of("delete-type", "position"),
                builder -> builder.withDictionaryEncoding("pos", false).withRowGroupSize(16L << 20),
                (position, out) -> {
                    out.startField("file_path", 0);
                    out.addBinary(path);
                    out.endField("file_path", 0);
                    out.startField("pos", 1);
                    out.addLong(position);
                    out.endField("pos", 1);
                },
                writer -> vector.forEach(writer::accept));
    }
}
