package dev.firth.catalog.sql;

import dev.firth.query.Name;
import dev.firth.query.Queries;
import dev.firth.query.syntax.Token;
import dev.firth.storage.ErrorCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The statements that make a table with rows of its own, or change its columns. */
final class TableParser {
    private final Cursor cursor;
    private int lastId;

    TableParser(Cursor cursor) {
        this.cursor = cursor;
    }

    /** What follows the name in {@code CREATE TABLE}. With neither columns nor a query, it is a link. */
    Statement create(Statement.Target target, boolean replace, boolean ifAbsent) {
        List<Types.NestedField> columns = List.of();
        List<String> names = new ArrayList<>();
        if (cursor.peek().is("(") && (cursor.ahead(2).is(",") || cursor.ahead(2).is(")"))) {
            inBrackets(() -> names.add(cursor.name().stored()));
        } else if (cursor.peek().is("(")) {
            columns = fields();
        }
        List<Statement.Partition> partitions = new ArrayList<>();
        cursor.accept("WITH");
        Options options = Options.parse(cursor, TableParser::endsOptions);
        if (cursor.accept("PARTITION BY")) {
            inBrackets(() -> partitions.add(partition()));
            options.addAll(cursor, TableParser::endsOptions);
        }
        Statement.Create create = new Statement.Create(target, replace, ifAbsent, options);
        if (cursor.accept("AS")) {
            List<Token> query = cursor.rest();
            if (!Queries.isQuery(query) || query.get(0).is("EXPLAIN")) {
                throw query.get(0).error("expected a query", "Write AS SELECT …");
            }
            return new Statement.NewTable(create, columns, names, partitions, query);
        } else if (columns.isEmpty() && (!names.isEmpty() || !partitions.isEmpty())) {
            throw cursor.peek().error("expected AS and a query", "Give each column a type, or add AS SELECT …");
        }
        return columns.isEmpty() ? create : new Statement.NewTable(create, columns, names, partitions, List.of());
    }

    /** The changes to columns that follow the name in {@code ALTER TABLE}. None if something else does. */
    List<ColumnChange> alter() {
        List<ColumnChange> changes = new ArrayList<>();
        if (cursor.accept("RENAME COLUMN")) {
            ColumnChange.Column column = column();
            cursor.expect("TO");
            return List.of(new ColumnChange.Rename(column, cursor.name().stored()));
        }
        String verb = cursor.acceptAny("ADD", "DROP", "ALTER", "MODIFY");
        boolean bracketed = !verb.isEmpty() && cursor.accept("(");
        while (!verb.isEmpty() && (changes.isEmpty() || cursor.accept(","))) {
            cursor.accept("COLUMN");
            if (verb.equals("ADD")) {
                boolean ifAbsent = cursor.begins("IF", "NOT EXISTS");
                ColumnChange.Column column = column();
                changes.add(new ColumnChange.Add(
                        column,
                        ifAbsent,
                        field(column.path().get(column.path().size() - 1).stored())));
            } else if (verb.equals("DROP")) {
                boolean ifExists = cursor.begins("IF", "EXISTS");
                changes.add(new ColumnChange.Drop(column(), ifExists));
            } else {
                changes.add(change(column()));
            }
        }
        if (bracketed) {
            cursor.expect(")");
        }
        return changes;
    }

    private static boolean endsOptions(Cursor cursor) {
        return cursor.peek().is("AS")
                || (cursor.peek().is("PARTITION") && cursor.ahead(1).is("BY"));
    }

    private ColumnChange change(ColumnChange.Column column) {
        String nulls = cursor.acceptAny("SET NOT NULL", "NOT NULL", "DROP NOT NULL");
        if (!nulls.isEmpty()) {
            return new ColumnChange.Require(column, !nulls.startsWith("DROP"));
        } else if (cursor.accept("COMMENT")) {
            return new ColumnChange.Comment(column, cursor.string().text());
        } else if (cursor.accept("UNSET COMMENT")) {
            return new ColumnChange.Comment(column, null);
        }
        cursor.acceptAny("SET DATA TYPE", "TYPE");
        return new ColumnChange.Retype(column, type());
    }

    private ColumnChange.Column column() {
        Token at = cursor.peek();
        List<Name> path = new ArrayList<>();
        do {
            path.add(cursor.name());
        } while (cursor.accept("."));
        return new ColumnChange.Column(path, at);
    }

    private Statement.Partition partition() {
        if (!cursor.ahead(1).is("(")) {
            return new Statement.Partition("IDENTITY", 0, column());
        }
        String transform = cursor.expect("IDENTITY", "YEAR", "MONTH", "DAY", "HOUR", "BUCKET", "TRUNCATE");
        cursor.expect("(");
        int width = 0;
        if (transform.equals("BUCKET") || transform.equals("TRUNCATE")) {
            width = number(1, 999_999_999);
            cursor.expect(",");
        }
        ColumnChange.Column column = column();
        cursor.expect(")");
        return new Statement.Partition(transform, width, column);
    }

