package dev.firth.parity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Connection;
import dev.firth.rows.Pin;
import dev.firth.rows.address.Tables;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.storage.Secret;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Watermarks by commit and by column, the state file, and the recheck. */
class RepeatedCheckTest extends CompareTestBase {
    private static final String COLUMNS = "id long, at timestamp";

    private DeltaTable left;
    private DeltaTable right;

    @BeforeEach
    void twoEqualTables() {
        left = table(COLUMNS, List.of(row(1, 10), row(2, 10), row(3, 20)));
        right = table(COLUMNS, List.of(row(1, 10), row(2, 10), row(3, 20)));
    }

    @Test
    void unchangedFilesAreNotReadAgain() {
        assertThat(check().rowsRead()).as("both sides, and the keys of one").isEqualTo(9);
        both(table -> table.append(row(4, 30)));

        CompareReport report = check();

        assertThat(outcome(report)).isEqualTo("pass_clean 0/0/0");
        assertThat(report.counts().left()).isEqualTo(4);
        assertThat(report.rowsRead()).isEqualTo(2);
    }

    @Test
    void compactionVacuumAndMetadataAreNoNewData() {
        left.append(row(4, 30));
        sync(left);
        Supplier<CompareReport> check = () -> compare(left, mirrorOf(left), kept());
        assertThat(check.get().status()).isEqualTo(Status.PASS_CLEAN);

        for (Runnable commit :
                List.<Runnable>of(() -> {}, left::compact, () -> left.setProperty("a", "b"), left::vacuum)) {
            commit.run();
            sync(left);
            CompareReport report = check.get();
            assertThat(outcome(report)).isEqualTo("no_new_data 0/0/0");
            assertThat(report.counts().left()).isEqualTo(4);
            assertThat(report.rowsRead()).isZero();
        }
        left.append(row(5, 30));
        sync(left);
        assertThat(check.get().status()).isEqualTo(Status.PASS_CLEAN);
    }

    @Test
    void aFailureStaysOneUntilItIsMended() {
        check();
        left.append(row(4, 30));

        CompareReport first = check();

        assertThat(outcome(first)).isEqualTo("fail_count 1/0/0");
        assertThat(first.rowsRead()).as("the new file, to prove and to locate").isEqualTo(2);
        assertThat(outcome(check())).isEqualTo("fail_count 1/0/0");
        left.deleteByVector(row -> row.getLong("id") == 4);
        assertThat(outcome(check())).isEqualTo("pass_clean 0/0/0");
    }

    @Test
    void aDeleteInAnOldFileIsNoticed() {
        check();
        right.deleteByVector(row -> row.getLong("id") == 2);

        assertThat(check().differences())
                .singleElement()
                .satisfies(found -> assertThat(found.key()).hasToString("{id=2}"));
    }

    @Test
    void aColumnThatIsDroppedAndAddedAgainIsNoticed() {
        check();
        right.enableColumnMapping();
        right.dropColumn("at");
        right.addColumn("at", "timestamp");

        assertThat(outcome(check())).isEqualTo("fail_field 0/0/3");
    }

    @Test
    void otherOptionsStartAfresh() {
        right.update(row -> row.getLong("id") == 1, row -> row(1, 11));
        assertThat(compare(left, right, kept().exclude("at")).status()).isEqualTo(Status.PASS_CLEAN);

        assertThat(outcome(check())).isEqualTo("fail_field 0/0/1");
    }

    @Test
    void aConnectionThatLeadsElsewhereStartsAfresh() {
        DeltaTable.create(folder.resolve("test/t"), COLUMNS).append(row(1, 10), row(2, 10), row(3, 20));
        DeltaTable.create(folder.resolve("live/t"), COLUMNS).append(row(1, 10), row(9, 10), row(3, 20));
        Function<String, Status> under = root -> {
            Connection lake = new Connection(
                    "lake",
                    "storage",
                    Map.of("root", new Secret(folder.resolve(root).toString())));
            try (Tables tables = new Tables(Storage.local(), name -> lake)) {
                return Comparison.run(tables, Side.of("conn:lake/t"), side(right), kept().watermark("at"))
                        .status();
            }
        };

        assertThat(Stream.of("test", "test", "live").map(under))
                .containsExactly(Status.PASS_CLEAN, Status.NO_NEW_DATA, Status.FAIL_FIELD);
    }

    @Test
    void aDatabaseIsToldByItsPlaceAndNotByItsPassword() {
        Function<String, List<String>> target =
                url -> new Tables(Storage.local(), name -> new Connection(name, "jdbc", Map.of("url", new Secret(url))))
                        .target("conn:shop/public.orders");

        assertThat(target.apply("jdbc:mariadb://127.0.0.1/test?password=old"))
                .isEqualTo(target.apply("jdbc:mariadb://127.0.0.1/test?password=new"))
                .isNotEqualTo(target.apply("jdbc:mariadb://127.0.0.1/live?password=old"));
    }

    @Test
    void anEarlierPinIsNotTakenForUnchanged() {
        both(table -> table.append(row(4, 30)));
        check();

        assertThat(outcome(compare(side(left).at("1"), right, kept()))).isEqualTo("fail_count 0/1/0");
    }

