package dev.firth.links.spi;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * A catalog with flat databases, whose tables are parameters that point at files. It fails as a {@code Remote} does.
 * Among a database's properties, {@code location} and {@code comment} stand for the fields of those meanings.
 */
public interface Metastore extends AutoCloseable {
    String LOCATION = "location";
    String COMMENT = "comment";

    /** A table of any format. */
    record Entry(
            String name,
            Map<String, String> parameters,
            Map<String, String> serdeParameters,
            @Nullable String location) {}

    List<String> databases();

    Map<String, String> database(String name);

    void createDatabase(String name, Map<String, String> properties);

    void replaceDatabase(String name, Map<String, String> properties);

    void dropDatabase(String name);

    List<Entry> tables(String database);

    /** Throws {@code NoSuchTableException} if there is none. */
    Entry table(String database, String name);

    /** Iceberg's own way to commit to a table, with the locks that its other writers take. */
    TableOperations operations(String database, String name, FileIO files);

    /** Moves no file. */
    void rename(String database, String name, String newDatabase, String newName);

    /** Deletes no file. */
    void drop(String database, String name);

    @Override
    void close();

    static Map<String, String> properties(
            @Nullable Map<String, String> parameters, @Nullable String location, @Nullable String comment) {
        Map<String, String> properties = new TreeMap<>(parameters == null ? Map.of() : parameters);
        if (location != null) {
            properties.put(LOCATION, location);
        }
        if (comment != null) {
            properties.put(COMMENT, comment);
        }
        return properties;
    }

    static Map<String, String> parameters(Map<String, String> properties) {
        Map<String, String> parameters = new HashMap<>(properties);
        parameters.keySet().removeAll(Set.of(LOCATION, COMMENT));
        return parameters;
    }
}
