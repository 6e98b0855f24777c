package dev.firth.rows.address;

import dev.firth.formats.iceberg.TableRoot;
import dev.firth.rows.Connection;
import dev.firth.rows.Connections;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.cluster.Cluster;
import dev.firth.rows.cluster.Recipe;
import dev.firth.rows.cluster.Site;
import dev.firth.rows.cluster.Transport;
import dev.firth.rows.jdbc.DatabaseSinks;
import dev.firth.rows.jdbc.Databases;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.rows.text.Crew;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens tables by their addresses. Safe for many threads. */
public final class Tables implements AutoCloseable {
    private final ObjectStore store;
    private final Function<String, Connection> connections;
    private final Map<String, Connection> known = new ConcurrentHashMap<>();
    private final Map<String, ObjectStore> roots = new ConcurrentHashMap<>();
    private final Map<Location, ObjectStore> bound = new ConcurrentHashMap<>();
    private final LongAdder bytes = new LongAdder();
    private final Set<String> warnings = new ConcurrentSkipListSet<>();
    private final Map<String, Source> given = new ConcurrentHashMap<>();
    private final Map<Source, Recipe> recipes = Collections.synchronizedMap(new IdentityHashMap<>());
    private final Set<Sink> placed = ConcurrentHashMap.newKeySet();
    private volatile @Nullable TableNames names;
    private volatile Consumer<Place> views = table -> {};
    private volatile Function<Connection, ObjectStore> opener = Connections::openStore;
    private volatile boolean remote;
    private volatile @Nullable Cluster cluster;

    /**
     * Closing this leaves {@code store} open.
     *
     * @param store for addresses that name no connection
     * @param connections by name, asked once for each; it throws for one that it does not know
     */
    public Tables(ObjectStore store, Function<String, Connection> connections) {
        this.store = store;
        this.connections = connections;
    }

    /** For paths and URIs alone. */
    public Tables(ObjectStore store) {
        this(store, name -> {
            throw new FirthException(ErrorCode.INVALID_CONNECTION, "There is no connection " + name, "Give a path");
        });
    }

    /** The address of an Iceberg table's metadata file, which from now on is read with these files. They stay open. */
    public String bind(Location metadata, ObjectStore files) {
        bound.put(metadata, files);
        return "iceberg:" + metadata;
    }

    /** An address that opens this source, once. */
    public String bind(Source source) {
        String address = "given:" + UUID.randomUUID();
        given.put(address, source);
        return address;
    }

    /** The same for a source that executors can make too. The labels of its parts must be the same there. */
    public String bind(Source source, Recipe recipe) {
        recipes.put(source, recipe);
        return bind(source);
    }

    /** From now on, an address may be a name in this catalog. */
    public Tables knowing(TableNames catalog) {
        names = catalog;
        return this;
    }

    /** From now on, this brings the mirror of a tree table up to date after a load that named the table as Iceberg. */
    public Tables refreshing(Consumer<Place> mirror) {
        views = mirror;
        return this;
    }

    /** From now on, comparisons and copies spread their work over a cluster, unless the transport is null. */
    public Tables on(@Nullable Transport transport, Supplier<Site> site) {
        cluster = transport == null ? null : new Cluster(transport, site, () -> Map.copyOf(known));
        return this;
    }

    /** Null in a single process. */
    public @Nullable Cluster cluster() {
        return cluster;
    }

    /**
     * How an executor gets a source that this opened. Null without a cluster, and for what only the driver can read: a
     * database, a catalog's table, or a source that was bound without one.
     */
    public @Nullable Recipe recipe(Source source) {
        return recipes.get(source);
    }

    /** The caller closes the source. */
    public Source open(Reopening table) {
        ObjectStore files = new CountingStore(store(table.connection()), bytes);
        return table.text() != null
                ? table.text().open(files, table.options())
                : SourceFormats.open(files, table.location(), table.format(), table.options(), null, warnings::add);
    }

    /** The store of a connection, or with none that of plain addresses. */
    public ObjectStore store(@Nullable String connection) {
        return storeOf(connection == null ? null : known.computeIfAbsent(connection, connections));
    }

    /** Whether executors can write where a sink that this opened does. They know no catalog. */
    public boolean isReachable(Sink sink) {
        return placed.contains(sink);
    }

    /** The same place for a process in another working directory. */
    public static String absolute(String address) {
        Address parsed = Address.parse(address);
        return parsed.connection() != null
                ? address
                : (parsed.format() == null ? "" : parsed.format() + ":") + Location.parse(parsed.path());
    }

    /** From now on, this opens the stores of connections of type {@code storage}. */
    public Tables openingWith(Function<Connection, ObjectStore> stores) {
        opener = stores;
        return this;
    }

    /** Where a sink of some format is read back. A tree table that was named as Iceberg is written as Delta. */
    public static String writtenAs(String format, String address) {
        return format.equals("delta") ? address.replaceFirst("^iceberg:", "delta:") : address;
    }

    /** Pins the table now. The caller closes the source. */
    public Source open(String address, ReadOptions asked) {
        ReadOptions options = withList(asked);
        TableNames catalog = names;
        String resolved = catalog == null ? address : catalog.resolve(address, this);
        Source ready = given.remove(resolved);
        if (ready != null) {
            return ready;
        }
        Address parsed = Address.parse(resolved);
        Connection connection = connectionOf(parsed);
        if (connection != null && isDatabase(connection)) {
            SourceFormats.requireAbsent(parsed.format() != null, parsed.format() + ":", "a database");
            SourceFormats.requireNoText(options, "a database");
            SourceFormats.requireNoChoice(options, "a database");
            return Databases.open(connection, parsed.path(), options);
        }
        SourceFormats.requireAbsent(options.query() != null, "A query", "files: it needs conn:NAME of a database");
        Place place = place(parsed, connection);
        Cluster shared = bound.containsKey(place.location()) ? null : cluster;
        Crew crew = shared == null ? null : new Crew(shared, parsed.connection(), options);
        Source source = SourceFormats.open(
                new CountingStore(place.store(), bytes),
                place.location(),
                parsed.format(),
                options,
                crew,
                warnings::add);
        if (shared != null) {
            recipes.put(source, Reopening.of(source, parsed, place.location(), options.rejectingTo(null)));
        }
        return source;
    }

