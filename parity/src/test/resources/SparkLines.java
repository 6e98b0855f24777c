import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs each line of its input as Spark SQL, and answers with a line: rows, the first of names, or else an exclamation
 * mark and an error. Texts are in hex. Its argument is a folder for its tables.
 */
public class SparkLines {
    private static final HexFormat HEX = HexFormat.of();

    public static void main(String[] arguments) throws Exception {
        PrintStream out = System.out;
        System.setOut(System.err);
        SparkSession spark = SparkSession.builder()
                .master("local[1]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.log.level", "OFF")
                .config("spark.sql.warehouse.dir", arguments[0])
                .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .config("spark.sql.shuffle.partitions", 1)
                .config("spark.sql.adaptive.enabled", false)
                .config("spark.sql.codegen.wholeStage", false)
                .config("spark.databricks.delta.snapshotPartitions", 1)
                .config("spark.databricks.delta.retentionDurationCheck.enabled", false)
                .config("spark.sql.sources.parallelPartitionDiscovery.parallelism", 1)
                .getOrCreate();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            try {
                Dataset<Row> result = spark.sql(new String(HEX.parseHex(line), UTF_8));
                List<String> rows = new ArrayList<>(List.of(cells(result.columns())));
                for (Row row : result.collectAsList()) {
                    Object[] values = new Object[row.size()];
                    java.util.Arrays.setAll(values, row::get);
                    rows.add(cells(values));
                }
                out.println(String.join(";", rows));
            } catch (Exception e) {
                out.println("!" + HEX.formatHex(e.toString().getBytes(UTF_8)));
            }
        }
        System.exit(0);
    }

    private static String cells(Object[] values) {
        List<String> cells = new ArrayList<>();
        for (Object value : values) {
            Object shown = value instanceof byte[] bytes ? HEX.formatHex(bytes) : value;
            cells.add(shown == null ? "-" : HEX.formatHex(shown.toString().getBytes(UTF_8)));
        }
        return String.join(",", cells);
    }
}
