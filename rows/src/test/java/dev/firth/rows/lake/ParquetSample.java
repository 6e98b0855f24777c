package dev.firth.rows.lake;

import dev.firth.testkit.Bytes;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Random rows of every type, which parquet-java writes in a layout that the seed chooses. */
final class ParquetSample {
    private static final List<CompressionCodecName> CODECS = List.of(
            CompressionCodecName.UNCOMPRESSED,
            CompressionCodecName.SNAPPY,
            CompressionCodecName.GZIP,
            CompressionCodecName.ZSTD,
            CompressionCodecName.LZ4_RAW);

    /** A type, with {@code %s} for the name, and what is stored and meant for any 64 bits. */
    private record Leaf(String type, Function<Long, Object> stored, Function<Long, Object> meant) {}

    private static final List<Leaf> LEAVES = List.of(
            same("boolean %s", n -> n < 0),
            same("int32 %s", n -> n.intValue()),
            same("int64 %s", n -> n),
            same("float %s", n -> Float.intBitsToFloat(n.intValue())),
            same("double %s", n -> Double.longBitsToDouble(n)),
            same("int32 %s (INTEGER(8,true))", n -> (int) n.byteValue()),
            same("int32 %s (INTEGER(8,false))", n -> n.intValue() & 0xFF),
            same("int32 %s (INTEGER(16,false))", n -> n.intValue() & 0xFFFF),
            new Leaf("int32 %s (INTEGER(32,false))", n -> n.intValue(), n -> n & 0xFFFF_FFFFL),
            new Leaf("int64 %s (INTEGER(64,false))", n -> n, n -> new BigDecimal(Long.toUnsignedString(n))),
            new Leaf("int32 %s (DECIMAL(9,2))", n -> (int) (n >> 35), n -> BigDecimal.valueOf(n >> 35, 2)),
            new Leaf("int64 %s (DECIMAL(18,18))", n -> n >> 5, n -> BigDecimal.valueOf(n >> 5, 18)),
            new Leaf("binary %s (DECIMAL(38,3))", n -> wide(n).toByteArray(), n -> new BigDecimal(wide(n), 3)),
            new Leaf(
                    "fixed_len_byte_array(16) %s (DECIMAL(38,0))",
                    n -> padded(wide(n), 16), n -> new BigDecimal(wide(n))),
            new Leaf(
                    "fixed_len_byte_array(9) %s (DECIMAL(20,1))",
                    n -> padded(BigInteger.valueOf(n), 9), n -> BigDecimal.valueOf(n, 1)),
            new Leaf("int32 %s (DATE)", n -> n.intValue(), n -> LocalDate.ofEpochDay(n.intValue())),
            new Leaf(
                    "int32 %s (TIME(MILLIS,true))",
                    n -> (int) (n >>> 38), n -> LocalTime.ofNanoOfDay((n >>> 38) * 1_000_000)),
            new Leaf("int64 %s (TIME(MICROS,false))", n -> n >>> 28, n -> LocalTime.ofNanoOfDay((n >>> 28) * 1000)),
            new Leaf("int64 %s (TIME(NANOS,false))", n -> n >>> 18, n -> LocalTime.ofNanoOfDay(n >>> 18)),
            new Leaf("int64 %s (TIMESTAMP(MILLIS,true))", n -> n >> 12, n -> Instant.ofEpochMilli(n >> 12)),
            new Leaf(
                    "int64 %s (TIMESTAMP(MICROS,false))",
                    n -> n,
                    n -> LocalDateTime.ofInstant(
                            Instant.ofEpochSecond(n / 1_000_000, n % 1_000_000 * 1000), ZoneOffset.UTC)),
            new Leaf("int64 %s (TIMESTAMP(NANOS,true))", n -> n, n -> Instant.EPOCH.plusNanos(n)),
            new Leaf(
                    "int96 %s",
                    n -> new NanoTime(2_440_588 + n.shortValue(), n >>> 18)
                            .toBinary()
                            .getBytes(),
                    n -> Instant.ofEpochSecond(n.shortValue() * 86_400L, n >>> 18)),
            same("binary %s (STRING)", n -> n == 0 ? "" : "é\uFFFD😀" + n),
            new Leaf("binary %s (STRING)", ParquetSample::broken, n -> Bytes.of(broken(n))),
            new Leaf("binary %s", n -> wide(n).toByteArray(), n -> Bytes.of(wide(n).toByteArray())),
            new Leaf("fixed_len_byte_array(16) %s", n -> padded(wide(n), 16), n -> Bytes.of(padded(wide(n), 16))),
            new Leaf(
                    "fixed_len_byte_array(16) %s (UUID)",
                    n -> ByteBuffer.allocate(16).putLong(n).putLong(~n).array(), n -> new UUID(n, ~n).toString()));

