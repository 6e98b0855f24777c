package dev.firth.rows.servers.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.firth.formats.Json;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.Relay;
import dev.firth.rows.servers.snowflake.Warehouse.Context;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.zip.GZIPInputStream;

/** The server. It takes a password only if it is {@link #PASSWORD}, and any token, which a test checks itself. */
public final class SnowflakeStandIn implements AutoCloseable {
    public static final String PASSWORD = "open=sesame&1";

    private static final Context OWNER = new Context("SALES", "PUBLIC", "OWNER");
    /** The rows after these come as a chunk that the driver fetches. */
    private static final int INLINE_ROWS = 50;

    /** Those that the driver cannot do without. */
    private static final List<Map<String, Object>> PARAMETERS = List.of(
            Json.object("name", "AUTOCOMMIT", "value", true),
            Json.object("name", "CLIENT_PREFETCH_THREADS", "value", 4),
            Json.object("name", "CLIENT_MEMORY_LIMIT", "value", 256),
            Json.object("name", "CLIENT_RESULT_CHUNK_SIZE", "value", 48));

    private final Locale locale = Locale.getDefault();
    private final Warehouse warehouse;
    private final HttpServer server;
    private final Map<String, Context> sessions = new ConcurrentHashMap<>();
    private final Map<String, Runnable> hooks = new ConcurrentHashMap<>();
    private final List<String> chunks = new CopyOnWriteArrayList<>();
    private final List<String> statements = new CopyOnWriteArrayList<>();
    private final List<Login> logins = new CopyOnWriteArrayList<>();
    private volatile UnaryOperator<String> change = UnaryOperator.identity();

    /** A request to log in: its address, which is absolute if it was meant for a proxy, and its {@code data}. */
    public record Login(URI address, Map<?, ?> data) {}

    public SnowflakeStandIn() {
        try {
            warehouse = new Warehouse();
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(e);
        }
        server.createContext("/", this::handle);
        server.start();
        Relay.serve(ownUrl(), login -> sql -> warehouse.run(sql, OWNER).rows());
    }

    /** In SALES.PUBLIC. Its own statements do not go through the driver, and are not recorded. */
    public Database database() {
        Map<String, String> settings = Map.of(
                "account", "acme-test",
                "host", "127.0.0.1",
                "port", Integer.toString(port()),
                "user", "reader",
                "password", PASSWORD,
                "database", "sales",
                "schema", "public",
                "properties.ssl", "off");
        return new Database("snowflake", settings, ownUrl(), new Properties());
    }

    public int port() {
        return server.getAddress().getPort();
    }

    /** What the driver has sent. A test may clear it. */
    public List<String> statements() {
        return statements;
    }

    public List<Login> logins() {
        return logins;
    }

    public Instant now() {
        return warehouse.now();
    }

    public void advance(Duration time) {
        warehouse.advance(time);
    }

    /** Runs the action once, before the next statement that has this text in it. The action may set another. */
    public void before(String text, Runnable action) {
        hooks.put(text, action);
    }

    /** Fails the next statement that has this text in it. */
    public void fail(String text, int code, String state, String message) {
        before(text, () -> {
            throw new Refusal(code, state, message);
        });
    }

    /** Changes each statement before it runs, to play a server that means something else by it. */
    public void alter(UnaryOperator<String> change) {
        this.change = change;
    }

    private String ownUrl() {
        return "jdbc:relay:snowflake-" + port();
    }

    private void handle(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String reply;
        try {
            reply = path.startsWith("/chunks/")
                    ? chunks.get(Integer.parseInt(path.substring("/chunks/".length())))
                    : Json.write(Json.object("success", true, "data", data(path, exchange)));
        } catch (RuntimeException e) {
            Refusal refusal = e instanceof Refusal known ? known : new Refusal(603, "XX000", e.toString());
            String code = String.format(Locale.ROOT, "%06d", refusal.code);
            Map<String, Object> data = Json.object("errorCode", code, "sqlState", refusal.state, "queryId", "1");
            reply = Json.write(
                    Json.object("success", false, "code", code, "message", refusal.getMessage(), "data", data));
        }
        byte[] bytes = reply.getBytes(UTF_8);
        exchange.getResponseHeaders().add("Content-Type", "application/json");
        // A kept connection would wait for a delayed acknowledgement between headers and body.
        exchange.getResponseHeaders().add("Connection", "close");
        exchange.sendResponseHeaders(200, bytes.length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(bytes);
        }
    }

    private Map<String, Object> data(String path, HttpExchange exchange) throws IOException {
        boolean packed = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
        InputStream in = packed ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody();
        String body = new String(in.readAllBytes(), UTF_8);
        return switch (path) {
            case "/session/v1/login-request" ->
                login(new Login(exchange.getRequestURI(), (Map<?, ?>)
                        Json.parseObject(body).get("data")));
            case "/queries/v1/query-request" ->
                query(
                        (String) Json.parseObject(body).get("sqlText"),
                        sessions.get(exchange.getRequestHeaders()
                                .getFirst("Authorization")
                                .split("\"")[1]));
            default -> Map.of();
        };
    }

    private Map<String, Object> login(Login login) {
        logins.add(login);
        if (login.data.get("TOKEN") == null && !PASSWORD.equals(login.data.get("PASSWORD"))) {
            // The service does not repeat the password. A proxy's error page might.
            throw new Refusal(390_100, "08001", "Incorrect username or password: " + login.data.get("PASSWORD"));
        }
        Map<String, String> asked = new HashMap<>();
        for (String pair : login.address.getQuery().split("&")) {
            asked.put(pair.split("=")[0], String.join(".", Translator.name(pair.split("=", 2)[1])));
        }
        String token = UUID.randomUUID().toString();
        sessions.put(
                token,
                new Context(
                        asked.get("databaseName"), asked.get("schemaName"), asked.getOrDefault("roleName", "PUBLIC")));
        return Json.object(
                "token",
                token,
                "masterToken",
                token,
                "masterValidityInSeconds",
                14_400,
                "sessionId",
                sessions.size(),
                "serverVersion",
                "9.0.0",
                "parameters",
                PARAMETERS);
    }

    private Map<String, Object> query(String sql, Context context) {
        statements.add(sql);
        for (String text : List.copyOf(hooks.keySet())) {
            if (sql.contains(text)) {
                hooks.remove(text).run();
            }
        }
        Answer answer = warehouse.run(change.apply(sql), context);
        List<List<String>> rows = answer.rows();
        Map<String, Object> data = Json.object(
                "queryId",
                UUID.randomUUID().toString(),
                "statementTypeId",
                0x1000,
                "queryResultFormat",
                "json",
                "version",
                1,
                "parameters",
                PARAMETERS,
                "rowtype",
                answer.columns(),
                "rowset",
                rows.subList(0, Math.min(rows.size(), INLINE_ROWS)));
        if (rows.size() > INLINE_ROWS) {
            String rest = Json.write(rows.subList(INLINE_ROWS, rows.size()));
            chunks.add(rest.substring(1, rest.length() - 1));
            data.put(
                    "chunks",
                    List.of(Json.object(
                            "url",
                            "http://127.0.0.1:" + port() + "/chunks/" + (chunks.size() - 1),
                            "rowCount",
                            rows.size() - INLINE_ROWS,
                            "uncompressedSize",
                            rest.getBytes(UTF_8).length)));
        }
        return data;
    }

    /** Gives back the default locale, which Firth changes for the driver if it is Turkish. */
    @Override
    public void close() throws SQLException {
        server.stop(0);
        Relay.forget(ownUrl());
        Locale.setDefault(locale);
        warehouse.close();
    }
}
