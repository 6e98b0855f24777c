package dev.firth.bench.peers;

import java.io.IOException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Local Spark as a peer: CSV with a given schema into a new table. It takes the format, file, schema and folder. */
public final class SparkCopy {
    private SparkCopy() {}

    public static void main(String[] args) throws IOException {
        SparkSession.Builder builder = SparkSession.builder()
                .master("local[*]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1");
        if (args[0].equals("delta")) {
            builder.config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
                    .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
        } else {
            builder.config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
                    .config("spark.sql.catalog.lake.type", "hadoop")
                    .config("spark.sql.catalog.lake.warehouse", args[3])
                    // The codec that the other contestants write, and a faster one than Iceberg's default.
                    .config("spark.sql.iceberg.compression-codec", "snappy");
        }
        try (SparkSession spark = builder.getOrCreate()) {
            Dataset<Row> rows = spark.read().option("header", true).schema(args[2]).csv(args[1]);
            if (args[0].equals("delta")) {
                rows.write().format("delta").save(args[3]);
            } else {
                rows.write().format("iceberg").saveAsTable("lake.db.lineitem");
            }
        }
    }
}
