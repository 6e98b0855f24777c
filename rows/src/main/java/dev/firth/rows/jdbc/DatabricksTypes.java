package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads a type as Spark's {@code typeof} spells it. JDBC's metadata does not tell the parts of a nested one. */
final class DatabricksTypes {
    private static final Pattern SCALAR = Pattern.compile("([a-z_]+)(?:\\((\\d+),(\\d+)\\)|\\([^)]*\\))?[\\w .]*");

    private final String text;
    private int at;

    private DatabricksTypes(String text) {
        this.text = text;
    }

    static List<SqlColumn> columns(Session session, String from) throws SQLException {
        List<String> names = session.query(Relation.empty(from), false, result -> {
            List<String> labels = new ArrayList<>();
            while (labels.size() < result.getMetaData().getColumnCount()) {
                String label = result.getMetaData().getColumnLabel(labels.size() + 1);
                if (labels.stream().anyMatch(label::equalsIgnoreCase)) {
                    throw DatabaseErrors.repeatedColumn(label);
                }
                labels.add(label);
            }
            return labels;
        });
        // An aggregate, so that there is one row also where the relation has none.
        String types = names.stream()
                .map(name -> isSubstituted(name)
                        ? "'unnameable'"
                        : "typeof(first(" + DatabricksDialect.SYNTAX.name(name) + "))")
                .collect(Collectors.joining(
                        ", ", "SELECT count(*), ", " FROM (" + Relation.empty(from) + ") firth_none"));
        List<String> spelt = session.texts(types).get(0);
        return IntStream.range(0, names.size())
                .mapToObj(i -> new SqlColumn(names.get(i), parse(spelt.get(i + 1))))
                .toList();
    }

    /** Spark replaces variables before it parses, so such a name would become another. */
    static boolean isSubstituted(String name) {
        return name.contains("${");
    }

    /** Fields are spelt with no quotes, so a colon in a name makes the type unreadable. */
    static SqlType parse(String text) {
        DatabricksTypes parser = new DatabricksTypes(text);
        SqlType type = parser.type();
        return type.kind() == Kind.OTHER || parser.at != text.length() || isSubstituted(text)
                ? SqlType.other(text)
                : type;
    }

    private SqlType type() {
        if (take("array<")) {
            return closed(SqlType.list(type()));
        } else if (take("map<")) {
            SqlType key = type();
            return take(",") ? closed(SqlType.map(key, type())) : SqlType.other(text);
        } else if (take("struct<")) {
            List<SqlColumn> fields = new ArrayList<>();
            while (fields.isEmpty() ? !text.startsWith(">", at) : take(",")) {
                int colon = text.indexOf(':', at);
                if (colon < 0) {
                    return SqlType.other(text);
                }
                String name = text.substring(at, colon);
                at = colon + 1;
                fields.add(new SqlColumn(name, type()));
            }
            return closed(SqlType.struct(fields));
        }
        Matcher scalar = SCALAR.matcher(text).region(at, text.length());
        if (!scalar.lookingAt()) {
            return SqlType.other(text);
        }
        at = scalar.end();
        return SqlType.of(scalar(scalar), scalar.group(1));
    }

    private static ColumnType scalar(Matcher type) {
        return switch (type.group(1)) {
            case "void" -> ColumnType.NULL;
            case "boolean" -> ColumnType.BOOLEAN;
            case "tinyint" -> ColumnType.of(Kind.INTEGER, 8);
            case "smallint" -> ColumnType.of(Kind.INTEGER, 16);
            case "int" -> ColumnType.INT;
            case "bigint" -> ColumnType.LONG;
            case "decimal" ->
                type.group(2) == null
                        ? ColumnType.other(type.group())
                        : ColumnType.decimal(Integer.parseInt(type.group(2)), Integer.parseInt(type.group(3)));
            case "float" -> ColumnType.FLOAT;
            case "double" -> ColumnType.DOUBLE;
            case "string", "varchar", "char" -> ColumnType.STRING;
            case "binary" -> ColumnType.BINARY;
            case "date" -> ColumnType.DATE;
            case "timestamp" -> ColumnType.INSTANT;
            case "timestamp_ntz" -> ColumnType.TIMESTAMP;
            case "variant" -> ColumnType.VARIANT;
            default -> ColumnType.other(type.group());
        };
    }

    private SqlType closed(SqlType type) {
        return take(">") ? type : SqlType.other(text);
    }

    private boolean take(String expected) {
        boolean found = text.startsWith(expected, at);
        at += found ? expected.length() : 0;
        return found;
    }
}
