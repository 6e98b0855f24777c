package dev.firth.server.api;

import dev.firth.catalog.status.TableLabel;
import dev.firth.formats.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How each engine reads one table through this server. The token is left to the reader. */
record Snippets(TableLabel table, String server) {
    static List<Map<String, ?>> of(TableLabel table, String server) {
        if (table.sqlName() == null) {
            return List.of();
        }
        Snippets snippets = new Snippets(table, server);
        return List.of(
                snippet("Spark", "sh", snippets.spark()),
                snippet("PyIceberg", "python", snippets.pyIceberg()),
                snippet("Trino", "sql", snippets.trino()),
                snippet("DuckDB", "sql", snippets.duckDb()),
                snippet("Snowflake", "sql", snippets.snowflake()),
                snippet("firth", "sh", snippets.firth()));
    }

    private String spark() {
        String name = parts().map(part -> quoted(part, "`")).collect(Collectors.joining("."));
        String catalog = "spark.sql.catalog.firth";
        Stream<String> settings = Stream.of(
                "spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                name.contains("${") ? "spark.sql.variable.substitute=false" : "",
                catalog + "=org.apache.iceberg.spark.SparkCatalog",
                catalog + ".type=rest",
                catalog + ".uri=" + uri(),
                catalog + ".warehouse=" + table.database(),
                catalog + ".header.X-Iceberg-Access-Delegation=vended-credentials");
        return "spark-sql --packages org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.12.0,"
                + "org.apache.iceberg:iceberg-aws-bundle:1.12.0 \\\n"
                + settings.filter(setting -> !setting.isEmpty())
                        .map(setting -> "  --conf " + shell(setting) + " \\\n")
                        .collect(Collectors.joining())
                + "  --conf " + catalog + ".token=\"$FIRTH_TOKEN\" \\\n"
                + "  -e " + shell("SELECT * FROM firth." + name + " LIMIT 10");
    }

    /** A JSON string is a Python string too. */
    private String pyIceberg() {
        return """
                import os
                from pyiceberg.catalog.rest import RestCatalog

                catalog = RestCatalog("firth", uri=%s, warehouse=%s, token=os.environ["FIRTH_TOKEN"])
                rows = catalog.load_table((%s)).scan(limit=10).to_arrow()""".formatted(
                        Json.write(uri()),
                        Json.write(table.database()),
                        parts().map(Json::write).collect(Collectors.joining(", ")));
    }

    private String trino() {
        return """
                /* In etc/catalog/firth.properties:
                connector.name=iceberg
                iceberg.catalog.type=rest
                iceberg.rest-catalog.uri=%s
                iceberg.rest-catalog.warehouse=%s
                iceberg.rest-catalog.security=OAUTH2
                iceberg.rest-catalog.oauth2.token=${ENV:FIRTH_TOKEN}
                %s%s*/
                SELECT * FROM firth.%s LIMIT 10;""".formatted(
                        property(uri()),
                        property(table.database()),
                        isNested() ? "iceberg.rest-catalog.nested-namespace-enabled=true\n" : "",
                        twoParts().equals(twoParts().toLowerCase(Locale.ROOT))
                                ? ""
                                : "iceberg.rest-catalog.case-insensitive-name-matching=true\n",
                        twoParts());
    }

    private String duckDb() {
        return """
                INSTALL iceberg;
                CREATE SECRET firth (TYPE iceberg, TOKEN 'TOKEN');
                ATTACH %s AS firth (TYPE iceberg, ENDPOINT %s, SECRET firth%s);
                SELECT * FROM firth.%s LIMIT 10;""".formatted(
                        quoted(table.database(), "'"),
                        quoted(uri(), "'"),
                        isNested() ? ", SUPPORT_NESTED_NAMESPACES true" : "",
                        twoParts());
    }

    private String snowflake() {
        return """
                CREATE CATALOG INTEGRATION firth
                  CATALOG_SOURCE = ICEBERG_REST
                  TABLE_FORMAT = ICEBERG
                  REST_CONFIG = (
                    CATALOG_URI = %s
                    CATALOG_NAME = %s
                    ACCESS_DELEGATION_MODE = VENDED_CREDENTIALS)
                  REST_AUTHENTICATION = (TYPE = BEARER BEARER_TOKEN = 'TOKEN')
                  ENABLED = TRUE;

                CREATE ICEBERG TABLE %s
                  CATALOG = 'firth' CATALOG_NAMESPACE = %s CATALOG_TABLE_NAME = %s AUTO_REFRESH = TRUE;""".formatted(
                        snowflakeText(uri()),
                        snowflakeText(table.database()),
                        quoted(table.name(), "\""),
                        snowflakeText(String.join(".", table.namespace())),
                        snowflakeText(table.name()));
    }

    private String firth() {
        return "firth sql --server " + shell(server) + " -e " + shell("SELECT * FROM " + table.sqlName() + " LIMIT 10");
    }

    private String uri() {
        return server + "/iceberg";
    }

    private boolean isNested() {
        return table.namespace().size() > 1;
    }

    private Stream<String> parts() {
        return Stream.concat(table.namespace().stream(), Stream.of(table.name()));
    }

    /** For engines whose schemas do not nest. */
    private String twoParts() {
        return quoted(String.join(".", table.namespace()), "\"") + "." + quoted(table.name(), "\"");
    }

    private static Map<String, ?> snippet(String engine, String language, String text) {
        return Json.object("engine", engine, "language", language, "text", text);
    }

    private static String quoted(String text, String quote) {
        return quote + text.replace(quote, quote + quote) + quote;
    }

    private static String snowflakeText(String text) {
        return quoted(text.replace("\\", "\\\\"), "'");
    }

    private static String shell(String word) {
        return word.matches("[\\w./:=-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    /** As a properties file spells it, with nothing that could end the comment around it. */
    private static String property(String value) {
        return value.chars()
                .mapToObj(unit -> unit > ' ' && unit < 127 && unit != '\\' && unit != '*'
                        ? Character.toString(unit)
                        : String.format(Locale.ROOT, "\\u%04x", unit))
                .collect(Collectors.joining());
    }
}
