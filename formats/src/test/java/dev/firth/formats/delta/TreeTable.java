package dev.firth.formats.delta;

import dev.firth.formats.Json;
import dev.firth.formats.tree.Dialect;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import org.roaringbitmap.RoaringBitmap;

/** A tree table whose data files exist only in its metadata. File n has the ten IDs from 10n, and the size 100 + n. */
final class TreeTable {
    static final ObjectStore STORE = Storage.local();

    private static final List<String> FOLDERS = List.of("", "a b%20c/", "x:y/", "é+/");

    final Path path;
    final Location location;
    private final AtomicLong files = new AtomicLong();

    TreeTable(Path path) {
        this.path = path;
        this.location = Location.of(path);
    }

    static TreeSettings settings(TreeSettings.Mode mode) {
        return new TreeSettings(mode, Dialect.DELTA_RFC, false);
    }

    static TableDefinition definition(String... properties) {
        TableDefinition definition = TableDefinition.empty(0)
                .withColumns(
                        List.of(
                                SchemaNode.of("id", "long", true, List.of()),
                                SchemaNode.of("day", "date", true, List.of())),
                        List.of("day"));
        for (String property : properties) {
            definition = definition.with(property.split("=")[0], property.split("=")[1]);
        }
        return definition;
    }

    TreeTable create(TreeSettings settings, int count, String... properties) {
        TableDefinition definition = settings.define(definition(properties)).mapped(name -> name);
        Protocol protocol = settings.raise(location, WriterFeature.lowest(null, null, definition));
        append(new Transaction(STORE, location, null, protocol, definition), count);
        return this;
    }

    TableHead head() {
        return TableHead.latest(STORE, location);
    }

    Transaction begin() {
        return begin(STORE);
    }

    Transaction begin(ObjectStore store) {
        TableHead head = TableHead.latest(store, location);
        return new Transaction(store, location, head, head.protocol(), head.definition());
    }

    FileEntry newFile() {
        long number = files.getAndIncrement();
        return FileEntry.of(
                location,
                location.resolve(FOLDERS.get((int) (number % FOLDERS.size())) + number + ".parquet"),
                Collections.singletonMap(
                        "day",
                        number % 5 == 0
                                ? null
                                : LocalDate.ofEpochDay(number / 7).toString()),
                100 + number,
                0,
                new FileStats(10)
                        .add(List.of("id"), 0, false, 10 * number, 10 * number + 9)
                        .toJson());
    }

    Transaction.Report append(Transaction transaction, int count) {
        for (int i = 0; i < count; i++) {
            transaction.add(newFile());
        }
        return commit(transaction);
    }

    static Transaction.Report commit(Transaction transaction) {
        transaction.commit("WRITE", Map.of(), Map.of());
        return transaction.report();
    }

    /** Removes the files of these numbers, or gives them a vector. */
    static Transaction change(Transaction transaction, VectorDescriptor vector, LongPredicate numbers) {
        transaction.read(file -> numbers.test(file.size() - 100), file -> {
            transaction.remove(file);
            if (vector != null) {
                transaction.add(file.withVector(vector, 10));
            }
        });
        return transaction;
    }

    static VectorDescriptor vector() {
        return new VectorFiles(Location.parse("/"), (file, bytes) -> {})
                .add(DeletionVector.of(RoaringBitmap.bitmapOf(0, 1)));
    }

    DeltaSnapshot snapshot(long version) {
        DeltaLog log = new DeltaLog(STORE, location);
        return log.snapshot(log.listLatest(), version);
    }

    List<Long> numbers(long version) {
        List<Long> numbers = new ArrayList<>();
        snapshot(version).forEachFile(file -> numbers.add(file.size() - 100));
        return numbers.stream().sorted().toList();
    }

    /** A commit's actions, which may be changed. */
    List<Map<?, ?>> actions(long version) throws IOException {
        List<Map<?, ?>> actions = new ArrayList<>();
        for (String line : Files.readAllLines(commitFile(version))) {
            actions.add(Json.parseObject(line));
        }
        return actions;
    }

    List<Map<?, ?>> actions(long version, String kind) throws IOException {
        return actions(version).stream()
                .filter(action -> action.containsKey(kind))
                .<Map<?, ?>>map(action -> (Map<?, ?>) action.get(kind))
                .toList();
    }

    void write(long version, List<? extends Map<?, ?>> actions) throws IOException {
        Files.write(commitFile(version), actions.stream().map(Json::write).toList());
    }

    Path commitFile(long version) {
        return DeltaLog.commitFile(location, version).toPath();
    }
}
