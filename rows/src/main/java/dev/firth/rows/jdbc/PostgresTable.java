package dev.firth.rows.jdbc;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.sink.SinkColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog says of a table that a load is to fill.
 *
 * @param secured whether row-level security applies to this user
 * @param lockable whether the user has a right on the whole table, and not only on columns
 */
record PostgresTable(
        String oid, boolean partitioned, boolean partition, boolean secured, boolean lockable, List<Field> fields) {
    /**
     * @param declared its type in SQL, with a modifier but no domain
     * @param collation its own, in SQL, or empty
     * @param counted whether a sequence gives its default
     */
    record Field(
            String name,
            PostgresStored stored,
            String declared,
            String collation,
            boolean domain,
            boolean required,
            boolean hasDefault,
            boolean counted,
            boolean generated) {
        /** A column that is yet to be made. */
        static Field of(Column column) {
            PostgresStored stored = PostgresStored.define(column.type());
            return new Field(column.name(), stored, stored.name(), "", false, false, false, false, false);
        }

        Field withLevels(int levels) {
            return new Field(
                    name,
                    stored.withLevels(levels),
                    declared,
                    collation,
                    domain,
                    required,
                    hasDefault,
                    counted,
                    generated);
        }

        SinkColumn column() {
            return new SinkColumn(name, stored.type(), required, hasDefault, PostgresLimit.of(stored));
        }

        String quoted() {
            return PostgresDialect.SYNTAX.name(name);
        }
    }

    /** The field of that name. An array has the column's dimensions. */
    @Nullable
    Field field(SinkColumn column) {
        return fields.stream()
                .filter(field -> field.name().equals(column.name()))
                .map(field -> field.withLevels(PostgresStored.levels(column.type())))
                .findFirst()
                .orElse(null);
    }

    /** The columns that a load can fill. As in a read, the first rows tell an array's dimensions. */
    List<SinkColumn> columns(Session session, String name) throws SQLException {
        List<SinkColumn> columns = new ArrayList<>();
        for (Field field : fields) {
            boolean sampled = field.stored().type().kind() == Kind.LIST
                    && session.text("SELECT has_table_privilege(" + oid + "::oid, 'SELECT')")
                            .equals("t");
            int levels = sampled ? PostgresTypes.dimensions(session, name, field.name(), 0) : 0;
            if (!field.generated()) {
                columns.add((levels > 0 ? field.withLevels(levels) : field).column());
            }
        }
        return columns;
    }

    /** Null if there is none. It is not found through {@code regclass}, whose cache may lag behind another's commit. */
    static @Nullable PostgresTable read(Session session, List<String> name) throws SQLException {
        Syntax syntax = PostgresDialect.SYNTAX;
        List<List<String>> found =
                session.texts("""
                SELECT c.oid, c.relkind, c.relispartition, row_security_active(c.oid),
                has_table_privilege(c.oid, 'INSERT, UPDATE, DELETE, TRUNCATE')
                FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
                WHERE n.nspname = %s AND c.relname = %s""".formatted(syntax.literal(name.get(0)), syntax.literal(name.get(1))));
        if (found.isEmpty()) {
            return null;
        }
        List<String> row = found.get(0);
        String kind = row.get(1);
        if (!"rp".contains(kind)) {
            throw LoadErrors.notWritable(
                    syntax.name(name),
                    switch (kind) {
                        case "v" -> "a view";
                        case "m" -> "a materialized view";
                        case "f" -> "a foreign table";
                        default -> "an index, a sequence or a type";
                    });
        }
        return new PostgresTable(
                row.get(0),
                kind.equals("p"),
                yes(row, 2),
                yes(row, 3),
                yes(row, 4),
                new PostgresFields(session).of(row.get(0)));
    }

    static boolean yes(List<String> row, int position) {
        return row.get(position).equals("t");
    }

    /** What would keep the table from being dropped. */
    List<String> dependants(Session session) throws SQLException {
        return session.texts("""
                SELECT DISTINCT regexp_replace(pg_describe_object(d.classid, d.objid, 0), '^rule _RETURN on ', '')
                FROM pg_catalog.pg_depend d
                WHERE d.refclassid = 'pg_catalog.pg_class'::regclass AND d.refobjid = %s AND d.deptype = 'n'
                AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend own WHERE own.deptype IN ('a', 'i')
                AND (own.classid, own.objid, own.refclassid, own.refobjid) = (d.classid, d.objid, d.refclassid, d.refobjid))
                ORDER BY 1 LIMIT 10""".formatted(oid)).stream().map(row -> row.get(0)).toList();
    }
}
