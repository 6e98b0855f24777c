package dev.firth.bench.uniform;

import java.io.IOException;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * One UniForm job in a Spark of its own: {@code enable TABLE} or {@code insert TABLE}.
 *
 * <p>Enabling uses ALTER TABLE and not REORG, which would rewrite the data and so do more work than a sync does.
 */
public final class UniFormJob {
    private static final Map<String, String> STATEMENTS = Map.of(
            "enable",
            """
            ALTER TABLE timed SET TBLPROPERTIES (
              'delta.columnMapping.mode' = 'name',
              'delta.enableIcebergCompatV2' = 'true',
              'delta.universalFormat.enabledFormats' = 'iceberg')
            """,
            "insert",
            "INSERT INTO timed (id, day) SELECT id, date_add(DATE'2024-01-01', int(id)) FROM range(0, 10, 1, 1)");

    private UniFormJob() {}

    public static void main(String[] args) throws IOException {
        String statement = STATEMENTS.get(args[0]);
        int cores = Runtime.getRuntime().availableProcessors();
        try (SparkSession spark = SparkSession.builder()
                .master("local[" + cores + "]")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.log.level", "ERROR")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
                // The defaults suit a cluster, and would only slow UniForm down here.
                .config("spark.databricks.delta.snapshotPartitions", cores)
                .config("spark.sql.shuffle.partitions", cores)
                .getOrCreate()) {
            String location = args[1].replace("\\", "\\\\").replace("'", "\\'");
            spark.sql("CREATE TABLE timed USING delta LOCATION '" + location + "'");
            spark.sql(statement);
        }
        // Idle pool threads would otherwise hold the process open, and count as UniForm's time.
        System.exit(0);
    }
}
