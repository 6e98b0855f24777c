package dev.firth.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firth.bridge.reverse.ReverseBridge;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A folder that is moved away during a sync stays away, and once it is back the next sync completes. */
class MovedTableTest extends MirrorTestBase {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMirrorDoesNotBringItsTableBack(boolean firstSync) throws IOException {
        DeltaTable table = numbers(3);
        table.deleteByVector(row -> row.getLong("id") == 1);
        Path mirror = table.root().resolve("_iceberg");
        if (!firstSync) {
            sync(table, DEFAULTS.at(0));
        }

        moveAtEachRequest(table.root(), store -> mirror(table, store).sync(DEFAULTS), report -> {
            assertMirrors(report, table.latest());
            filesUnder(mirror).forEach(file -> LOCAL.delete(Location.of(file)));
            if (!firstSync) {
                sync(table, DEFAULTS.at(0));
            }
        });
    }

    @Test
    void aReverseLogDoesNotBringItsTableBack() throws IOException {
        Location iceberg = Location.of(folder.resolve("iceberg"));
        SyncReport made = mirror(numbers(3)).to(iceberg).sync(DEFAULTS);
        // Without this property, a mirror is an Iceberg table like any other.
        edit(made.metadataLocation().toPath(), json -> json.replace(MirrorKeys.DELTA_LOCATION, "origin"));

        moveAtEachRequest(
                iceberg.toPath(),
                store -> ReverseBridge.ofIceberg(store, iceberg).sync(null, false),
                report -> {
                    assertThat(report.dataFiles()).isEqualTo(1);
                    filesUnder(iceberg.resolve("_delta").toPath()).forEach(file -> LOCAL.delete(Location.of(file)));
                });
    }

    /** @param checkAndUndo is given the sync that follows each move, and puts things back as they were at first */
    private void moveAtEachRequest(
            Path table, Function<ObjectStore, SyncReport> sync, Consumer<SyncReport> checkAndUndo) throws IOException {
        Path away = folder.resolve("away");
        for (int moment = 0; ; moment++) {
            AtomicInteger left = new AtomicInteger(moment);
            ObjectStore moving = Storage.choosing(location -> {
                if (left.getAndDecrement() == 0) {
                    assertThat(table.toFile().renameTo(away.toFile())).isTrue();
                }
                return LOCAL;
            });

            Throwable failure = catchThrowable(() -> sync.apply(moving));

            if (left.get() >= 0) {
                assertThat(failure).isNull();
                assertThat(moment).isGreaterThan(10);
                return;
            } else if (failure != null) {
                assertThat(failure).isInstanceOf(FirthException.class);
            }
            assertThat(table).as("moved at request %d", moment).doesNotExist();
            Files.move(away, table);
            checkAndUndo.accept(sync.apply(LOCAL));
        }
    }
}
