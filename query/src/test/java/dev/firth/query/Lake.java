package dev.firth.query;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.overlay.Overlay;
import dev.firth.query.syntax.Lexer;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;

/** A scope over tables that a test makes, which notes what it is asked. */
final class Lake implements Scope {
    /** One warm process for all tests. It ends with the JVM. */
    static final Queries QUERIES = new Queries(Queries.Limits.DEFAULTS);

    final Map<String, Table> tables = new HashMap<>();
    final AtomicInteger manifestRequests = new AtomicInteger();
    final List<String> asked = new ArrayList<>();
    final Set<String> dataFiles = ConcurrentHashMap.newKeySet();

    void mirror(String name, DeltaTable table) {
        Location root = Location.of(table.root());
        SyncOptions options = SyncOptions.defaults().mend(true).checkFooters(true);
        Location metadata = Mirror.of(Storage.local(), root)
                .sync(table.latest().hasVariant() ? options.formatVersion(3) : options)
                .metadataLocation();
        TableMetadata state = TableRoot.parse(metadata, Storage.local().read(metadata));
        Overlay overlay = new Overlay(table.root().resolveSibling("overlay"));
        tables.put(name, new Table(watched(Storage.local()), metadata, root, state, overlay));
    }

    /** The mirror's Iceberg side, as a table of its own. */
    void plain(String name, String mirror) {
        Table table = tables.get(mirror);
        tables.put(name, new Table(table.files(), table.metadata(), null, table.state(), table.overlay()));
    }

    Rows run(String sql) {
        return run(QUERIES, sql);
    }

    Rows run(Queries queries, String sql) {
        asked.clear();
        manifestRequests.set(0);
        dataFiles.clear();
        return queries.run(Lexer.statements(sql).get(0), this);
    }

    /** Values parted by commas, and rows by semicolons. */
    String text(String sql) {
        return run(sql).values().stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(",")))
                .collect(Collectors.joining(";"));
    }

    FirthException refusal(String sql) {
        return catchThrowableOfType(FirthException.class, () -> run(sql));
    }

    @Override
    public Table table(List<Name> name) {
        String stored = name.stream().map(Name::stored).collect(Collectors.joining("."));
        asked.add(stored);
        if (!tables.containsKey(stored)) {
            throw new FirthException(ErrorCode.NO_SUCH_OBJECT, "There is no table " + stored, "Check the name");
        }
        return tables.get(stored);
    }

    @Override
    public Rows call(String name, List<String> arguments) {
        asked.add(name);
        if (!name.startsWith("INFORMATION_SCHEMA.")) {
            return new Rows(List.of(new Rows.Heading(name, "string")), List.of(List.of(name + arguments)));
        }
        return new Rows(
                List.of(new Rows.Heading("text", "string"), new Rows.Heading("length", "bigint")),
                arguments.stream()
                        .map(text -> List.<Object>of(text, (long) text.length()))
                        .toList());
    }

    private ObjectStore watched(ObjectStore store) {
        return (ObjectStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    if (arguments[0] instanceof Location file && file.name().endsWith(".parquet")) {
                        dataFiles.add(file.toString());
                    } else if (arguments[0] instanceof Location file
                            && file.name().endsWith(".avro")
                            && !method.getName().equals("requireReachable")) {
                        manifestRequests.incrementAndGet();
                    }
                    try {
                        return method.invoke(store, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
