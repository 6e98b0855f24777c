package dev.firth.rows.jdbc;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Reads the answers of SHOW and DESCRIBE, whose columns come and go between releases. */
final class NamedRows {
    private NamedRows() {}

    /** Each row, by the names of those wanted columns that it has. Others may be of types that the driver cannot print. */
    static List<Map<String, String>> read(Session session, String sql, String... wanted) throws SQLException {
        return session.query(sql, false, result -> {
            ResultSetMetaData meta = result.getMetaData();
            List<Map<String, String>> rows = new ArrayList<>();
            while (result.next()) {
                Map<String, String> row = new HashMap<>();
                for (int i = 1; i <= meta.getColumnCount(); i++) {
                    String name = meta.getColumnLabel(i).toLowerCase(Locale.ROOT);
                    if (List.of(wanted).contains(name)) {
                        row.put(name, Objects.toString(result.getString(i), ""));
                    }
                }
                rows.add(row);
            }
            return rows;
        });
    }
}