    private List<Types.NestedField> fields() {
        List<Types.NestedField> fields = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        inBrackets(() -> {
            Token at = cursor.peek();
            String name = cursor.name().stored();
            if (name.isEmpty() || name.indexOf(0) >= 0 || !taken.add(name.toLowerCase(Locale.ROOT))) {
                throw at.error("this name is empty, or another column has it in some case", "Choose another name");
            }
            fields.add(field(name));
        });
        return fields;
    }

    private Types.NestedField field(String name) {
        Type type = type();
        boolean required = cursor.acceptAny("NOT NULL", "NULL").equals("NOT NULL");
        String comment = cursor.accept("COMMENT") ? cursor.string().text() : null;
        required = cursor.accept("NOT NULL") || required;
        if (Stream.of("DEFAULT", "AUTOINCREMENT", "IDENTITY", "PRIMARY", "UNIQUE", "REFERENCES", "CHECK", "COLLATE")
                .anyMatch(cursor.peek()::is)) {
            throw cursor.peek()
                    .error(
                            ErrorCode.UNSUPPORTED_FEATURE,
                            "a column takes only NOT NULL and COMMENT",
                            "Leave " + cursor.peek() + " out");
        }
        return required
                ? Types.NestedField.required(++lastId, name, type, comment)
                : Types.NestedField.optional(++lastId, name, type, comment);
    }

    private Type type() {
        Token name = cursor.word();
        return switch (name.upper()) {
            case "BOOLEAN" -> Types.BooleanType.get();
            case "INT", "INTEGER", "SMALLINT", "TINYINT", "BYTEINT" -> Types.IntegerType.get();
            case "BIGINT", "LONG" -> Types.LongType.get();
            case "REAL", "FLOAT4" -> Types.FloatType.get();
            case "FLOAT", "FLOAT8", "DOUBLE" -> {
                cursor.accept("PRECISION");
                yield Types.DoubleType.get();
            }
            case "NUMBER", "DECIMAL", "DEC", "NUMERIC" -> decimal();
            case "STRING", "VARCHAR", "TEXT", "CHAR", "CHARACTER" -> {
                size(1, 999_999_999, 1);
                yield Types.StringType.get();
            }
            case "BINARY", "VARBINARY" -> {
                size(1, 999_999_999, 1);
                yield Types.BinaryType.get();
            }
            case "FIXED" -> Types.FixedType.ofLength(size(1, 1 << 20, 1));
            case "UUID" -> Types.UUIDType.get();
            case "DATE" -> Types.DateType.get();
            case "TIME" -> {
                size(0, 6, 6);
                yield Types.TimeType.get();
            }
            case "TIMESTAMP", "TIMESTAMP_NTZ", "TIMESTAMPNTZ", "DATETIME" ->
                size(0, 9, 6) > 6 ? Types.TimestampNanoType.withoutZone() : Types.TimestampType.withoutZone();
            case "TIMESTAMP_LTZ", "TIMESTAMP_TZ", "TIMESTAMPLTZ", "TIMESTAMPTZ" ->
                size(0, 9, 6) > 6 ? Types.TimestampNanoType.withZone() : Types.TimestampType.withZone();
            case "VARIANT" -> Types.VariantType.get();
            case "ARRAY", "OBJECT", "STRUCT", "MAP" ->
                cursor.peek().is("(") || name.is("STRUCT") || name.is("MAP") ? nested(name) : Types.VariantType.get();
            default ->
                throw name.error(
                        "there is no type " + name,
                        "Use one such as INT, BIGINT, NUMBER(9,2), DOUBLE, STRING, DATE, TIMESTAMP_LTZ or ARRAY(STRING)");
        };
    }

    private Type nested(Token name) {
        if (name.is("OBJECT") || name.is("STRUCT")) {
            return Types.StructType.of(fields());
        }
        cursor.expect("(");
        Type first = type();
        Type second = name.is("MAP") && cursor.expect(",").equals(",") ? type() : null;
        boolean required = cursor.accept("NOT NULL");
        cursor.expect(")");
        lastId += 2;
        if (second == null) {
            return required ? Types.ListType.ofRequired(lastId, first) : Types.ListType.ofOptional(lastId, first);
        }
        return required
                ? Types.MapType.ofRequired(lastId - 1, lastId, first, second)
                : Types.MapType.ofOptional(lastId - 1, lastId, first, second);
    }

    private Type decimal() {
        if (!cursor.accept("(")) {
            return Types.DecimalType.of(38, 0);
        }
        int precision = number(1, 38);
        int scale = cursor.accept(",") ? number(0, precision) : 0;
        cursor.expect(")");
        return Types.DecimalType.of(precision, scale);
    }

    private int size(int least, int most, int usual) {
        if (!cursor.accept("(")) {
            return usual;
        }
        int size = number(least, most);
        cursor.expect(")");
        return size;
    }

    private int number(int least, int most) {
        Token at = cursor.peek();
        int number = cursor.count();
        if (number < least || number > most) {
            throw at.error("this number is out of range", "Give one from " + least + " to " + most);
        }
        return number;
    }

    private void inBrackets(Runnable item) {
        cursor.expect("(");
        do {
            item.run();
        } while (cursor.accept(","));
        cursor.expect(")");
    }
}
