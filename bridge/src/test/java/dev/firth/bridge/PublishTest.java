package dev.firth.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firth.formats.iceberg.MetadataFolder;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.PutOutcome;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills, races and lost replies never leave a torn or wrong mirror, and nothing of Delta's is ever touched. */
class PublishTest extends MirrorTestBase {
    private static final SyncOptions NO_GRACE = DEFAULTS.grace(Duration.ZERO);

    /** After it, a store does nothing more, as a killed process does not: no cleanup either. */
    private static final class Killed extends Error {
        private static final long serialVersionUID = 1L;
    }

    @Test
    void aKillAtAnyRequestLeavesAWholeMirrorThatTheNextRunCompletesAndTidies() {
        DeltaTable table = numbers(6);
        table.deleteByVector(row -> row.getLong("id") == 1);
        table.append(ids(6, 9));
        table.deleteByVector(row -> row.getLong("id") == 2);
        table.compact();
        List<Integer> tidySizes = new ArrayList<>();
        boolean killed = true;
        for (int moment = 0; killed; moment++) {
            Location root = Location.of(folder.resolve("mirror-" + moment));
            mirror(table).to(root).sync(NO_GRACE.at(1).keepSnapshots(4));
            AtomicInteger left = new AtomicInteger(moment);
            WatchedStore dying = new WatchedStore(request -> {
                if (request.writes() && left.getAndDecrement() <= 0) {
                    throw new Killed();
                }
            });

            killed = catchThrowable(() -> mirror(table, dying).to(root).sync(DEFAULTS)) instanceof Killed;

            MetadataFolder metadata = new MetadataFolder(LOCAL, root);
            IcebergReader survivor =
                    IcebergReader.open(metadata.file(metadata.head().version()).toString());
            assertThat(survivor.rows())
                    .containsExactlyInAnyOrderElementsOf(
                            table.version(version(survivor.table().currentSnapshot()))
                                    .rows());
            SyncReport report = mirror(table).to(root).sync(DEFAULTS.keepSnapshots(5));
            assertMirrors(report, table.latest());
            assertHistory(report, table);
            assertThat(root.toPath().resolve("metadata/version-hint.text"))
                    .hasContent(Long.toString(metadata.head().version()));
            tidySizes.add(filesUnder(root.toPath()).size());
        }
        assertThat(tidySizes).hasSizeGreaterThan(10).containsOnly(tidySizes.get(0));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLoserOfARaceStartsAgainAndLeavesNothing(boolean firstSync) {
        DeltaTable table = numbers(3);
        if (!firstSync) {
            sync(table);
        }
        table.append(ids(3, 4));
        AtomicBoolean raced = new AtomicBoolean();
        List<Path> winners = new ArrayList<>();
        WatchedStore slow = new WatchedStore(request -> {
            if (request.is("putIfAbsent", "metadata.json") && !raced.getAndSet(true)) {
                List<Path> before = filesUnder(table.root());
                sync(table);
                winners.addAll(filesUnder(table.root()));
                winners.removeAll(before);
            }
        });

        SyncReport report = mirror(table, slow).sync(DEFAULTS);

        assertThat(report.published()).isFalse();
        assertMirrors(report, table.latest());
        assertThat(filesUnder(table.root())).containsAll(winners);
        assertThat(slow.requests)
                .filteredOn(request -> request.verb().equals("put"))
                .isNotEmpty()
                .allSatisfy(request -> assertThat(request.location().toPath()).doesNotExist());
    }

    @Test
    void aWriterThatStallsPastTheGraceCannotWinWithAReusedName() {
        DeltaTable table = numbers(1);
        sync(table, NO_GRACE);
        table.append(ids(1, 2));
        AtomicBoolean stalled = new AtomicBoolean();
        WatchedStore stalling = new WatchedStore(request -> {
            if (request.is("putIfAbsent", "metadata.json") && !stalled.getAndSet(true)) {
                for (int id = 2; id < 5; id++) {
                    table.append(ids(id, id + 1));
                    sync(table);
                }
            }
        });

        mirror(table, stalling).sync(DEFAULTS);

        assertThat(table.root().resolve("_iceberg/metadata/v2.metadata.json")).doesNotExist();
        assertThat(table.root().resolve("_iceberg/metadata/version-hint.text")).hasContent("4");
        assertMirrors(sync(table), table.latest());
    }

    @Test
    void aFirstSyncThatStallsPastTheGraceLeavesTheHintAlone() {
        DeltaTable table = numbers(1);
        AtomicBoolean stalled = new AtomicBoolean();
        WatchedStore stalling = new WatchedStore(request -> {
            if (request.is("putIfAbsent", "metadata.json") && !stalled.getAndSet(true)) {
                sync(table, NO_GRACE);
                table.append(ids(1, 2));
                sync(table);
            }
        });

        assertMirrors(mirror(table, stalling).sync(DEFAULTS), table.latest());
        assertThat(table.root().resolve("_iceberg/metadata/version-hint.text")).hasContent("2");
    }

    @Test
    void manySyncsBesideAWriterPublishOneLineOfHistory() throws Exception {
        DeltaTable table = numbers(4);
        AtomicBoolean writing = new AtomicBoolean(true);
        Callable<List<SyncReport>> syncer = () -> {
            List<SyncReport> published = new ArrayList<>();
            while (writing.get()) {
                SyncReport report = sync(table);
                if (report.published()) {
                    published.add(report);
                }
            }
            return published;
        };
        ExecutorService pool = Executors.newFixedThreadPool(3);
        List<Future<List<SyncReport>>> syncers = List.of(pool.submit(syncer), pool.submit(syncer), pool.submit(syncer));
        try {
            for (long id = 4; id < 12; id++) {
                long doomed = id - 4;
                table.append(ids(id, id + 1));
                table.deleteByVector(row -> row.getLong("id") == doomed);
            }
        } finally {
            writing.set(false);
            pool.shutdown();
        }
        List<SyncReport> reports = new ArrayList<>();
        for (Future<List<SyncReport>> each : syncers) {
            reports.addAll(each.get());
        }

        assertThat(reports).extracting(SyncReport::metadataLocation).doesNotHaveDuplicates();
        reports.forEach(report -> assertMirrors(report, table.version(report.deltaVersion())));
        assertHistory(sync(table), table);
    }

    @Test
    void aPutThatLandsAfterItsReplyWasLostFindsItsFilesInPlace() {
        DeltaTable table = numbers(3);
        List<Runnable> inFlight = new ArrayList<>();
        WatchedStore silent = new WatchedStore() {
            @Override
            public PutOutcome putIfAbsent(Location location, byte[] content) {
                if (!location.name().endsWith(".json")) {
                    return super.putIfAbsent(location, content);
                }
                inFlight.add(() -> LOCAL.putIfAbsent(location, content));
                return new PutOutcome.Unknown(new FirthException(ErrorCode.STORAGE_FAILED, "Timed out", "Retry"));
            }
        };

        failure(ErrorCode.PUBLISH_UNKNOWN, () -> mirror(table, silent).sync(DEFAULTS));
        inFlight.forEach(Runnable::run);

        SyncReport report = sync(table);
        assertThat(report.published()).isFalse();
        assertMirrors(report, table.latest());
    }

    @Test
    void aStoreThatIgnoresTheConditionIsRefused() {
        DeltaTable table = numbers(3);
        WatchedStore careless = new WatchedStore() {
            @Override
            public PutOutcome putIfAbsent(Location location, byte[] content) {
                put(location, content);
                return new PutOutcome.Created();
            }
        };

        failure(ErrorCode.UNSUPPORTED_STORE, () -> mirror(table, careless).sync(DEFAULTS));

        assertThat(filesUnder(table.root().resolve("_iceberg"))).isEmpty();
    }

    @Test
    void theSourceIsOnlyReadAndForeignFilesInTheMirrorStay() throws IOException {
        DeltaTable table = numbers(3);
        Location root = Location.of(folder.resolve("elsewhere"));
        Path note = Files.writeString(
                Files.createDirectories(root.toPath().resolve("data")).resolve("1-note.txt"), "mine");
        WatchedStore store = new WatchedStore();
        for (int id = 3; id < 9; id++) {
            table.overwrite(ids(id, id + 1));
            mirror(table, store).to(root).sync(NO_GRACE.keepSnapshots(3));
        }

        assertThat(store.count("delete", "\\.avro")).isPositive();
        assertThat(store.requests)
                .filteredOn(WatchedStore.Request::writes)
                .allMatch(each -> each.location().isWithin(root));
        assertThat(note).exists();
    }

    @Test
    void icebergRefusesToExpireTheMirror() {
        SyncReport report = sync(numbers(3));

        assertThatThrownBy(() -> read(report).table().expireSnapshots().commit())
                .isInstanceOfAny(ValidationException.class, UnsupportedOperationException.class);
        assertThat(read(report).table().properties()).containsEntry("gc.enabled", "false");
    }

    @Test
    void filesStayForTheGracePeriodAndThenGoAlsoOnAnIdleTable() {
        DeltaTable table = numbers(1);
        SyncReport first = sync(table, DEFAULTS.keepSnapshots(3));
        for (int id = 1; id < 6; id++) {
            table.append(ids(id, id + 1));
            sync(table);
        }
        later(table, Duration.ofMinutes(30)).sync(DEFAULTS);
        assertMirrors(first, table.version(0));

        SyncReport report = later(table, Duration.ofMinutes(61)).sync(DEFAULTS);

        assertThat(first.metadataLocation().toPath()).doesNotExist();
        assertHistory(report, table);
    }
}
