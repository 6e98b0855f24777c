package dev.firth.rows.jdbc;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the foreign keys, triggers and rules of a table do besides the statements of a load. */
final class PostgresEffects {
    private final Session session;
    private final String name;
    /** The table with its partitions and heirs. */
    private final String family;

    PostgresEffects(Session session, PostgresTable table, String name) {
        this.session = session;
        this.name = name;
        this.family = """
                WITH RECURSIVE family (member) AS (SELECT %s::oid
                UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN family ON inhparent = member)
                """.formatted(table.oid());
    }

    /** Refuses to delete all rows where other tables would lose theirs. */
    void requireNoCascade() throws SQLException {
        String child = referring(false);
        if (child != null) {
            throw LoadErrors.cascades(name, child);
        }
    }

    /** Refuses to update rows by deleting them, where any table would lose rows, this one too. */
    void requireReplaceable() throws SQLException {
        String child = referring(true);
        if (child != null) {
            throw LoadErrors.updateCascades(name, child);
        }
    }

    /** A table with rows that a delete may change. Rows that the user cannot see may be there. */
    private @Nullable String referring(boolean itselfToo) throws SQLException {
        for (List<String> key : session.texts(family + """
                SELECT conrelid::regclass::text, confrelid::regclass::text,
                bool_and(has_schema_privilege(relnamespace, 'USAGE') AND NOT row_security_active(conrelid)
                AND has_column_privilege(conrelid, c.attnum, 'SELECT') AND has_column_privilege(confrelid, p.attnum, 'SELECT')),
                string_agg(format('c.%I = p.%I', c.attname, p.attname), ' AND ')
                FROM pg_catalog.pg_constraint k JOIN pg_catalog.pg_class r ON r.oid = conrelid
                CROSS JOIN unnest(conkey, confkey) pair (child, parent)
                JOIN pg_catalog.pg_attribute c ON (c.attrelid, c.attnum) = (conrelid, child)
                JOIN pg_catalog.pg_attribute p ON (p.attrelid, p.attnum) = (confrelid, parent)
                WHERE confdeltype IN ('c', 'n', 'd') AND confrelid IN (TABLE family)
                """ + (itselfToo ? "" : "AND conrelid NOT IN (TABLE family) ")
                + "GROUP BY k.oid, conrelid, confrelid ORDER BY 1")) {
            String referring =
                    "SELECT 1 FROM %s c JOIN %s p ON %s LIMIT 1".formatted(key.get(0), key.get(1), key.get(3));
            if (!PostgresTable.yes(key, 2) || !session.text(referring).isEmpty()) {
                return key.get(0);
            }
        }
        return null;
    }

    /** Whether a rule, or a trigger before each row, may keep an inserted row out. */
    boolean mayDivert() throws SQLException {
        return !session.text(family + """
                        SELECT 1 FROM pg_catalog.pg_trigger WHERE tgrelid IN (TABLE family) AND tgtype & 7 = 7
                        UNION SELECT 1 FROM pg_catalog.pg_rewrite WHERE ev_class IN (TABLE family)""").isEmpty();
    }
}
