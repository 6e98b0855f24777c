package dev.firth.cli;

import dev.firth.bridge.Lake;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.SyncReport;
import dev.firth.links.Publication;
import dev.firth.links.Remote;
import dev.firth.rows.Connection;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;

/** The catalog that {@code --publish} names, and the names that mirrors get in it. */
final class Publisher implements AutoCloseable {
    private static final String LEVEL = "\"((?:[^\"\\p{Cntrl}]|\"\")++)\"|([^.\"\\p{Cntrl}]++)";
    private static final Pattern ADDRESS =
            Pattern.compile("conn:([^/]+)/((?:" + LEVEL + ")(?:\\.(?:" + LEVEL + "))*+)");

    private final String connection;
    private final List<String> levels;
    private final boolean flat;
    private final Remote remote;
    private final ObjectStore store;

    private Publisher(Connection connection, List<String> levels, ObjectStore store) {
        Map<String, Secret> settings = new TreeMap<>(connection.settings());
        settings.put("type", new Secret(connection.type()));
        boolean metastore =
                connection.type().equals("glue") || connection.type().equals("hive");
        this.connection = connection.name();
        this.levels = metastore
                ? levels.stream().map(level -> level.toLowerCase(Locale.ROOT)).toList()
                : levels;
        this.flat = metastore || "false".equalsIgnoreCase(connection.optional("nested-namespaces"));
        this.remote = Remote.open(settings, "the connection " + connection.name());
        this.store = store;
    }

    /** Checks the address and the connection, and makes no request. */
    static Publisher open(String address, boolean lake, ObjectStore store, Function<String, Connection> connections) {
        Matcher parts = ADDRESS.matcher(address);
        List<String> levels = !parts.matches()
                ? List.of()
                : Pattern.compile(LEVEL)
                        .matcher(parts.group(2))
                        .results()
                        .map(level -> level.group(1) == null
                                ? level.group(2)
                                : level.group(1).replace("\"\"", "\""))
                        .toList();
        int fewest = lake ? 1 : 2;
        String form = lake ? "conn:NAME/namespace" : "conn:NAME/namespace.table";
        if (levels.size() < fewest) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "--publish needs " + form,
                    "NAME is a catalog in connections.yaml. Put a name with a dot in double quotes");
        }
        Publisher publisher = new Publisher(connections.apply(parts.group(1)), levels, store);
        if (publisher.flat && levels.size() > fewest) {
            publisher.close();
            throw new FirthException(
                    ErrorCode.USAGE, "The namespaces of conn:" + parts.group(1) + " do not nest", "Give " + form);
        }
        return publisher;
    }

    TableIdentifier table() {
        return TableIdentifier.of(levels.toArray(String[]::new));
    }

    /** A lake's folders become namespaces. Where those do not nest, they become part of the table's name. */
    TableIdentifier table(Lake lake, String path) {
        String relative = path.isEmpty() ? lake.root().name() : path;
        List<String> all = new ArrayList<>(levels);
        all.addAll(
                flat
                        ? List.of(relative.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_"))
                        : List.of(relative.split("/")));
        return TableIdentifier.of(all.toArray(String[]::new));
    }

    /** Returns the address. */
    String publish(TableIdentifier name, SyncReport report) {
        // A mirror remembers its format version, so the flags do not always tell.
        SyncOptions.defaults().formatVersion(report.formatVersion()).forEngines();
        try {
            Publication.publish(remote, name, store, report.metadataLocation());
            return address(name);
        } catch (FirthException e) {
            throw new FirthException(
                    e.code(),
                    "The mirror is at Delta version " + report.deltaVersion() + ", but publishing it failed. "
                            + e.getMessage(),
                    e.hint(),
                    e);
        }
    }

    String address(TableIdentifier name) {
        return Stream.concat(Arrays.stream(name.namespace().levels()), Stream.of(name.name()))
                .map(level -> level.matches("[^.\"]+") ? level : '"' + level.replace("\"", "\"\"") + '"')
                .collect(Collectors.joining(".", "conn:" + connection + "/", ""));
    }

    @Override
    public void close() {
        remote.close();
    }
}
