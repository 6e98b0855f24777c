package dev.firth.rows.jdbc;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A table or a query, at its pin.
 *
 * @param from what follows {@code FROM}, with any clause that pins it and with no alias
 * @param unpinned the same without such a clause
 */
record Relation(String from, String unpinned, List<SqlColumn> columns, History history) {
    /** The alias of every relation. */
    static final String ALIAS = "firth_t";

    Relation {
        Set<String> names = new HashSet<>();
        for (SqlColumn column : columns) {
            if (!names.add(column.name())) {
                throw DatabaseErrors.repeatedColumn(column.name());
            }
        }
    }

    /** For an engine whose pin is no clause, or whose tables are never sinks. */
    Relation(String from, List<SqlColumn> columns, History history) {
        this(from, from, columns, history);
    }

    /** A statement that gives the columns of a table or a subquery, and no rows. */
    static String empty(String from) {
        return "SELECT * FROM " + from + " " + ALIAS + " WHERE 1 = 0";
    }
}
