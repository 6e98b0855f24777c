package dev.firth.bench;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.Properties;

/**
 * The peer, as a process: DuckDB's {@code EXCEPT ALL} in both directions over two folders of Parquet files, with its
 * default threads and memory limit. The arguments are the two folders and one to spill to.
 */
public final class DuckDbExcept {
    private DuckDbExcept() {}

    public static void main(String[] args) throws SQLException {
        System.out.println(compare(Path.of(args[0]), Path.of(args[1]), Path.of(args[2])));
    }

    /** JSON with the rows of each side that the other lacks, and the time of the queries alone. */
    static String compare(Path left, Path right, Path spill) throws SQLException {
        Properties settings = new Properties();

        settings.setProperty("temp_directory", spill.toString());
        try (Connection connection = DuckDbQuery.connect(settings);
                Statement statement = connection.createStatement()) {
            long start = System.nanoTime();
            // Both directions in one statement took the same processor time at 6 million rows.
            long onlyLeft = except(statement, left, right);
            long onlyRight = except(statement, right, left);
            return String.format(
                    Locale.ROOT,
                    "{\"only_left\": %d, \"only_right\": %d, \"query_seconds\": %.3f}",
                    onlyLeft,
                    onlyRight,
                    (System.nanoTime() - start) / 1e9);
        }
    }

    private static long except(Statement statement, Path from, Path without) throws SQLException {
        try (ResultSet result =
                statement.executeQuery("SELECT count(*) FROM (" + scan(from) + " EXCEPT ALL " + scan(without) + ")")) {
            if (!result.next()) {
                throw new SQLException("A count gave no row");
            }
            return result.getLong(1);
        }
    }

    private static String scan(Path folder) {
        return "SELECT * FROM read_parquet('" + folder.toString().replace("'", "''") + "/*.parquet')";
    }
}