    /** Opens a table, or a place for one, to write to. The caller closes the sink. */
    public Sink sink(String address, WriteOptions options) {
        TableNames catalog = names;
        Sink named = catalog == null ? null : catalog.sink(address, options);
        if (named != null) {
            return named;
        }
        Address parsed = Address.parse(address);
        Connection connection = connectionOf(parsed);
        if (connection != null && isDatabase(connection)) {
            SourceFormats.requireAbsent(parsed.format() != null || options.format() != null, "A format", "a database");
            return DatabaseSinks.open(connection, parsed.path(), options);
        }
        Sink sink = SinkFormats.open(place(parsed, connection), parsed.format(), options, views);
        if (cluster != null) {
            placed.add(sink);
        }
        return sink;
    }

    /** The Parquet, CSV or JSON files that opening the address would read. */
    public List<Location> files(String address, ReadOptions options) {
        Address parsed = Address.parse(address);
        Place place = place(parsed, connectionOf(parsed));
        return PlainFiles.find(place.store(), place.location(), parsed.format(), withList(options)).files().stream()
                .map(ObjectInfo::location)
                .toList();
    }

    /** The connection that an address names, or null. */
    public @Nullable Connection connection(String address) {
        return connectionOf(Address.parse(address));
    }

    /** Where an address leads, or null if that is a database. */
    public @Nullable Place place(String address) {
        Address parsed = Address.parse(address);
        Connection connection = connectionOf(parsed);
        return isDatabase(connection) ? null : place(parsed, connection);
    }

    /** Whether the address is that of one metadata file, which no later commit changes. */
    public static boolean isFixed(String address) {
        return TableRoot.isMetadataName(address);
    }

    /** The same text for every spelling of a table's address, and for each of an Iceberg table's metadata files. */
    public static String identify(String address) {
        Address parsed = Address.parse(address);
        String path = isFixed(address) ? parsed.path().replaceFirst("(^|/)metadata/[^/]*$", "$1.") : parsed.path();
        return parsed.connection() == null
                ? Location.parse(path).real().toString()
                : "conn:" + parsed.connection() + "/" + path;
    }

    /** As {@link #identify}, also for a name in the catalog. */
    public String identity(String address) {
        TableNames catalog = names;
        return identify(catalog == null ? address : catalog.resolve(address, this));
    }

    /** Where the connection that an address names leads, with no secret. Empty if it names none. */
    public List<String> target(String address) {
        Connection connection = connection(address);
        if (connection == null) {
            return List.of();
        }
        return isDatabase(connection)
                ? Databases.target(connection)
                : List.of(Connections.resolve(connection, "").toString());
    }

    /** Whether a name ends as that of a file of rows does, compressed or not. */
    public static boolean isFileName(String name) {
        return PlainFiles.byName(name) != null;
    }

    /** Whether a file is the one at an address, matches its pattern, or lies in its folder and is not hidden there. */
    public boolean covers(String address, Location file) {
        Address parsed = Address.parse(address);
        Connection connection = connectionOf(parsed);
        if (isDatabase(connection)) {
            return false;
        }
        Location table = locate(parsed, connection).real();
        Location real = file.real();
        Location fixed = Wildcards.fixedPart(table);
        Location placed = file.parent().real().resolve(file.name());
        boolean matches = placed.isWithin(fixed)
                && Wildcards.matches(TableTraces.namesBelow(fixed, table), TableTraces.namesBelow(fixed, placed));
        return real.equals(table)
                || ((matches || real.isWithin(table)) && !file.name().matches("[._].*"));
    }

    /** The store of addresses that name no connection. */
    public ObjectStore store() {
        return store;
    }

    /** From files, so far. */
    public long bytesRead() {
        return bytes.sum();
    }

    /** Whether some table is in a bucket, where a reader mostly waits. */
    public boolean isRemote() {
        return remote;
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    @Override
    public void close() {
        roots.values().forEach(ObjectStore::close);
    }

    private ReadOptions withList(ReadOptions options) {
        String list = options.files().list();
        if (list == null) {
            return options;
        }
        Place place = place(list);
        if (place == null) {
            throw AddressErrors.badList(list, "is in a database");
        }
        return options.choosing(options.files().listing(list, FileLists.read(place)));
    }

    private Place place(Address address, @Nullable Connection connection) {
        Location location = locate(address, connection);
        if (!location.isLocal()) {
            remote = true;
        }
        return new Place(connection == null ? bound.getOrDefault(location, store) : storeOf(connection), location);
    }

    private ObjectStore storeOf(@Nullable Connection connection) {
        return connection == null ? store : roots.computeIfAbsent(connection.name(), name -> opener.apply(connection));
    }

    private @Nullable Connection connectionOf(Address address) {
        return address.connection() == null ? null : known.computeIfAbsent(address.connection(), connections);
    }

    private static boolean isDatabase(@Nullable Connection connection) {
        return connection != null && !connection.type().equals("storage");
    }

    private static Location locate(Address address, @Nullable Connection connection) {
        return connection == null ? Location.parse(address.path()) : Connections.resolve(connection, address.path());
    }
}