    @Test
    void aColumnWatermarkKeepsItsMicrosecondsAndItsTies() {
        assertThat(byColumn().watermark()).isEqualTo("1970-01-01 00:00:00.00002+00:00");
        assertThat(byColumn().status()).isEqualTo(Status.NO_NEW_DATA);

        left.append(row(4, 20));
        CompareReport tie = byColumn();
        assertThat(outcome(tie)).isEqualTo("fail_count 1/0/0");
        assertThat(tie.counts().left()).isEqualTo(2);

        right.append(row(4, 20));
        assertThat(byColumn().status()).isEqualTo(Status.PASS_CLEAN);
        both(table -> table.append(row(5, 21)));
        assertThat(byColumn().watermark()).endsWith(".000021+00:00");
        left.append(Row.of("id", 6L, "at", null));
        assertThat(outcome(byColumn())).isEqualTo("fail_count 1/0/0");
    }

    @Test
    void aStateFileThatIsNotThisComparisonsIsLeftAlone() throws IOException {
        check();
        Path file = folder.resolve("state.json");
        String json = Files.readString(file);

        assertRefused(ErrorCode.STATE_UNUSABLE, () -> compare(right, left, kept()))
                .hasMessageContaining("is that of");
        for (String other : List.of(
                json.substring(0, json.length() / 2), json.replace("\"version\":1", "\"version\":2"), "notes")) {
            Files.writeString(file, other);
            assertRefused(ErrorCode.STATE_UNUSABLE, this::check);
            assertThat(Files.readString(file)).isEqualTo(other);
        }
    }

    @Test
    void newRowsWithoutAWatermarkValueAreNewData() {
        byColumn();
        both(table -> table.append(Row.of("id", 4L, "at", null)));

        assertThat(byColumn().status()).isEqualTo(Status.PASS_CLEAN);
        both(table -> table.append(row(5, 1)));
        assertThat(byColumn().status()).as("a row below it").isEqualTo(Status.NO_NEW_DATA);
    }

    @Test
    void anUpdateAtTheWatermarkIsNewData() {
        byColumn();
        both(table -> table.append(row(5, 1)));
        assertThat(byColumn().status()).isEqualTo(Status.NO_NEW_DATA);
        both(table -> table.update(row -> row.getLong("id") == 3, row -> row(9, 20)));

        assertThat(byColumn().status()).isEqualTo(Status.PASS_CLEAN);
    }

    @Test
    void aWatermarkThatMayDifferBetweenTheSidesGetsAWarning() {
        assertThat(byColumn().warnings()).isEmpty();
        for (CompareOptions options : List.of(kept().exclude("at"), kept().tolerate("at", "1s"))) {
            assertThat(compare(left, right, options.watermark("at")).warnings())
                    .anyMatch(warning -> warning.contains("at is not compared exactly"));
        }
    }

    @Test
    void keysAreCheckedOnRequestAlsoWhereNothingIsNew() {
        both(table -> table.append(row(3, 20)));
        check();

        CompareReport report = compare(left, right, kept().checkAllKeys(true));

        assertThat(report.status()).isEqualTo(Status.NO_NEW_DATA);
        assertThat(report.keys()).isEqualTo(new CompareReport.Keys(true, 1, 1, 0, 0));
    }

    @Test
    void aPlaceThatCannotBeWrittenIsRefusedBeforeASideIsOpened() {
        Location belowAFile = Location.of(file("notes", "text").resolve("more/out.csv"));
        Location shared = Location.of(folder.resolve("out.csv"));
        for (CompareOptions options : List.of(
                options().state(belowAFile),
                options().diffTo(belowAFile),
                options().state(Location.of(folder)),
                options().state(shared).diffTo(shared))) {
            assertRefused(ErrorCode.USAGE, () -> compare(newPath(), right, options));
        }
    }

    @Test
    void aRecheckTellsLateRowsFromLostOnes() {
        left.append(row(4, 30), row(5, 30));
        right.append(row(4, 30));
        left.append(row(6, 40));

        CompareReport report = compare(side(left).at("2"), side(right).at("1"), byId().recheckAfter(Duration.ZERO));

        assertThat(outcome(report)).isEqualTo("fail_count 2/0/0");
        assertThat(report.recheck())
                .isEqualTo(new CompareReport.Recheck(1, 1, new Pin("version", "3"), new Pin("version", "2")));
        assertThat(report.differences().stream().map(found -> found.key() + " " + found.late()))
                .containsExactly("{id=4} true", "{id=5} false");
    }

    private CompareOptions kept() {
        return byId().state(Location.of(folder.resolve("state.json")));
    }

    private CompareReport check() {
        return compare(left, right, kept());
    }

    private CompareReport byColumn() {
        return compare(left, right, kept().watermark("at"));
    }

    private void both(Consumer<DeltaTable> commit) {
        commit.accept(left);
        commit.accept(right);
    }

    private static Row row(long id, long micros) {
        return Row.of("id", id, "at", Instant.ofEpochSecond(0, micros * 1000));
    }
}
