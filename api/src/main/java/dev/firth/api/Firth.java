package dev.firth.api;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.copy.CompareSettings;
import dev.firth.copy.Copy;
import dev.firth.copy.CopyOptions;
import dev.firth.copy.CopySetting;
import dev.firth.copy.CopySettings;
import dev.firth.copy.GivenSettings;
import dev.firth.parity.CompareOptions;
import dev.firth.parity.Comparison;
import dev.firth.parity.Side;
import dev.firth.rows.Connection;
import dev.firth.rows.Connections;
import dev.firth.rows.address.Tables;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import dev.firth.storage.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Syncs, compares and copies tables, as the commands of those names do.
 *
 * <p>An address is a path, a URI or {@code conn:NAME/...}. An instance keeps its storage clients until it is closed,
 * and any number of threads may use it at once. A call blocks until its work has ended. Interrupting the thread
 * cancels it: the call throws, usually with the code {@code INTERRUPTED}, and the thread stays interrupted. A call
 * that had already committed may return all the same.
 */
public final class Firth implements AutoCloseable {
    private final ObjectStore store;
    private final Map<String, Connection> given;
    private final @Nullable Connections inFile;
    private volatile boolean closed;

    private Firth(Builder builder) {
        given = Map.copyOf(builder.connections);
        Path file = builder.connectionsFile;
        if (file != null && !Files.exists(file)) {
            throw new FirthException(ErrorCode.INVALID_CONNECTION, file + " does not exist", "Name a connections.yaml");
        }
        inFile = file == null ? null : Connections.load(file, builder.environment);
        for (Connection connection : builder.connections.values()) {
            if (!Connections.TYPES.contains(connection.type())) {
                throw connection.invalid("has an unknown type", "Use one of " + String.join(", ", Connections.TYPES));
            } else if (inFile != null && inFile.has(connection.name())) {
                throw connection.invalid("is defined in " + file + " and by the builder", "Remove one of the two");
            }
        }
        List<String> settings = builder.storage.entrySet().stream()
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .toList();
        store = Storage.open(settings, builder.storageFile, builder.environment);
    }

    /** Returns a builder with the process's environment, and no settings or connections. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Makes a Delta table's Iceberg mirror, or an Iceberg table's Delta log, or brings it up to date.
     *
     * @param options the flags of {@code firth sync} for one run on one table
     * @throws FirthException after which the mirror is still whole
     */
    public SyncResult sync(String table, Options options) {
        Objects.requireNonNull(table, "table");
        GivenSettings<String> settings = options.checked("sync", Sync.NAMES);
        return call(() -> new SyncResult(new Sync(table, settings).run(store, options.progress())));
    }

    /**
     * Proves that two tables hold the same rows, or finds where they differ. A difference is a result, not a failure.
     *
     * @param options the flags of {@code firth compare}
     * @throws FirthException if a side cannot be read
     */
    public CompareResult compare(String left, String right, Options options) {
        Objects.requireNonNull(left, "left");
        Objects.requireNonNull(right, "right");
        GivenSettings<String> flags = options.checked("compare", CompareSettings.NAMES);
        return call(() -> {
            CompareSettings settings = new CompareSettings(flags.given());
            CompareOptions parsed = settings.options().reportingTo(options.progress());
            ZoneId zone = flags.zone(Options.PARTITION_ZONE);
            Side one = settings.side("left", left, zone);
            Side other = settings.side("right", right, zone);
            try (Tables tables = new Tables(store, this::connection)) {
                return new CompareResult(Comparison.run(tables, one, other, parsed));
            }
        });
    }

