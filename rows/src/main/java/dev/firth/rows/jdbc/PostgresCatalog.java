package dev.firth.rows.jdbc;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What PostgreSQL's catalog says of types, for reads and loads alike. It asks once for each. */
final class PostgresCatalog {
    private final Session session;
    private final Map<String, Type> types = new HashMap<>();

    /**
     * @param kind {@code d} for a domain, {@code e} for an enum, {@code c} for a composite
     * @param base a domain's, with its modifier
     * @param relation the one that has a composite's fields
     * @param label for messages
     * @param sql for casts. The label of {@code bpchar} is "character", which has the length 1
     * @param element empty unless it is an array
     * @param known whether its name means what Firth takes it for
     */
    record Type(
            String name,
            String kind,
            String base,
            int baseModifier,
            String relation,
            String label,
            String sql,
            String element,
            boolean known) {}

    record Attribute(String name, String type, int modifier) {}

    PostgresCatalog(Session session) {
        this.session = session;
    }

    Type type(String oid) throws SQLException {
        Type type = types.get(oid);
        if (type == null) {
            List<String> row = session.texts("""
                    SELECT typname, typtype, typbasetype, typtypmod, typrelid, format_type(oid, NULL), format_type(oid, -1),
                      CASE WHEN typinput::text = 'array_in' THEN typelem END,
                      typnamespace = 'pg_catalog'::regnamespace OR typinput::text LIKE '%citextin'
                    FROM pg_catalog.pg_type WHERE oid =\s""" + oid).get(0);
            type = new Type(
                    row.get(0),
                    row.get(1),
                    row.get(2),
                    Integer.parseInt(row.get(3)),
                    row.get(4),
                    row.get(5),
                    row.get(6),
                    row.get(7),
                    row.get(8).equals("t"));
            types.put(oid, type);
        }
        return type;
    }

    List<Attribute> attributes(Type composite) throws SQLException {
        return session
                .texts("SELECT attname, atttypid, atttypmod FROM pg_catalog.pg_attribute"
                        + " WHERE attnum > 0 AND NOT attisdropped AND attrelid = " + composite.relation()
                        + " ORDER BY attnum")
                .stream()
                .map(row -> new Attribute(row.get(0), row.get(1), Integer.parseInt(row.get(2))))
                .toList();
    }
}
