package dev.firth.parity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bridge.SyncOptions;
import dev.firth.rows.Pin;
import dev.firth.storage.ErrorCode;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A table against its mirror: pins, lag, and that the mirror is judged by its own metadata. */
class MirrorLagTest extends CompareTestBase {
    private DeltaTable table;

    @BeforeEach
    void mirrorVersionTwo() {
        table = tableOf("id long", 1L);
        sync(table);
        table.append(Row.of("id", 2L));
        sync(table);
    }

    @Test
    void aMirrorThatIsBehindIsNotReady() {
        String metadata = sync(table).metadataLocation().toString();
        table.append(Row.of("id", 3L));

        CompareReport report = compare(mirrorOf(table), table, options().waitForMirror(Duration.ofMillis(100)));

        assertThat(outcome(report)).isEqualTo("not_ready");
        assertThat(report.cause()).isEqualTo("mirror_lag");
        assertThat(report.warnings()).singleElement().asString().contains("holds version 2", "at version 3");
        assertThat(outcome(compare(table, metadata, options().waitForMirror(Duration.ofDays(1)))))
                .isEqualTo("not_ready");
    }

    @Test
    void theTableCanBePinnedToItsMirror() {
        table.append(Row.of("id", 3L));

        CompareReport report = compare(table, mirrorOf(table), options().atMirror(true));

        assertThat(outcome(report)).isEqualTo("pass_clean 0/0/0");
        assertThat(report.left().pin()).isEqualTo(new Pin("version", "2"));
    }

    @Test
    void commitsThatChangeNoDataReleaseTheHold() {
        table.compact();
        table.setProperty("owner", "someone");

        assertThat(compare(table, mirrorOf(table)).left().pin()).isEqualTo(new Pin("version", "4"));
        assertThat(outcome(compare(table, mirrorOf(table)))).isEqualTo("pass_clean 0/0/0");

        table.addColumn("more", "string");
        CompareReport report = compare(table, mirrorOf(table));

        assertThat(outcome(report)).isEqualTo("pass_clean 0/0/0");
        assertThat(report.warnings()).singleElement().asString().contains("schema has changed since version 2");
    }

    @Test
    void aBusyTableNeverShowsADifference() {
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (long id = 3; id < 30; id++) {
                table.append(Row.of("id", id));
                table.append(Row.of("id", -id));
                sync(table);
            }
        });
        Set<String> outcomes = new HashSet<>();
        do {
            outcomes.add(outcome(compare(table, mirrorOf(table), byId().waitForMirror(Duration.ofMinutes(1)))));
        } while (!writer.isDone());
        writer.join();

        assertThat(outcomes).containsExactly("pass_clean 0/0/0");
    }

    @Test
    void pinsAreObeyed() {
        assertThat(outcome(compare(side(table).at("1"), mirrorOf(table).at("version:1"))))
                .isEqualTo("pass_clean 0/0/0");

        CompareReport older = compare(side(table).at("1"), mirrorOf(table));

        assertThat(outcome(older)).isEqualTo("fail_count 0/1/0");
        assertThat(older.warnings())
                .singleElement()
                .asString()
                .contains("version 1 of the table", "mirror of version 2");
        assertRefused(ErrorCode.PIN_UNAVAILABLE, () -> compare(side(table).at("9"), mirrorOf(table)));
        assertRefused(
                ErrorCode.PIN_UNAVAILABLE, () -> compare(table, mirrorOf(table).at("2")));
    }

    @Test
    void aVacuumedPinIsAnErrorAndNotTheLatest() {
        table.overwrite(List.of(Row.of("id", 9L)));
        table.vacuum();

        assertRefused(ErrorCode.MISSING_FILE, () -> compare(side(table).at("2"), table))
                .hasMessageContaining("version 2");
    }

    @Test
    void theMirrorOfAnotherTableIsNotWaitedFor() {
        DeltaTable other = tableOf("id long", 1L);
        other.append(Row.of("id", 2L));
        other.append(Row.of("id", 3L));

        assertThat(outcome(compare(other, mirrorOf(table)))).isEqualTo("fail_count 1/0/0");
    }

    @Test
    void aMirrorIsReadByItsOwnMetadataAlone() throws IOException {
        Path metadata = sync(table).metadataLocation().toPath();
        String json = Files.readString(metadata);
        String broken = json.replaceAll("(\\\\\"names\\\\\"\\s*:\\s*\\[\\s*\\\\\")id", "$1lost");
        assertThat(broken).isNotEqualTo(json);
        Files.writeString(metadata, broken);

        CompareReport report = compare(table, mirrorOf(table));

        assertThat(outcome(report)).isEqualTo("fail_field 2/2/0");
    }

    @Test
    void uniFormsMirrorIsKnownByItsProperty() throws IOException {
        String json = Files.readString(sync(table).metadataLocation().toPath())
                .replaceFirst("/_iceberg\"", "\"")
                .replace("\"firth.delta-version\"", "\"delta-version\"")
                .replace("\"firth.", "\"other.");
        Files.writeString(
                Files.createDirectory(table.root().resolve("metadata")).resolve("v1.metadata.json"), json);
        String uniForm = "iceberg:" + table.root();

        assertThat(outcome(compare(table, uniForm))).isEqualTo("pass_clean 0/0/0");
        table.append(Row.of("id", 3L));
        assertThat(outcome(compare(table, uniForm))).isEqualTo("not_ready");
    }

    @Test
    void aPinIsNotMovedToTheSchemaThatTheMirrorHas() {
        table.addColumn("more", "string");

        assertThat(outcome(compare(side(table).at("3"), mirrorOf(table)))).isEqualTo("not_ready");
    }

    @Test
    void aWaitMayBeOfAnyLength() {
        assertThat(outcome(compare(table, mirrorOf(table), options().waitForMirror(Duration.ofDays(999_999_999)))))
                .isEqualTo("pass_clean 0/0/0");
    }

    @Test
    void aRecheckKeepsTheZoneOfTheMirror() {
        DeltaTable local = DeltaTable.create(newPath(), "id long, t timestamp", "t");
        local.options().zonelessPartitions(true);
        local.append(Row.of("id", 1L, "t", Instant.EPOCH));
        local.append(Row.of("id", 2L, "t", Instant.EPOCH));
        sync(local, SyncOptions.defaults().partitionZone(ZoneId.of("Asia/Tokyo")));

        CompareReport report = compare(side(local).at("1"), mirrorOf(local), byId().recheckAfter(Duration.ZERO));

        assertThat(report.differences())
                .extracting(CompareReport.Difference::late)
                .containsExactly(true);
    }

    @Test
    void theTableIsReadInTheZoneThatItsMirrorWasGiven() {
        DeltaTable local = DeltaTable.create(newPath(), "id long, t timestamp", "t");
        local.options().zonelessPartitions(true);
        local.append(Row.of("id", 1L, "t", Instant.EPOCH));
        sync(local, SyncOptions.defaults().partitionZone(ZoneId.of("Asia/Tokyo")));

        CompareReport report = compare(local, mirrorOf(local));

        assertThat(outcome(report)).isEqualTo("pass_clean 0/0/0");
        assertThat(report.warnings()).singleElement().asString().contains("Asia/Tokyo");
    }
}
