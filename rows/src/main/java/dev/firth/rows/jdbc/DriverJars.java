package dev.firth.rows.jdbc;

import dev.firth.rows.Connection;
import dev.firth.storage.FirthException;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Loads a driver that the user supplies. It sees the JDK and its own jars, so its libraries cannot clash with Firth's. */
final class DriverJars {
    /** One loader for each set of jars, since a native library or an embedded database loads only once. */
    private static final Map<List<Path>, ClassLoader> LOADERS = new HashMap<>();

    private DriverJars() {}

    /** The driver that the settings {@code driver} and {@code class} name, or else the first that takes the URL. */
    static Driver load(Connection connection, String url) {
        letDriversFindTheirLogging();
        // MariaDB's driver would print each of the server's errors itself, with no secret hidden.
        System.getProperties().putIfAbsent("mariadb.logging.disable", "true");
        ClassLoader loader = loader(connection, jars(connection));
        String name = connection.optional("class");
        try {
            if (name != null) {
                return instance(name, loader);
            }
            for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
                if (driver.acceptsURL(url)) {
                    return driver;
                }
            }
        } catch (ReflectiveOperationException
                | ClassCastException
                | LinkageError
                | ServiceConfigurationError
                | SQLException e) {
            throw connection.invalid(
                    "has a driver that cannot be loaded: "
                            + Login.redactor(connection).redact(e.toString()),
                    "Check class, and list under driver every jar that it needs");
        }
        throw connection.invalid(
                "has no driver that takes its url", "Check the url and the jar, or name the driver's class as class");
    }

    /**
     * The command names SLF4J's provider, to start faster. A driver's own copy of SLF4J cannot see that class, and would
     * print a stack trace.
     */
    static void letDriversFindTheirLogging() {
        System.getProperties().remove("slf4j.provider", "org.slf4j.nop.NOPServiceProvider");
    }

    /** A driver that ships with Firth. DriverManager would load all the others too. */
    static Driver bundled(String name) {
        try {
            return instance(name, DriverJars.class.getClassLoader());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Driver instance(String name, ClassLoader loader) throws ReflectiveOperationException {
        return Class.forName(name, true, loader)
                .asSubclass(Driver.class)
                .getConstructor()
                .newInstance();
    }

    private static synchronized ClassLoader loader(Connection connection, List<Path> jars) {
        ClassLoader loader = LOADERS.get(jars);
        if (loader == null) {
            URL[] urls = new URL[jars.size()];
            for (int i = 0; i < urls.length; i++) {
                try {
                    urls[i] = jars.get(i).toUri().toURL();
                } catch (IOException e) {
                    throw missing(connection, jars.get(i).toString());
                }
            }
            loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
            LOADERS.put(jars, loader);
        }
        return loader;
    }

    private static List<Path> jars(Connection connection) {
        List<String> listed = new ArrayList<>();
        connection.group("driver").values().forEach(path -> listed.add(path.reveal()));
        if (listed.isEmpty()) {
            listed.addAll(List.of(connection.required("driver").split("\\s*[," + File.pathSeparator + "]\\s*")));
        }
        List<Path> jars = new ArrayList<>();
        for (String text : listed) {
            try {
                Path path = Path.of(text).toRealPath();
                if (Files.isDirectory(path)) {
                    try (Stream<Path> files = Files.list(path)) {
                        files.filter(file -> file.toString().endsWith(".jar"))
                                .sorted()
                                .forEach(jars::add);
                    }
                } else {
                    jars.add(path);
                }
            } catch (IOException | InvalidPathException e) {
                throw missing(connection, text);
            }
        }
        return jars;
    }

    private static FirthException missing(Connection connection, String path) {
        return connection.invalid(
                "names the driver " + path + ", which cannot be read",
                "Give the path of a jar, or of a folder of jars");
    }
}