    private ParquetSample() {}

    /** Returns the rows. The last leaf is there a second time, repeated. */
    static List<Row> write(Path file, int seed, int count, boolean checksums) throws IOException {
        Random random = new Random(seed * 7919L);
        List<Leaf> leaves = new ArrayList<>(LEAVES);
        leaves.add(LEAVES.get(seed % LEAVES.size()));
        StringBuilder text = new StringBuilder("message m {");
        List<List<Long>> columns = new ArrayList<>();
        for (int i = 0; i < leaves.size(); i++) {
            boolean optional = random.nextInt(3) > 0;
            text.append(i == LEAVES.size() ? " repeated " : optional ? " optional " : " required ")
                    .append(leaves.get(i).type.replace("%s", "c" + i))
                    .append(';');
            columns.add(column(random, count, optional));
        }
        MessageType schema = MessageTypeParser.parseMessageType(text + " }");
        List<Row> rows = new ArrayList<>();
        ExampleParquetWriter.Builder builder = builder(file, schema)
                .withWriterVersion(seed % 2 == 0 ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
                .withDictionaryEncoding(seed % 3 > 0)
                .withDictionaryPageSize(seed % 3 == 1 ? 1 << 20 : 400)
                .withCompressionCodec(CODECS.get(seed % CODECS.size()))
                .withPageWriteChecksumEnabled(checksums)
                .withMinRowCountForPageSizeCheck(1)
                .withPageRowCountLimit(List.of(13, 100, 20_000).get(random.nextInt(3)))
                .withRowGroupRowCountLimit(random.nextBoolean() ? count : count / 3 + 1);
        for (int i = 0; i < leaves.size(); i++) {
            builder.withByteStreamSplitEncoding("c" + i, random.nextInt(3) == 0);
        }
        try (ParquetWriter<Group> writer = builder.build()) {
            for (int row = 0; row < count; row++) {
                Group group = new SimpleGroup(schema);
                Map<String, Object> values = new LinkedHashMap<>();
                for (int i = 0; i < leaves.size(); i++) {
                    Long bits = columns.get(i).get(row);
                    Object meant = bits == null ? null : leaves.get(i).meant.apply(bits);
                    int copies = bits == null ? 0 : i < LEAVES.size() ? 1 : 2;
                    for (int copy = 0; copy < copies; copy++) {
                        add(group, i, leaves.get(i).stored.apply(bits));
                    }
                    values.put("c" + i, i < LEAVES.size() ? meant : Collections.nCopies(copies, meant));
                }
                writer.write(group);
                rows.add(new Row(values));
            }
        }
        return rows;
    }

    static ExampleParquetWriter.Builder builder(Path file, MessageType schema) {
        return ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new Configuration(false))
                .withType(schema);
    }

    /** Stretches of nulls, of one value, of a few and of any. The early ones repeat, so that a dictionary pays. */
    private static List<Long> column(Random random, int count, boolean optional) {
        long[] few = {0, -1, Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong(), 1000, 0x7FF8_0000_7FC0_0000L};
        List<Long> values = new ArrayList<>();
        while (values.size() < count) {
            int style = random.nextInt(values.size() < count / 3 ? 3 : 5);
            long repeated = few[random.nextInt(few.length)];
            for (int left = 1 + random.nextInt(count / (random.nextBoolean() ? 2 : 20)); left > 0; left--) {
                long value = style == 1
                        ? repeated
                        : style == 2 ? few[random.nextInt(few.length)] : random.nextLong() >> random.nextInt(64);
                values.add(optional && (style == 0 || (style % 2 == 0 && random.nextInt(4) == 0)) ? null : value);
            }
        }
        return values;
    }

    private static void add(Group group, int index, Object value) {
        if (value instanceof Boolean truth) {
            group.add(index, truth);
        } else if (value instanceof Integer number) {
            group.add(index, number);
        } else if (value instanceof Long number) {
            group.add(index, number);
        } else if (value instanceof Float number) {
            group.add(index, number);
        } else if (value instanceof Double number) {
            group.add(index, number);
        } else {
            group.add(
                    index,
                    value instanceof String text
                            ? Binary.fromString(text)
                            : Binary.fromConstantByteArray((byte[]) value));
        }
    }

    private static Leaf same(String type, Function<Long, Object> value) {
        return new Leaf(type, value, value);
    }

    private static BigInteger wide(long bits) {
        return BigInteger.valueOf(bits).shiftLeft((int) (bits & 31));
    }

    private static byte[] broken(long bits) {
        return new byte[] {'a', (byte) (bits | 0x80)};
    }

    private static byte[] padded(BigInteger value, int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = value.shiftRight(8 * (length - 1 - i)).byteValue();
        }
        return bytes;
    }
}
