package dev.firth.rows.files;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.variant.Variant;

/** Reads files with parquet-java and DuckDB. */
final class Judges {
    private static Connection duckDb;

    private Judges() {}

    static synchronized List<List<String>> duckDb(String sql, Object... arguments) throws SQLException {
        if (duckDb == null) {
            Properties settings = new Properties();
            settings.setProperty("autoinstall_known_extensions", "false");
            settings.setProperty("autoload_known_extensions", "false");
            duckDb = DriverManager.getConnection("jdbc:duckdb:", settings);
            duckDb("SET TimeZone = 'UTC'");
        }
        List<List<String>> rows = new ArrayList<>();
        try (Statement statement = duckDb.createStatement()) {
            ResultSet result =
                    statement.execute(String.format(Locale.ROOT, sql, arguments)) ? statement.getResultSet() : null;
            while (result != null && result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    static ParquetFileReader open(Path file) throws IOException {
        return ParquetFileReader.open(
                new LocalInputFile(file),
                ParquetReadOptions.builder(new PlainParquetConfiguration())
                        .usePageChecksumVerification(true)
                        .build());
    }

    /** As {@link RandomRows#comparable} has them. */
    static List<Object> parquet(Path file, List<Column> columns) throws IOException {
        List<Object> rows = new ArrayList<>();
        try (ParquetFileReader reader = open(file)) {
            MessageType schema = reader.getFileMetaData().getSchema();
            for (PageReadStore pages; (pages = reader.readNextRowGroup()) != null; ) {
                RecordReader<Group> records = new ColumnIOFactory()
                        .getColumnIO(schema)
                        .getRecordReader(pages, new GroupRecordConverter(schema));
                for (long i = 0; i < pages.getRowCount(); i++) {
                    rows.add(RandomRows.comparable(fields(records.read(), columns)));
                }
            }
        }
        return rows;
    }

    private static Object[] fields(Group group, List<Column> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> group.getFieldRepetitionCount(i) == 0
                        ? null
                        : value(group, i, columns.get(i).type()))
                .toArray();
    }

    private static Object value(Group group, int field, ColumnType type) {
        if (type.kind() == ColumnType.Kind.STRUCT) {
            return fields(group.getGroup(field, 0), type.children());
        } else if (type.isNested()) {
            Group outer = group.getGroup(field, 0);
            return IntStream.range(0, outer.getFieldRepetitionCount(0))
                    .mapToObj(i -> fields(outer.getGroup(0, i), type.children()))
                    .map(item -> type.kind() == ColumnType.Kind.LIST ? item[0] : item)
                    .toList();
        } else if (type.kind() == ColumnType.Kind.VARIANT) {
            Group parts = group.getGroup(field, 0);
            return new dev.firth.rows.Variant(json(new Variant(
                    parts.getBinary("value", 0).getBytes(),
                    parts.getBinary("metadata", 0).getBytes())));
        }
        return switch (group.getType().getType(field).asPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> group.getBoolean(field, 0);
            case FLOAT -> group.getFloat(field, 0);
            case DOUBLE -> group.getDouble(field, 0);
            case INT32 -> Values.ofLong(type, group.getInteger(field, 0));
            case INT64 ->
                StoredNumbers.inNanos(type)
                        ? Values.ofNanos(type, group.getLong(field, 0))
                        : Values.ofLong(type, group.getLong(field, 0));
            default -> {
                byte[] bytes = group.getBinary(field, 0).getBytes();
                yield type.kind() == ColumnType.Kind.DECIMAL
                        ? new BigDecimal(new BigInteger(bytes), type.scale())
                        : Values.ofBytes(type, bytes, 0, bytes.length);
            }
        };
    }

    private static Object json(Variant variant) {
        return switch (variant.getType()) {
            case NULL -> null;
            case STRING -> variant.getString();
            case DOUBLE -> variant.getDouble();
            case DECIMAL4, DECIMAL8, DECIMAL16 -> variant.getDecimal();
            case ARRAY ->
                IntStream.range(0, variant.numArrayElements())
                        .mapToObj(i -> json(variant.getElementAtIndex(i)))
                        .toList();
            case OBJECT ->
                IntStream.range(0, variant.numObjectElements())
                        .mapToObj(variant::getFieldAtIndex)
                        .collect(Collectors.toMap(entry -> entry.key, entry -> json(entry.value)));
            default -> variant.getLong();
        };
    }
}
