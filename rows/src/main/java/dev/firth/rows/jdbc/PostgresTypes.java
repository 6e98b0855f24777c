package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the types of a relation's columns in PostgreSQL's catalog. */
final class PostgresTypes {
    private final Session session;
    private final PostgresCatalog catalog;

    PostgresTypes(Session session) {
        this.session = session;
        this.catalog = new PostgresCatalog(session);
    }

    /** {@code table} is the quoted name, or null for a query. */
    List<SqlColumn> columns(String from, @Nullable String table) throws SQLException {
        record Described(String name, int precision, int scale) {}
        List<Described> described = session.query(Relation.empty(from), false, result -> {
            ResultSetMetaData meta = result.getMetaData();
            List<Described> all = new ArrayList<>();
            for (int i = 1; i <= meta.getColumnCount(); i++) {
                all.add(new Described(meta.getColumnLabel(i), meta.getPrecision(i), meta.getScale(i)));
            }
            return all;
        });
        if (described.isEmpty()) {
            return List.of();
        }
        // The driver gives only a type's name, which several schemas may use.
        List<String> oids = session.texts("SELECT %s FROM (SELECT 1) one LEFT JOIN (%s) t (%s) ON TRUE"
                        .formatted(
                                numbered("pg_typeof(c%s)::oid", described.size()),
                                Relation.empty(from),
                                numbered("c%s", described.size())))
                .get(0);
        Map<String, Integer> declared = declaredDimensions(table);
        List<SqlColumn> columns = new ArrayList<>();
        for (Described column : described) {
            SqlType type = type(oids.get(columns.size()), column.precision(), column.scale());
            if (type.kind() == Kind.LIST
                    && described.stream().filter(column::equals).count() == 1) {
                for (int i = dimensions(session, from, column.name(), declared.getOrDefault(column.name(), 1));
                        i > 1;
                        i--) {
                    type = new SqlType(ColumnType.list(type.type()), PostgresValues.MATRIX, List.of(type));
                }
            }
            columns.add(new SqlColumn(column.name(), type));
        }
        return columns;
    }

    private static String numbered(String pattern, int count) {
        return IntStream.range(0, count).mapToObj(pattern::formatted).collect(Collectors.joining(", "));
    }

    private Map<String, Integer> declaredDimensions(@Nullable String table) throws SQLException {
        Map<String, Integer> dimensions = new HashMap<>();
        if (table != null) {
            for (List<String> row :
                    session.texts("SELECT attname, attndims FROM pg_catalog.pg_attribute WHERE attrelid = "
                            + PostgresDialect.SYNTAX.literal(table) + "::regclass")) {
                dimensions.put(row.get(0), Integer.valueOf(row.get(1)));
            }
        }
        return dimensions;
    }

    /** PostgreSQL does not hold arrays to their declared dimensions, so the first rows have the say. */
    static int dimensions(Session session, String from, String column, int declared) throws SQLException {
        String seen = session.text("SELECT max(n) FROM (SELECT array_ndims(t.%s) AS n FROM %s t LIMIT 1000) firth_first"
                .formatted(PostgresDialect.SYNTAX.name(column), from));
        return seen.isEmpty() ? declared : Integer.parseInt(seen);
    }

    private SqlType type(String oid, int precision, int scale) throws SQLException {
        PostgresCatalog.Type entry = catalog.type(oid);
        if (entry.kind().equals("d")) {
            return modified(entry.base(), entry.baseModifier());
        } else if (entry.kind().equals("e")) {
            return SqlType.of(ColumnType.STRING, "enum");
        } else if (entry.kind().equals("c")) {
            return composite(entry);
        } else if (!entry.element().isEmpty()) {
            return SqlType.list(type(entry.element(), precision, scale));
        }
        ColumnType type = entry.known() ? scalar(entry.name(), precision, scale) : null;
        return type == null ? SqlType.other(entry.label()) : SqlType.of(type, entry.name());
    }

    private SqlType modified(String oid, int modifier) throws SQLException {
        return modifier == PostgresStored.NO_MODIFIER
                ? type(oid, 0, 0)
                : type(oid, PostgresStored.digits(modifier), PostgresStored.scale(modifier));
    }

    private SqlType composite(PostgresCatalog.Type entry) throws SQLException {
        List<SqlColumn> fields = new ArrayList<>();
        for (PostgresCatalog.Attribute field : catalog.attributes(entry)) {
            fields.add(new SqlColumn(field.name(), modified(field.type(), field.modifier())));
        }
        return SqlType.struct(fields);
    }

    /** A time that declares fewer digits lost the rest when it was written, which is a difference like any other. */
    static @Nullable ColumnType scalar(String name, int precision, int scale) {
        return switch (name) {
            case "bool" -> ColumnType.BOOLEAN;
            case "int2" -> ColumnType.of(Kind.INTEGER, 16);
            case "int4" -> ColumnType.INT;
            case "int8" -> ColumnType.LONG;
            case "numeric" ->
                precision > 0 && precision <= 1000 && scale >= 0 && scale <= precision
                        ? ColumnType.decimal(precision, scale)
                        : ColumnType.NUMBER;
            case "float4" -> ColumnType.FLOAT;
            case "float8" -> ColumnType.DOUBLE;
            case "text", "varchar", "bpchar", "name", "uuid", "citext" -> ColumnType.STRING;
            case "bytea" -> ColumnType.BINARY;
            case "date" -> ColumnType.DATE;
            case "time" -> ColumnType.TIME;
            case "timestamp" -> ColumnType.TIMESTAMP;
            case "timestamptz" -> ColumnType.INSTANT;
            case "json", "jsonb" -> ColumnType.VARIANT;
            default -> null;
        };
    }
}
