package dev.firth.rows.jdbc;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.jdbc.PostgresStored.Wire;
import dev.firth.rows.jdbc.PostgresTable.Field;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the columns of a table that a load is to fill, with their types as they are stored. */
final class PostgresFields {
    private final Session session;
    private final PostgresCatalog catalog;

    PostgresFields(Session session) {
        this.catalog = new PostgresCatalog(session);
        this.session = session;
    }

    List<Field> of(String relation) throws SQLException {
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
                    ? session.text("SELECT format_type(" + PostgresDialect.SYNTAX.literal(stored.name()) + "::regtype, "
                            + stored.modifier() + ")")
                    : stored.name();
            fields.add(new Field(
                    row.get(0),
                    stored,
                    declared,
                    row.get(4),
                    PostgresTable.yes(row, 5),
                    PostgresTable.yes(row, 6),
                    PostgresTable.yes(row, 7),
                    PostgresTable.yes(row, 8),
                    PostgresTable.yes(row, 9)));
        }
        return fields;
    }

    private PostgresStored type(String oid, int modifier) throws SQLException {
        return type(oid, catalog.type(oid), modifier).withOid(Integer.parseUnsignedInt(oid));
    }

    private PostgresStored type(String oid, PostgresCatalog.Type entry, int modifier) throws SQLException {
        String name = entry.sql();
        if (entry.kind().equals("d")) {
            return type(entry.base(), entry.baseModifier());
        } else if (entry.kind().equals("e")) {
            Set<String> labels =
                    session.texts("SELECT enumlabel FROM pg_catalog.pg_enum WHERE enumtypid = " + oid).stream()
                            .map(row -> row.get(0))
                            .collect(Collectors.toSet());
            return new PostgresStored(Wire.ENUM, ColumnType.STRING, 0, name, modifier, List.of(), labels);
        } else if (entry.kind().equals("c")) {
            return composite(entry, name);
        } else if (!entry.element().isEmpty()) {
            return type(entry.element(), modifier).array(Wire.ARRAY, name);
        } else if (name.equals("money")) {
            int scale = Integer.parseInt(session.text("SELECT scale(0::money::numeric)"));
            return PostgresStored.scalar(Wire.MONEY, ColumnType.decimal(18, scale), name, modifier);
        }
        return PostgresStored.builtIn(entry.known() ? entry.name() : "", name, modifier);
    }

    private PostgresStored composite(PostgresCatalog.Type entry, String name) throws SQLException {
        List<Column> columns = new ArrayList<>();
        List<PostgresStored> children = new ArrayList<>();
        for (PostgresCatalog.Attribute field : catalog.attributes(entry)) {
            PostgresStored child = type(field.type(), field.modifier());
            children.add(child);
            columns.add(new Column(field.name(), child.type()));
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
