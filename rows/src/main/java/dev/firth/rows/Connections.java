package dev.firth.rows;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import dev.firth.storage.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The connections that a {@code connections.yaml} defines. No error repeats a value, since any may be a password. */
public final class Connections {
    /** Its name in a home. */
    public static final String FILE = "connections.yaml";

    private static final String STORAGE = "storage";
    private static final String ROOT = "root";
    public static final List<String> TYPES =
            List.of(STORAGE, "postgresql", "trino", "snowflake", "databricks", "jdbc", "iceberg-rest", "glue", "hive");
    /** The keys that name local files, which are taken from the folder of connections.yaml. */
    private static final Pattern PATH_KEY =
            Pattern.compile("root|private-key-file|gcs\\.service-account-file|driver(\\.\\d+)?");

    private final Path file;
    private final Map<String, Map<String, ConnectionValue>> defined;
    private final Map<String, String> environment;

    private Connections(Path file, Map<String, Map<String, ConnectionValue>> defined, Map<String, String> environment) {
        this.file = file;
        this.defined = defined;
        this.environment = environment;
    }

    /** Checks the file's structure, and resolves no reference. A missing file defines no connection. */
    public static Connections load(Path file, Map<String, String> environment) {
        Path absolute = file.toAbsolutePath();
        return new Connections(
                absolute, Files.notExists(absolute) ? Map.of() : ConnectionsFile.read(absolute), environment);
    }

    /** One value of a file of secrets by name, with its references resolved. Null if it or the file is missing. */
    public static @Nullable Secret secret(Path file, String name, Map<String, String> environment) {
        ConnectionValue value = Files.notExists(file)
                ? null
                : ConnectionsFile.readFlat(file.toAbsolutePath()).get(name);
        return value == null ? null : new Secret(value.resolve(environment));
    }

    public boolean has(String name) {
        return defined.containsKey(name);
    }

    /** The connection of this name, from here or as a statement made it. Null if there is neither. */
    public @Nullable Connection beside(String name, @Nullable Connection stored) {
        if (stored != null && has(name)) {
            throw stored.invalid("is defined in connections.yaml and by a statement", "Remove one of the two");
        }
        return has(name) ? get(name) : stored;
    }

    /** The connection, with its references to variables and files resolved. Its settings leave out {@code type}. */
    public Connection get(String name) {
        Map<String, ConnectionValue> values = defined.get(name);
        if (values == null) {
            throw ConnectionErrors.unknown(name, defined.keySet(), file);
        }
        ConnectionValue declared = values.get("type");
        String type = declared == null ? "" : declared.resolve(environment).toLowerCase(Locale.ROOT);
        if (!TYPES.contains(type)) {
            throw ConnectionErrors.badType(name, declared == null ? null : declared.place(), TYPES);
        }
        Map<String, Secret> settings = new TreeMap<>();
        values.forEach((key, value) -> settings.put(key, new Secret(text(key, value))));
        settings.remove("type");
        return new Connection(name, type, settings);
    }

    /**
     * The store of a connection of type {@code storage}, which reaches nothing outside its root and has no credentials
     * but its own. The caller closes it.
     */
    public static ObjectStore openStore(Connection connection) {
        Location root = root(connection);
        Map<String, Secret> settings = new TreeMap<>(connection.settings());
        settings.remove(ROOT);
        try {
            return Storage.openRoot(root, settings, "the connection " + connection.name(), System.getenv());
        } catch (FirthException e) {
            throw e.code() == ErrorCode.USAGE ? ConnectionErrors.badStorageSetting(e) : e;
        }
    }

    /**
     * A literal path below a storage connection's root; the empty path is the root. Only the name is checked here:
     * symbolic links are the business of {@link #openStore}'s store.
     */
    public static Location resolve(Connection connection, String path) {
        Location root = root(connection);
        Location location = Location.hasScheme(path) ? Location.parse(path) : root.resolve(path);

        if (!location.isWithin(root) || !root.contains(path)) {
            throw ConnectionErrors.outsideRoot(connection.name(), path);
        }
        return location;
    }

    private String text(String key, ConnectionValue value) {
        String text = value.resolve(environment);
        if (!PATH_KEY.matcher(key).matches() || text.isEmpty() || Location.hasScheme(text)) {
            return text;
        }
        // One driver setting may name several jars.
        String[] names = key.equals("driver") ? text.split("\\s*[,:]\\s*") : new String[] {text};
        return Arrays.stream(names)
                .map(name -> value.path(name, environment).toString())
                .collect(Collectors.joining(","));
    }

    private static Location root(Connection connection) {
        if (!connection.type().equals(STORAGE)) {
            throw connection.invalid(
                    "is of type " + connection.type() + ", and holds no files", "Use one of type storage");
        }
        String root = connection.required(ROOT);
        try {
            return Location.parse(root);
        } catch (FirthException e) {
            throw connection.invalid("has a root that is no location, or has credentials in it", e.hint());
        }
    }
}
