package dev.firth.rows.jdbc;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.jdbc.PostgresStored.Wire;
import dev.firth.rows.sink.SinkColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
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
                new Catalog(session).fields(row.get(0)));
    }

    private static boolean yes(List<String> row, int position) {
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

    private static final class Catalog {
        private final Session session;
        private final Map<String, List<String>> entries = new HashMap<>();

        Catalog(Session session) {
            this.session = session;
        }

        List<Field> fields(String relation) throws SQLException {
            List<Field> fields = new ArrayList<>();
            // Older servers lack attgenerated.
            for (List<String> row : session.texts("""
                    SELECT a.attname, a.atttypid, a.atttypmod, greatest(a.attndims, t.typndims),
                    (SELECT collnamespace::regnamespace || '.' || quote_ident(collname) FROM pg_catalog.pg_collation
                    WHERE oid = a.attcollation AND collname <> 'default'),
                    t.typtype = 'd', a.attnotnull OR t.typnotnull,
                    a.atthasdef OR a.attidentity <> '' OR t.typdefault IS NOT NULL,
                    a.attidentity <> '' OR pg_get_expr(d.adbin, d.adrelid) LIKE 'nextval(%%',
                    to_jsonb(a) ->> 'attgenerated' <> ''
                    FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
                    LEFT JOIN pg_catalog.pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
                    WHERE a.attnum > 0 AND NOT a.attisdropped AND a.attrelid = %s ORDER BY a.attnum""".formatted(relation))) {
                PostgresStored stored =
                        type(row.get(1), Integer.parseInt(row.get(2))).withLevels(Integer.parseInt(row.get(3)));
                String declared = stored.needsCast() && stored.modifier() != PostgresStored.NO_MODIFIER
                        ? session.text("SELECT format_type(" + PostgresDialect.SYNTAX.literal(stored.name())
                                + "::regtype, " + stored.modifier() + ")")
                        : stored.name();
                fields.add(new Field(
                        row.get(0),
                        stored,
                        declared,
                        row.get(4),
                        yes(row, 5),
                        yes(row, 6),
                        yes(row, 7),
                        yes(row, 8),
                        yes(row, 9)));
            }
            return fields;
        }

        private PostgresStored type(String oid, int modifier) throws SQLException {
            List<String> entry = entries.get(oid);
            if (entry == null) {
                // With no modifier at all, format_type would call bpchar "character", which has the length 1.
                entry = session.texts("""
                        SELECT typname, typtype, typbasetype, typtypmod, typrelid, format_type(oid, -1),
                        CASE WHEN typinput::text = 'array_in' THEN typelem END,
                        typnamespace = 'pg_catalog'::regnamespace OR typinput::text LIKE '%citextin'
                        FROM pg_catalog.pg_type WHERE oid =\s""" + oid).get(0);
                entries.put(oid, entry);
            }
            return type(oid, entry, modifier).withOid(Integer.parseUnsignedInt(oid));
        }

        private PostgresStored type(String oid, List<String> entry, int modifier) throws SQLException {
            String name = entry.get(5);
            if (entry.get(1).equals("d")) {
                return type(entry.get(2), Integer.parseInt(entry.get(3)));
            } else if (entry.get(1).equals("e")) {
                Set<String> labels =
                        session.texts("SELECT enumlabel FROM pg_catalog.pg_enum WHERE enumtypid = " + oid).stream()
                                .map(row -> row.get(0))
                                .collect(Collectors.toSet());
                return new PostgresStored(Wire.ENUM, ColumnType.STRING, 0, name, modifier, List.of(), labels);
            } else if (entry.get(1).equals("c")) {
                return composite(entry.get(4), name);
            } else if (!entry.get(6).isEmpty()) {
                return type(entry.get(6), modifier).array(Wire.ARRAY, name);
            } else if (name.equals("money")) {
                int scale = Integer.parseInt(session.text("SELECT scale(0::money::numeric)"));
                return PostgresStored.scalar(Wire.MONEY, ColumnType.decimal(18, scale), name, modifier);
            }
            return PostgresStored.builtIn(yes(entry, 7) ? entry.get(0) : "", name, modifier);
        }

        private PostgresStored composite(String relation, String name) throws SQLException {
            List<Column> columns = new ArrayList<>();
            List<PostgresStored> children = new ArrayList<>();
            for (List<String> row : session.texts("SELECT attname, atttypid, atttypmod FROM pg_catalog.pg_attribute"
                    + " WHERE attnum > 0 AND NOT attisdropped AND attrelid = " + relation + " ORDER BY attnum")) {
                PostgresStored child = type(row.get(1), Integer.parseInt(row.get(2)));
                children.add(child);
                columns.add(new Column(row.get(0), child.type()));
            }
            return children.stream().anyMatch(PostgresStored::needsCast)
                    ? PostgresStored.builtIn("", name, PostgresStored.NO_MODIFIER)
                    : new PostgresStored(
                            Wire.RECORD,
                            ColumnType.struct(columns),
                            0,
                            name,
                            PostgresStored.NO_MODIFIER,
                            children,
                            Set.of());
        }
    }
}