    /**
     * Copies rows, once or as changes. A proof that fails is a result, since the rows are committed by then: with the
     * option {@code verify}, look at {@link CopyResult#isVerified}.
     *
     * @param options the flags of {@code firth copy}
     * @throws FirthException if the copy fails. With the code {@code PUBLISH_UNKNOWN} it may have been committed
     */
    public CopyResult copy(String source, String sink, Options options) {
        Objects.requireNonNull(source, "source");
        Objects.requireNonNull(sink, "sink");
        GivenSettings<String> flags = options.checked(
                "copy",
                Arrays.stream(CopySetting.values()).map(Object::toString).toList());
        Map<CopySetting, List<String>> settings = new EnumMap<>(CopySetting.class);
        for (CopySetting setting : CopySetting.values()) {
            settings.put(setting, flags.all(setting.toString()));
        }
        return call(() -> {
            CopyOptions parsed = CopySettings.parse(settings, flags.zone(Options.PARTITION_ZONE))
                    .reportingTo(options.progress());
            try (Tables tables = new Tables(store, this::connection)
                    .refreshing(tree -> Mirror.of(tree.store(), tree.location()).sync(SyncOptions.defaults()))) {
                return new CopyResult(Copy.run(tables, source, sink, parsed));
            }
        });
    }

    /** Closes the storage clients. Calls must have ended, and later ones throw {@link IllegalStateException}. */
    @Override
    public void close() {
        closed = true;
        store.close();
    }

    private Connection connection(String name) {
        Connection connection = given.get(name);
        if (connection != null) {
            return connection;
        } else if (inFile != null) {
            return inFile.get(name);
        }
        throw new dev.firth.storage.FirthException(
                ErrorCode.INVALID_CONNECTION,
                "There is no connection " + name,
                "Define it with the builder's connection or connectionsFile");
    }

    private <T> T call(Supplier<T> work) {
        if (closed) {
            throw new IllegalStateException("This Firth is closed");
        } else if (Thread.currentThread().isInterrupted()) {
            throw new FirthException(
                    ErrorCode.INTERRUPTED, "The thread was interrupted before the run", "Run it again");
        }
        return FirthException.translating(work);
    }

    /** Says how to reach storage and databases. Not for use by several threads. */
    public static final class Builder {
        private Map<String, String> environment = System.getenv();
        private final Map<String, String> storage = new LinkedHashMap<>();
        private @Nullable Path storageFile;
        private final Map<String, Connection> connections = new HashMap<>();
        private @Nullable Path connectionsFile;

        private Builder() {}

        /**
         * Replaces the process's environment as the source of storage variables, such as {@code AWS_ACCESS_KEY_ID},
         * and of those that a connections file refers to. A cloud library that is asked for the machine's own identity
         * still reads the process's.
         */
        public Builder environment(Map<String, String> variables) {
            environment = Map.copyOf(variables);
            return this;
        }

        /** Gives a storage setting, such as {@code s3.endpoint}, as {@code --storage} does. */
        public Builder storage(String key, String value) {
            storage.put(Objects.requireNonNull(key, "key"), Objects.requireNonNull(value, "value"));
            return this;
        }

        /** Names a file of storage settings, as {@code --storage-file} does. */
        public Builder storageFile(Path file) {
            storageFile = Objects.requireNonNull(file, "file");
            return this;
        }

        /**
         * Defines a connection, for addresses such as {@code conn:NAME/schema.table}.
         *
         * @param type such as {@code postgresql} or {@code storage}
         * @param settings those of {@code connections.yaml}, with nested keys joined by dots. Values are taken as they
         *     are, with no references
         */
        public Builder connection(String name, String type, Map<String, String> settings) {
            Map<String, Secret> secrets = new HashMap<>();
            Map.copyOf(settings).forEach((key, value) -> secrets.put(key, new Secret(value)));
            connections.put(
                    Objects.requireNonNull(name, "name"), new Connection(name, type.toLowerCase(Locale.ROOT), secrets));
            return this;
        }

        /** Names a {@code connections.yaml}, which {@link #build} reads. Without this, none is read. */
        public Builder connectionsFile(Path file) {
            connectionsFile = Objects.requireNonNull(file, "file");
            return this;
        }

        /**
         * Checks the storage settings and the files, and connects to nothing.
         *
         * @throws FirthException if they are invalid
         */
        public Firth build() {
            return FirthException.translating(() -> new Firth(this));
        }
    }
}
