package dev.firth.rows.servers;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/** Answers what Firth asks about one Delta table, in the words of Spark with Delta. It holds no rows and runs no SQL. */
public final class ScriptedDatabricks implements AutoCloseable {
    private static final AtomicInteger COUNT = new AtomicInteger();

    public final List<String> statements = new ArrayList<>();
    /** By version. A null is a commit that has been cleaned away. */
    public final List<String> operations = new ArrayList<>(List.of("CREATE TABLE"));
    /** By name, as {@code typeof} spells them. */
    public final Map<String, String> columns = new LinkedHashMap<>(Map.of("id", "int"));
    /** The messages with which to fail statements, by a part of their text. */
    public final Map<String, String> failures = new HashMap<>();

    public String id = "first";
    public String location = "s3://lake/orders";
    public Properties login;

    private final String url;
    private final Database database;

    /** The folder takes the driver's jar. */
    public ScriptedDatabricks(Path folder) {
        database = database(folder, given -> {
            login = given;
            return this::answer;
        });
        url = database.url();
    }

    /** A connection of type {@code databricks} that leads to a function. No socket is opened. */
    public static Database database(Path folder, Function<Properties, Function<String, List<List<String>>>> logins) {
        String path = "/sql/1.0/warehouses/" + COUNT.incrementAndGet();
        String url = "jdbc:databricks://127.0.0.1:443;httpPath=" + path;
        Relay.serve(url, logins);
        Map<String, String> settings = Map.of(
                "host",
                "127.0.0.1",
                "http-path",
                path,
                "token",
                "dapi-secret",
                "driver",
                Relay.jar(folder).toString());
        return new Database("databricks", settings, url, new Properties());
    }

    public Database database() {
        return database;
    }

    private List<List<String>> answer(String sql) {
        statements.add(sql);
        failures.forEach((part, message) -> {
            if (sql.contains(part)) {
                throw new IllegalStateException(message);
            }
        });
        List<List<String>> rows = new ArrayList<>();
        if (sql.startsWith("DESCRIBE HISTORY")) {
            rows.add(List.of("version", "timestamp", "operation"));
            int limit = Integer.parseInt(sql.substring(sql.lastIndexOf(' ') + 1));
            for (int i = operations.size() - 1; i >= 0 && rows.size() <= limit && operations.get(i) != null; i--) {
                rows.add(List.of(Integer.toString(i), "", operations.get(i)));
            }
        } else if (sql.startsWith("DESCRIBE DETAIL")) {
            Collections.addAll(rows, List.of("format", "id", "location"), List.of("delta", id, location));
        } else if (sql.contains("typeof(")) {
            List<String> types =
                    Stream.concat(Stream.of("0"), columns.values().stream()).toList();
            Collections.addAll(rows, types, types);
        } else {
            rows.add(List.copyOf(columns.keySet()));
            if (sql.startsWith("SELECT count(*)")) {
                rows.add(Arrays.asList("0", null));
            }
        }
        return rows;
    }

    @Override
    public void close() {
        Relay.forget(url);
    }
}
