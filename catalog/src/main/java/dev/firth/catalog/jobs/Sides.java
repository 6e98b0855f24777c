package dev.firth.catalog.jobs;

import java.sql.SQLException;

/** The ids of the tables or connections that a mapping reads. One is empty where no grant covers it, as for a path. */
record Sides(String left, String right) {
    static Sides of(JobEntries entries, Work work) throws SQLException {
        return work instanceof Work.Mapping mapping
                ? new Sides(entries.idOf(mapping.left()), entries.idOf(mapping.right()))
                : new Sides("", "");
    }
}
