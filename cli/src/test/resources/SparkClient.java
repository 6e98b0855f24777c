import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.VariantType;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Spark as a client of REST catalogs. Its arguments are the file for its answers, a folder with the expected rows of
 * each table as NAME.parquet, the token, the S3 endpoint, and each catalog as NAME=URI.
 */
public class SparkClient {
    private static final List<String> ANSWERS = new ArrayList<>();

    private static SparkSession spark;

    public static void main(String[] arguments) throws Exception {
        SparkSession.Builder builder = SparkSession.builder()
                .master("local[1]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.log.level", "OFF")
                .config("spark.sql.extensions", "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
                .config("spark.sql.datetime.java8API.enabled", true)
                .config("spark.sql.shuffle.partitions", 1)
                .config("spark.sql.adaptive.enabled", false)
                .config("spark.sql.codegen.wholeStage", false);
        List<String> catalogs = new ArrayList<>();
        for (String argument : List.of(arguments).subList(4, arguments.length)) {
            String[] catalog = argument.split("=", 2);
            String key = "spark.sql.catalog." + catalog[0];
            catalogs.add(catalog[0]);
            builder.config(key, "org.apache.iceberg.spark.SparkCatalog")
                    .config(key + ".type", "rest")
                    .config(key + ".uri", catalog[1])
                    .config(key + ".token", arguments[2])
                    .config(key + ".scan-planning-mode", catalog[0].equals("planned") ? "server" : "client")
                    .config(key + ".header.X-Iceberg-Access-Delegation", "vended-credentials")
                    // The server sends these too. They keep the test on loopback if it ever fails to.
                    .config(key + ".s3.endpoint", arguments[3])
                    .config(key + ".client.region", "us-east-1");
        }
        spark = builder.getOrCreate();
        try (Stream<Path> files = Files.list(Path.of(arguments[1]))) {
            for (Path file : files.sorted().toList()) {
                String table = file.getFileName().toString().replace(".parquet", "");
                List<String> expected = rows(spark.read().parquet(file.toString()));
                for (String catalog : catalogs) {
                    answer(catalog, "read " + table, () -> {
                        List<String> actual = rows(spark.table(catalog + ".default." + table));
                        return actual.equals(expected) ? "right" : "wrong: " + actual + " for " + expected;
                    });
                }
            }
        }
        catalogs.remove("planned");
        for (String catalog : catalogs) {
            answer(catalog, "write native", () -> writeNative(catalog + ".made"));
            answer(catalog, "write mirror", () -> spark.sql("INSERT INTO " + catalog + ".default.source VALUES (9)")
                    .toString());
        }
        Files.write(Path.of(arguments[0]), ANSWERS);
        System.exit(0);
    }

    private static String writeNative(String namespace) {
        for (String statement : List.of(
                "CREATE NAMESPACE %s",
                "CREATE TABLE %s.draft (id bigint, name string) USING iceberg PARTITIONED BY (name)",
                "INSERT INTO %s.draft VALUES (1, 'a'), (2, 'b'), (4, 'a')",
                "CREATE TABLE %1$s.t USING iceberg AS SELECT * FROM %1$s.draft",
                "DELETE FROM %s.t WHERE id = 4",
                "INSERT INTO %s.t VALUES (3, 'c')")) {
            spark.sql(statement.formatted(namespace));
        }
        return String.join(" ", spark.table(namespace + ".t").orderBy("id").collectAsList().stream()
                .map(row -> row.mkString(""))
                .toList());
    }

    private static void answer(String catalog, String task, Callable<String> work) {
        String result;
        try {
            result = work.call();
        } catch (Exception e) {
            e.printStackTrace();
            result = "failed: " + e;
        }
        ANSWERS.add(catalog + "\t" + task + "\t" + result.replaceAll("\\p{Cntrl}", " "));
    }

    /** The columns' names, then the rows as sorted text. A variant is its JSON. */
    private static List<String> rows(Dataset<Row> table) {
        String[] columns = Stream.of(table.schema().fields())
                .map(field -> (field.dataType() instanceof VariantType ? "to_json(`%s`)" : "`%s`").formatted(field.name()))
                .toArray(String[]::new);
        return Stream.concat(
                        Stream.of(String.join(",", table.columns())),
                        table.selectExpr(columns).collectAsList().stream()
                                .map(SparkClient::show)
                                .sorted())
                .toList();
    }

    private static String show(Object value) {
        if (value instanceof Row row) {
            return show(row.toSeq());
        } else if (value instanceof scala.collection.Map<?, ?> map) {
            return CollectionConverters.asJava(map).entrySet().stream()
                    .map(entry -> show(entry.getKey()) + "=" + show(entry.getValue()))
                    .sorted()
                    .toList()
                    .toString();
        } else if (value instanceof scala.collection.Seq<?> items) {
            return CollectionConverters.asJava(items).stream()
                    .map(SparkClient::show)
                    .toList()
                    .toString();
        } else if (value instanceof byte[] bytes) {
            return "x" + HexFormat.of().formatHex(bytes);
        }
        return value instanceof String text ? text.length() + ":" + text : String.valueOf(value);
    }
}
