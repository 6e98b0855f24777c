package dev.firth.rows.jdbc;

import static java.util.Objects.requireNonNull;

import dev.firth.rows.Column;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a table is or will be, by the names that the driver's metadata has. A level that the engine lacks is null. */
record GenericPlace(
        Session session,
        GenericProduct product,
        @Nullable String catalog,
        @Nullable String schema,
        String table) {
    static GenericPlace locate(Session session, GenericProduct product, TableName name) throws SQLException {
        java.sql.Connection connection = session.connection();
        DatabaseMetaData meta = connection.getMetaData();
        Syntax syntax = session.dialect().syntax();
        boolean schemas = meta.supportsSchemasInDataManipulation();
        if (!schemas && name.catalog() != null) {
            throw LoadErrors.noSchema(name.written());
        }
        TableName.Identifier outer = schemas ? name.catalog() : name.schema();
        TableName.Identifier inner = schemas ? name.schema() : null;
        String catalog = outer == null ? connection.getCatalog() : choose(name, outer, meta.getCatalogs(), syntax);
        String schema = inner != null
                ? choose(name, inner, meta.getSchemas(catalog, null), syntax)
                : schemas ? connection.getSchema() : null;
        if (product == GenericProduct.MYSQL && schema == null && (catalog == null || catalog.isEmpty())) {
            throw LoadErrors.noSchema(name.written());
        }
        return new GenericPlace(session, product, catalog, schema, "").beside(name.table());
    }

    private static String choose(TableName name, TableName.Identifier part, ResultSet listed, Syntax syntax)
            throws SQLException {
        List<List<String>> names = new ArrayList<>();
        try (listed) {
            while (listed.next()) {
                names.add(List.of(listed.getString(1)));
            }
        }
        List<String> found = new TableName(name.written(), List.of(part)).find(names, syntax);
        if (found == null) {
            throw LoadErrors.noSchema(name.written());
        }
        return found.get(0);
    }

    /** Another table of the same schema. */
    GenericPlace beside(TableName.Identifier name) throws SQLException {
        List<String> found = new TableName(name.text(), List.of(name))
                .find(kinds("%").keySet().stream().map(List::of).toList(), syntax());
        return named(found == null ? name.folded(syntax()) : found.get(0));
    }

    GenericPlace named(String name) {
        return new GenericPlace(session, product, catalog, schema, name);
    }

    Syntax syntax() {
        return session.dialect().syntax();
    }

    /** In SQL. */
    String name() {
        return syntax().name(Stream.of(
                        schema == null || product == GenericProduct.SQL_SERVER ? catalog : null, schema, table)
                .filter(part -> part != null && !part.isEmpty())
                .toList());
    }

    private Map<String, String> kinds(String pattern) throws SQLException {
        Map<String, String> kinds = new TreeMap<>();
        try (ResultSet tables = session.connection().getMetaData().getTables(catalog, pattern(schema), pattern, null)) {
            while (tables.next()) {
                if (schema == null || schema.equals(tables.getString(2))) {
                    kinds.put(tables.getString(3), Objects.toString(tables.getString(4), ""));
                }
            }
        }
        return kinds;
    }

    /** Matches the name and maybe more. Drivers differ in how they take escapes. */
    private static @Nullable String pattern(@Nullable String name) {
        return name == null ? null : name.replaceAll("[^\\w ]", "%");
    }

    boolean exists() throws SQLException {
        String kind = kinds(requireNonNull(pattern(table))).get(table);
        if (kind != null && !kind.contains("TABLE")) {
            throw LoadErrors.notWritable(name(), "a " + Syntax.LOWER.apply(kind));
        }
        return kind != null;
    }

    /** Null if there is no such table. */
    @Nullable
    List<GenericField> fields() throws SQLException {
        if (!exists()) {
            return null;
        } else if (product == GenericProduct.SQLITE) {
            return sqliteFields();
        }
        Map<String, MySqlColumn> own = product == GenericProduct.MYSQL ? MySqlColumn.allOf(this) : Map.of();
        List<GenericField> fields = new ArrayList<>();
        try (ResultSet row =
                session.connection().getMetaData().getColumns(catalog, pattern(schema), pattern(table), "%")) {
            while (row.next()) {
                if ((schema == null || schema.equals(row.getString(2))) && table.equals(row.getString(3))) {
                    GenericField told = field(row);
                    MySqlColumn column = own.get(told.name());
                    fields.add(column == null ? told : column.field(told));
                }
            }
        }
        return fields;
    }

    /** Some drivers want a row's values asked for in order. */
    private GenericField field(ResultSet row) throws SQLException {
        String name = row.getString(4);
        int code = row.getInt(5);
        String typeName = Syntax.LOWER.apply(row.getString(6));
        int size = Math.max(0, row.getInt(7));
        int digits = row.getInt(9);
        boolean required = row.getInt(11) == DatabaseMetaData.columnNoNulls;
        boolean hasDefault = row.getString(13) != null;
        int width = row.getMetaData().getColumnCount();
        boolean counted = width >= 23 && "YES".equals(row.getString(23));
        boolean generated = width >= 24 && "YES".equals(row.getString(24)) && !counted;
        return new GenericField(
                product,
                name,
                GenericTypes.ofColumn(product, typeName, code, size, digits),
                typeName,
                code,
                size,
                required || counted,
                hasDefault || counted,
                generated,
                null);
    }

    /** An integer primary key would take a NULL, and store a number of its own. */
    private List<GenericField> sqliteFields() throws SQLException {
        List<GenericField> fields = new ArrayList<>();
        for (List<String> row : session.texts("SELECT name, lower(type), \"notnull\", dflt_value IS NOT NULL, hidden,"
                + " pk = 1 AND lower(type) = 'integer' AND max(pk) OVER () = 1 FROM pragma_table_xinfo("
                + syntax().literal(table) + ") ORDER BY cid")) {
            boolean counted = row.get(5).equals("1");
            fields.add(new GenericField(
                    product,
                    row.get(0),
                    GenericTypes.ofSqliteColumn(row.get(1)),
                    row.get(1),
                    Types.NULL,
                    0,
                    counted || row.get(2).equals("1"),
                    counted || row.get(3).equals("1"),
                    !row.get(4).equals("0"),
                    null));
        }
        return fields;
    }

    /** The first of some types that the engine has, or an empty text. */
    String typeAmong(String names) throws SQLException {
        if (product != GenericProduct.OTHER) {
            return names;
        }
        Set<String> known = new HashSet<>();
        try (ResultSet types = session.connection().getMetaData().getTypeInfo()) {
            while (types.next()) {
                known.add(Syntax.UPPER.apply(types.getString(1)));
            }
        }
        return Pattern.compile("\\|")
                .splitAsStream(names)
                .filter(name -> known.contains(name.replaceFirst("\\(.*", "")))
                .findFirst()
                .orElse("");
    }

    /** The type of a new column, in SQL. */
    String declare(Column column) throws SQLException {
        DatabaseMetaData meta = session.connection().getMetaData();
        Fits.requireName(column.name(), meta.getMaxColumnNameLength());
        String declared = typeAmong(product.typeNames(column.type()));
        if (declared.isEmpty()) {
            throw LoadErrors.noType(meta.getDatabaseProductName(), column);
        }
        return declared;
    }
}
