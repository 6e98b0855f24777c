package dev.firth.copy.snowflake;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.WriterCalendar;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.jdbc.SnowflakeColumn;
import dev.firth.rows.jdbc.SnowflakeFiles;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Tells from their footers whether Snowflake would load Parquet files with the values that Firth reads in them. */
final class ParquetReading {
    private ParquetReading() {}

    static DirectLoad.Reading of(
            ObjectStore store, List<ObjectInfo> files, List<Column> read, List<SnowflakeColumn> columns)
            throws Obstacle {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < read.size(); i++) {
            Column column = read.get(i);
            Obstacle.unless(
                    fits(column.type(), columns.get(i).type()),
                    "Snowflake could change a value of " + column.name() + " on its way from " + column.type() + " to "
                            + columns.get(i).declared());
            values.add(columns.get(i).convert("$1:\"" + column.name().replace("\"", "\"\"") + '"'));
        }
        long rows = 0;
        for (ObjectInfo listed : files) {
            ParquetFile file = ParquetFile.open(store, listed.location(), listed.size());
            for (String codec : file.codecs()) {
                Obstacle.unless(
                        codec.equals("UNCOMPRESSED") || codec.equals("SNAPPY"),
                        file.location() + " is compressed with " + codec.toLowerCase(Locale.ROOT));
            }
            for (Column column : read) {
                check(file, column);
            }
            rows += file.rowCount();
        }
        return new DirectLoad.Reading(rows, values, SnowflakeFiles.PARQUET);
    }

    private static void check(ParquetFile file, Column column) throws Obstacle {
        int position = file.root().indexOf(column.name());
        Obstacle.unless(
                position >= 0,
                file.location() + " lacks the column " + column.name() + ", which its folder or another file has");
        FileField field = file.root().children().get(position);
        Kind kind = column.type().kind();
        Obstacle.unless(
                field.shape() == FileField.Shape.PRIMITIVE
                        && (!(kind == Kind.STRING || kind == Kind.FLOAT)
                                || field.type().asPrimitiveType().getPrimitiveTypeName()
                                        != PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY),
                "Snowflake would read the column " + column.name() + " as another type");
        WriterCalendar calendar = WriterCalendar.of(file, ZoneOffset.UTC);
        boolean int96 = field.type().asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT96;
        Obstacle.unless(
                !(kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT)
                        || !(int96 ? calendar.hybridInt96() : calendar.hybrid()),
                file.location() + " has its dates in the Julian calendar");
    }

    /** A value that is too great or too long is an error to Snowflake. It is the last digits that go without a word. */
    private static boolean fits(ColumnType given, ColumnType held) {
        return switch (given.kind()) {
            case BOOLEAN, DOUBLE, STRING, BINARY, DATE -> held.kind() == given.kind();
            case FLOAT -> held.kind() == Kind.FLOAT || held.kind() == Kind.DOUBLE;
            case INTEGER, DECIMAL ->
                (held.kind() == Kind.INTEGER || held.kind() == Kind.DECIMAL) && given.scale() <= held.scale();
            case TIME, TIMESTAMP, INSTANT -> held.kind() == given.kind() && given.precision() <= held.precision();
            case NULL, VARIANT, LIST, MAP, STRUCT, OTHER -> false;
        };
    }
}
