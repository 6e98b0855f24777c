package dev.firth.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import dev.firth.testkit.Version;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.io.TempDir;

/** A folder for tables, and short ways to sync them and to judge the result with Iceberg's own library. */
abstract class MirrorTestBase {
    static final SyncOptions DEFAULTS = SyncOptions.defaults();
    static final SyncOptions MEND = DEFAULTS.mend(true);
    static final ObjectStore LOCAL = Storage.local();

    @TempDir
    Path folder;

    DeltaTable.Builder builder(String columns) {
        return DeltaTable.builder(folder.resolve("table"), columns);
    }

    DeltaTable table(String columns, Row... rows) {
        return builder(columns).create(rows);
    }

    /** A table of one column, {@code id}, with one file at version 0. */
    DeltaTable numbers(int count) {
        return table("id long", ids(0, count).toArray(Row[]::new));
    }

    static List<Row> ids(long from, long to) {
        return LongStream.range(from, to).mapToObj(id -> Row.of("id", id)).toList();
    }

    static Mirror mirror(DeltaTable table) {
        return mirror(table, LOCAL);
    }

    static Mirror mirror(DeltaTable table, ObjectStore store) {
        return Mirror.of(store, Location.of(table.root()));
    }

    static Mirror later(DeltaTable table, Duration by) {
        return mirror(table).withClock(Clock.offset(Clock.systemUTC(), by));
    }

    static SyncReport sync(DeltaTable table) {
        return sync(table, DEFAULTS);
    }

    static SyncReport sync(DeltaTable table, SyncOptions options) {
        return mirror(table).sync(options);
    }

    static IcebergReader read(SyncReport report) {
        return IcebergReader.open(report.metadataLocation().toString());
    }

    static void assertMirrors(SyncReport report, Version version) {
        assertThat(report.deltaVersion()).isEqualTo(version.number());
        assertThat(read(report).rows()).containsExactlyInAnyOrderElementsOf(version.rows());
    }

    /** Every snapshot, read by time travel, has the rows of its Delta version. */
    static void assertHistory(SyncReport report, DeltaTable table) {
        for (Snapshot snapshot : snapshots(report)) {
            assertThat(read(report).atSnapshot(snapshot.snapshotId()).rows())
                    .as("version %d", version(snapshot))
                    .containsExactlyInAnyOrderElementsOf(
                            table.version(version(snapshot)).rows());
        }
    }

    static List<Snapshot> snapshots(SyncReport report) {
        List<Snapshot> snapshots = new ArrayList<>();
        read(report).table().snapshots().forEach(snapshots::add);
        return snapshots;
    }

    static long version(Snapshot snapshot) {
        return Long.parseLong(snapshot.summary().get("firth.delta-version"));
    }

    /** Each snapshot as {@code VERSION OPERATION}. */
    static List<String> history(SyncReport report) {
        return snapshots(report).stream()
                .map(snapshot -> version(snapshot) + " " + snapshot.operation())
                .toList();
    }

    /** Returns the message and the hint. */
    static String failure(ErrorCode code, ThrowingCallable call) {
        FirthException failure = catchThrowableOfType(FirthException.class, call);
        assertThat(failure).as("a failure with the code %s", code).isNotNull();
        assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
        return failure.getMessage() + " | " + failure.hint();
    }

    static List<Path> filesUnder(Path root) {
        if (!Files.exists(root)) {
            return List.of();
        }
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Path fileEndingWith(Path root, String suffix) {
        return filesUnder(root).stream()
                .filter(file -> file.toString().endsWith(suffix))
                .findFirst()
                .orElseThrow();
    }

    static void deleteTree(Path root) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    static void edit(Path file, UnaryOperator<String> change) throws IOException {
        String before = Files.readString(file);
        String after = change.apply(before);
        assertThat(after).as("the edited %s", file.getFileName()).isNotEqualTo(before);
        Files.writeString(file, after);
    }

    /** The first line of a commit that holds the given action. */
    static String action(DeltaTable table, long version, String name) throws IOException {
        return Files.readAllLines(table.commitFile(version)).stream()
                .filter(line -> line.startsWith("{\"" + name + "\""))
                .findFirst()
                .orElseThrow();
    }
}
