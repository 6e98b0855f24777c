package dev.firth.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.bridge.Lake;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.rows.Batch;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Part;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A server over a lake, in which a test makes tree tables from the Delta side. */
abstract class TreeTestBase {
    static final List<SinkColumn> COLUMNS = List.of(
            SinkColumn.of("id", ColumnType.LONG),
            SinkColumn.of("part", ColumnType.STRING),
            SinkColumn.of("n", ColumnType.of(ColumnType.Kind.INTEGER, 32)));

    @TempDir
    Path folder;

    final HookedStore store = new HookedStore();
    TestServer server;

    @BeforeEach
    void start() throws IOException {
        Files.createDirectories(folder.resolve("lake"));
        server = TestServer.in(folder, Lake.at(store, Location.of(folder.resolve("lake"))));
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    Location place(String name) {
        return Location.of(folder.resolve("lake").resolve(name));
    }

    static WriteOptions options(List<String> partitionBy, String... settings) {
        Map<String, String> all = new HashMap<>(Map.of("tree", "native"));
        for (int i = 0; i < settings.length; i += 2) {
            all.put(settings[i], settings[i + 1]);
        }
        return new WriteOptions("delta", all, partitionBy, false, 0);
    }

    /** With the rows 1, 2 and 3 in one file. */
    Client tree(String name, String... settings) {
        return tree(
                name,
                COLUMNS,
                options(List.of(), settings),
                List.of(Client.row(1L, "a", 1), Client.row(2L, "a", 2), Client.row(3L, "a", 3)));
    }

    Client tree(String name, List<SinkColumn> columns, WriteOptions options, List<List<Object>> rows) {
        load(place(name).toString(), options, columns, Action.APPEND, rows, null);
        return client(name);
    }

    Client client(String name, String... properties) {
        String[] all = Stream.concat(Stream.of("io-impl", LocalFiles.class.getName()), Stream.of(properties))
                .toArray(String[]::new);
        return new Client(server.client(all).loadTable(TableIdentifier.of("default", name)));
    }

    /** From the Delta side, with the first column as the key. */
    void load(String name, Action action, List<List<Object>> rows) {
        load(place(name).toString(), WriteOptions.DEFAULTS, COLUMNS, action, rows, null);
    }

    Loaded load(
            String address,
            WriteOptions options,
            List<SinkColumn> columns,
            Action action,
            List<List<Object>> rows,
            String cursor) {
        LoadPlan plan =
                new LoadPlan(Start.KEEP, columns, List.of(0), Set.of(action), null, cursor == null ? null : "s");
        try (Tables tables = server.tables();
                Sink sink = tables.sink(address, options);
                Load load = sink.begin(plan)) {
            BatchWriter writer = load.writer(action);
            writer.write(Batch.of(
                    rows.stream()
                            .map(row -> row.stream()
                                    .map(value -> value instanceof Integer number ? (Object) number.longValue() : value)
                                    .toArray())
                            .toList(),
                    columns.size()));
            writer.finish();
            return load.commit(cursor);
        }
    }

    /** As Firth reads the Delta side, with integers of 32 bits as Iceberg gives them. */
    List<List<Object>> deltaRows(String name) {
        List<List<Object>> rows = new ArrayList<>();
        try (Tables tables = server.tables();
                Source source = tables.open("delta:" + place(name), ReadOptions.DEFAULTS)) {
            for (Part part : source.parts(source.columns())) {
                part.read(batch -> {
                    for (int row = 0; row < batch.size(); row++) {
                        Object[] values = new Object[source.columns().size()];
                        for (int i = 0; batch.shows(row) && i < values.length; i++) {
                            ColumnType type = source.columns().get(i).type();
                            boolean narrow = type.kind() == ColumnType.Kind.INTEGER && type.precision() <= 32;
                            values[i] = narrow && batch.get(row, i) instanceof Long number
                                    ? (Object) number.intValue()
                                    : batch.get(row, i);
                        }
                        if (batch.shows(row)) {
                            rows.add(Arrays.asList(values));
                        }
                    }
                    return true;
                });
            }
        }
        return rows;
    }

    long version(String name) {
        return new DeltaLog(store, place(name)).listLatest().latest();
    }

    String commitText(String name) {
        return new String(store.read(DeltaLog.commitFile(place(name), version(name))), UTF_8);
    }

    void assertRows(Client client, String name, Collection<List<Object>> expected) {
        assertThat(client.rows()).as("as Iceberg").containsExactlyInAnyOrderElementsOf(expected);
        assertThat(deltaRows(name)).as("as Delta").containsExactlyInAnyOrderElementsOf(expected);
    }

    /** As a failure after which a client cleans up, with nothing committed. */
    void assertRefused(String name, String words, ThrowingCallable commit) {
        long before = version(name);
        assertThatThrownBy(commit)
                .isInstanceOf(org.apache.iceberg.exceptions.CleanableFailure.class)
                .hasMessageContaining(words);
        assertThat(version(name)).as(words).isEqualTo(before);
    }
}
