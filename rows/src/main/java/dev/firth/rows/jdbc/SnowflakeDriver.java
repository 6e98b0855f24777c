package dev.firth.rows.jdbc;

import dev.firth.rows.Connection;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.sql.Driver;
import java.util.Locale;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Loads Snowflake's driver from beside Firth's jars. On the class path, its jar would replace the JVM's XML parser, add
 * a calendar and a file type detector, and bring a second copy of zstd, for every command.
 */
final class SnowflakeDriver {
    static final String NO_DETECTION = "disablePlatformDetection";

    /** Held, because a logger forgets its level once it is collected. */
    private static final Logger DRIVER_LOG = Logger.getLogger("net.snowflake");

    private static @Nullable Driver loaded;

    private SnowflakeDriver() {}

    static synchronized Driver load(Connection connection) {
        // The driver folds names in the default locale. In a Turkish one it would miss every property with an I, and
        // among them the one that keeps it from the cloud's metadata addresses. Nothing in Firth uses that locale.
        if (!"I".toLowerCase(Locale.getDefault()).equals("i")) {
            Locale.setDefault(Locale.ROOT);
        }
        // It logs failures to stderr, with parts of the login in them.
        DRIVER_LOG.setLevel(Level.OFF);
        DriverJars.letDriversFindTheirLogging();
        try {
            if (loaded == null) {
                loaded = Class.forName("net.snowflake.client.api.driver.SnowflakeDriver", true, new Loader(jar()))
                        .asSubclass(Driver.class)
                        .getConstructor()
                        .newInstance();
            }
            requireNoDetection(loaded.getClass().getClassLoader());
            return loaded;
        } catch (ReflectiveOperationException | URISyntaxException | IOException e) {
            throw connection.invalid(
                    "needs Snowflake's driver, which cannot be loaded: " + e,
                    "Build Firth again, or put the driver beside its jars as bundled/snowflake-jdbc.jar");
        }
    }

    private static URL jar() throws URISyntaxException, IOException {
        URL own = SnowflakeDriver.class.getProtectionDomain().getCodeSource().getLocation();
        return Path.of(own.toURI())
                .resolveSibling("bundled/snowflake-jdbc.jar")
                .toRealPath()
                .toUri()
                .toURL();
    }

    /** A property that the driver does not know goes to the server, silently. So it is asked, as it will ask itself. */
    private static void requireNoDetection(ClassLoader loader) throws ReflectiveOperationException {
        Method lookUp = loader.loadClass("net.snowflake.client.internal.core.SFSessionProperty")
                .getDeclaredMethod("lookupByKey", String.class);
        lookUp.setAccessible(true);
        if (lookUp.invoke(null, NO_DETECTION.toUpperCase(Locale.ROOT)) == null) {
            throw new NoSuchFieldException(NO_DETECTION);
        }
    }

    /**
     * Whether the driver can read a key, given as its properties would have it. It knows more ciphers than the JDK, but
     * at login it meets most faults of a key with a null pointer.
     */
    static boolean canRead(Connection connection, String base64, String passphrase) {
        try {
            Constructor<?> reader = load(connection)
                    .getClass()
                    .getClassLoader()
                    .loadClass("net.snowflake.client.internal.core.SessionUtilKeyPair")
                    .getDeclaredConstructor(
                            PrivateKey.class, String.class, String.class, String.class, String.class, String.class);
            reader.setAccessible(true);
            reader.newInstance(null, null, base64, passphrase, "account", "user");
            return true;
        } catch (InvocationTargetException unreadable) {
            return false;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Hides the native telemetry library, which otherwise only a variable of the environment turns off. */
    private static final class Loader extends URLClassLoader {
        Loader(URL jar) {
            super(new URL[] {jar}, ClassLoader.getPlatformClassLoader());
        }

        @Override
        public @Nullable URL findResource(String name) {
            return name.contains("libsf_mini_core") ? null : super.findResource(name);
        }
    }
}
