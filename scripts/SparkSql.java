import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs each line of its input as Spark SQL. It answers with the rows, their values apart by commas, and then with a line
 * that is "#done" or starts with "#failed". The Iceberg catalog "firth" is the server at the URI in its argument, with
 * the token in FIRTH_TOKEN, and Delta tables are read by their paths.
 */
public class SparkSql {
    public static void main(String[] arguments) throws Exception {
        SparkSession spark = SparkSession.builder()
                .master("local[1]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.log.level", "OFF")
                .config(
                        "spark.sql.extensions",
                        "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,"
                                + "io.delta.sql.DeltaSparkSessionExtension")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .config("spark.sql.catalog.firth", "org.apache.iceberg.spark.SparkCatalog")
                .config("spark.sql.catalog.firth.type", "rest")
                .config("spark.sql.catalog.firth.uri", arguments[0])
                .config("spark.sql.catalog.firth.token", System.getenv("FIRTH_TOKEN"))
                // Or Spark would not see the Delta side's commits for half a minute.
                .config("spark.sql.catalog.firth.cache-enabled", false)
                .config("spark.sql.shuffle.partitions", 1)
                .config("spark.sql.adaptive.enabled", false)
                .config("spark.sql.codegen.wholeStage", false)
                .config("spark.databricks.delta.snapshotPartitions", 1)
                .getOrCreate();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String statement = input.readLine(); statement != null; statement = input.readLine()) {
            try {
                for (Row row : spark.sql(statement).collectAsList()) {
                    System.out.println(row.mkString(","));
                }
                System.out.println("#done");
            } catch (Exception e) {
                e.printStackTrace();
                System.out.println("#failed: " + String.valueOf(e.getMessage()).replace('\n', ' '));
            }
        }
        System.exit(0);
    }
}
