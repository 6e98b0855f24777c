package dev.firth.rows.servers.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.firth.formats.Json;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.Relay;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.zip.GZIPInputStream;

/** The server. It takes a password only if it is {@link #PASSWORD}, and any token, which a test checks itself. */
public final class SnowflakeStandIn implements AutoCloseable {
    public static final String PASSWORD = "open=sesame&1";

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
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, Client> sessions = new ConcurrentHashMap<>();
    private final AtomicInteger countdown = new AtomicInteger(-1);
    private volatile Runnable counted = () -> {};
    private volatile Fault fault;
    private final Map<String, Runnable> hooks = new ConcurrentHashMap<>();
    private final List<String> chunks = new CopyOnWriteArrayList<>();
    private final List<String> statements = new CopyOnWriteArrayList<>();
    private final List<Login> logins = new CopyOnWriteArrayList<>();
    private volatile UnaryOperator<String> change = UnaryOperator.identity();

    /** A request to log in: its address, which is absolute if it was meant for a proxy, and its {@code data}. */
    public record Login(URI address, Map<?, ?> data) {}

    /** How a statement goes wrong. */
    public enum Fault {
        REFUSED,
        /** It runs, and the client gets an error. */
        REPLY_LOST,
        /** It runs, and nothing more is heard from the session, as if the client were killed. */
        KILLED
    }

    public SnowflakeStandIn() {
        try {
            warehouse = new Warehouse();
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(e);
        }
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
        Relay.serve(ownUrl(), login -> this::rows);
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

    /** Runs a statement of the test's own, and gives its result as text. */
    public List<List<String>> rows(String sql) {
        return warehouse.run(sql, new Client("SALES", "PUBLIC", "OWNER")).rows();
    }

    /** Lets stages reach a folder at a URL that ends in a slash, given this integration or SAS. */
    public void mount(String url, Path folder, String pass) {
        warehouse.stages.mount(url, folder, pass);
    }

    /** The names of all tables, the temporary stages, and the files in internal stages. */
    public List<String> objects() throws IOException {
        List<String> all = new ArrayList<>(warehouse.tableNames());
        all.addAll(warehouse.stages.contents());
        return all;
    }

    /** Whether a statement waits for a lock. */
    public boolean hasWaiters() {
        return warehouse.hasWaiters();
    }

    /** Lets so many statements pass, and fails the next. A negative count calls that off. */
    public void failAfter(int statements, Fault how) {
        fault = how;
        counted = () -> {};
        countdown.set(statements);
    }

    /** Lets so many statements pass, and runs the action before the next. */
    public void after(int statements, Runnable action) {
        fault = null;
        counted = action;
        countdown.set(statements);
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
        } catch (RuntimeException | SQLException e) {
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

    private Map<String, Object> data(String path, HttpExchange exchange) throws IOException, SQLException {
        boolean packed = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
        InputStream in = packed ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody();
        String body = new String(in.readAllBytes(), UTF_8);
        return switch (path) {
            case "/session/v1/login-request" ->
                login(new Login(exchange.getRequestURI(), (Map<?, ?>)
                        Json.parseObject(body).get("data")));
            case "/queries/v1/query-request" -> query(bound(Json.parseObject(body)), client(exchange));
            case "/session" -> {
                warehouse.end(client(exchange));
                yield Map.of();
            }
            default -> Map.of();
        };
    }

    private Client client(HttpExchange exchange) {
        return sessions.get(
                exchange.getRequestHeaders().getFirst("Authorization").split("\"")[1]);
    }

    /** The statement, with literals for its parameters. */
    private static String bound(Map<?, ?> request) {
        String sql = (String) request.get("sqlText");
        if (request.get("bindings") instanceof Map<?, ?> bindings) {
            for (int i = 1; i <= bindings.size(); i++) {
                Map<?, ?> binding = (Map<?, ?>) bindings.get(Integer.toString(i));
                Object value = binding.get("value");
                String literal = value != null && binding.get("type").equals("TEXT")
                        ? Duck.text(value).replace("\\", "\\\\")
                        : String.valueOf(value);
                sql = sql.replaceFirst(
                        "(?s)^((?:" + Translator.STRING + "|[^'?])*+)\\?", "$1" + Matcher.quoteReplacement(literal));
            }
        }
        return sql;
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
                new Client(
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

    private Map<String, Object> query(String sql, Client client) throws IOException, SQLException {
        if (client.ended) {
            throw new Refusal(390_111, "08001", "Session no longer exists.");
        }
        statements.add(sql);
        for (String text : List.copyOf(hooks.keySet())) {
            if (sql.contains(text)) {
                hooks.remove(text).run();
            }
        }
        boolean due = countdown.getAndDecrement() == 0;
        if (due) {
            counted.run();
        }
        if (!due || fault == null) {
            return result(change.apply(sql), client);
        } else if (fault != Fault.REFUSED) {
            result(sql, client);
        }
        if (fault == Fault.KILLED) {
            warehouse.end(client);
        }
        throw new Refusal(603, "XX000", "SQL execution internal error");
    }

    private Map<String, Object> result(String sql, Client client) throws IOException {
        Map<String, Object> transfer = warehouse.stages.transfer(sql, client);
        if (transfer != null) {
            return transfer;
        }
        Answer answer = warehouse.run(sql, client);
        List<List<String>> rows = answer.rows();
        Map<String, Object> data = Json.object(
                "queryId",
                UUID.randomUUID().toString(),
                "statementTypeId",
                answer.statementType(),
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
            String chunk = rest.substring(1, rest.length() - 1);
            chunks.add(chunk);
            data.put(
                    "chunks",
                    List.of(Json.object(
                            "url",
                            "http://127.0.0.1:" + port() + "/chunks/" + chunks.lastIndexOf(chunk),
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
        threads.shutdownNow();
        Relay.forget(ownUrl());
        Locale.setDefault(locale);
        warehouse.close();
    }
}
