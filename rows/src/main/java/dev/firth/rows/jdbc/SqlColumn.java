package dev.firth.rows.jdbc;

import dev.firth.rows.Column;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A column or a field, by the name that the engine has for it. */
record SqlColumn(String name, SqlType type) {
    /** Finds a result's type at an index from 1. */
    interface Typing {
        SqlType of(ResultSetMetaData meta, int index) throws SQLException;
    }

    static List<SqlColumn> allOf(ResultSet result, Typing types) throws SQLException {
        ResultSetMetaData meta = result.getMetaData();
        List<SqlColumn> columns = new ArrayList<>();
        for (int i = 1; i <= meta.getColumnCount(); i++) {
            columns.add(new SqlColumn(meta.getColumnLabel(i), types.of(meta, i)));
        }
        return columns;
    }

    Column column() {
        return new Column(name, type.type());
    }
}
