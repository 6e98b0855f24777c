package dev.firth.rows.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.logging.Logger;

/**
 * A JDBC driver that hands each statement to a function of the test. It uses only the JDK, and finds the function in
 * the system properties, so that it also works from a jar in a class loader of its own.
 */
public final class Relay implements Driver {
    static {
        try {
            DriverManager.registerDriver(new Relay());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Serves a URL. A login gives the function that answers statements: first the columns' names, then the rows, as
     * text and with binary values in hex. What either throws becomes an {@code SQLException}.
     */
    public static void serve(String url, Function<Properties, Function<String, List<List<String>>>> logins) {
        System.getProperties().put(url, logins);
    }

    public static void forget(String url) {
        System.getProperties().remove(url);
    }

    /** Packs this class as a user's driver. */
    public static Path jar(Path folder) {
        String entry = Relay.class.getName().replace('.', '/') + ".class";
        Path jar = folder.resolve("relay.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
                InputStream in = Relay.class.getResourceAsStream("/" + entry)) {
            out.putNextEntry(new JarEntry(entry));
            in.transferTo(out);
            out.putNextEntry(new JarEntry("META-INF/services/java.sql.Driver"));
            out.write(Relay.class.getName().getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return jar;
    }

    @Override
    public boolean acceptsURL(String url) {
        return System.getProperties().containsKey(url);
    }

    @Override
    @SuppressWarnings("unchecked")
    public Connection connect(String url, Properties login) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        Function<String, List<List<String>>> engine = call(
                (Function<Properties, Function<String, List<List<String>>>>)
                        System.getProperties().get(url),
                login);
        Statement statement = proxy(Statement.class, (self, method, arguments) -> switch (method.getName()) {
            case "execute" -> call(engine, (String) arguments[0]) != null;
            case "executeQuery" -> result(call(engine, (String) arguments[0]));
            default -> null;
        });
        return proxy(
                Connection.class,
                (self, method, arguments) -> method.getName().equals("createStatement") ? statement : null);
    }

    private static ResultSet result(List<List<String>> rows) {
        ResultSetMetaData meta = proxy(ResultSetMetaData.class, (self, method, arguments) -> switch (method.getName()) {
            case "getColumnCount" -> rows.get(0).size();
            case "getColumnLabel" -> rows.get(0).get((int) arguments[0] - 1);
            default -> throw new UnsupportedOperationException(method.getName());
        });
        AtomicInteger at = new AtomicInteger();
        return proxy(ResultSet.class, (self, method, arguments) -> switch (method.getName()) {
            case "next" -> at.incrementAndGet() < rows.size();
            case "getMetaData" -> meta;
            case "close", "setFetchSize" -> null;
            default -> value(method.getName(), rows.get(at.get()).get((int) arguments[0] - 1));
        });
    }

    private static Object value(String getter, String text) {
        return switch (getter) {
            case "getString" -> text;
            case "getInt" -> text == null ? 0 : Integer.parseInt(text);
            case "getLong" -> text == null ? 0 : Long.parseLong(text);
            case "getBigDecimal" -> text == null ? null : new BigDecimal(text);
            case "getBytes" -> text == null ? null : HexFormat.of().parseHex(text);
            default -> throw new UnsupportedOperationException(getter);
        };
    }

    private static <A, R> R call(Function<A, R> function, A argument) throws SQLException {
        try {
            return function.apply(argument);
        } catch (RuntimeException e) {
            throw new SQLException(e.getMessage(), "HY000", e);
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(Relay.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties login) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 1;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getGlobal();
    }
}
