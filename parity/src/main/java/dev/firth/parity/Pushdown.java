package dev.firth.parity;

import dev.firth.rows.Source;
import dev.firth.rows.jdbc.SqlSource;

/** Whether a side can compute its proof where its rows are. */
sealed interface Pushdown {
    /** The database computes the MD5 proof. */
    record Taken(Prover prover) implements Pushdown {}

    /** It is a database, and Firth has to read its rows. The reason completes "because ...". */
    record Declined(String reason) implements Pushdown {}

    /** It is no database. */
    record Local() implements Pushdown {}

    static Pushdown of(Source source, Projection projection) {
        if (!(source instanceof SqlSource database)) {
            return new Local();
        }
        return switch (database.format()) {
            case "postgresql" -> PostgresEncoding.of(database, projection);
            case "trino" -> SqlProver.of(new TrinoEncoding(database), projection);
            case "snowflake" -> new SnowflakeEncoding(database).pushdown(projection);
            case "databricks" -> new DatabricksEncoding(database).pushdown(projection);
            default -> new Declined("Firth does not know the SQL of a database that it reaches through plain JDBC");
        };
    }
}
