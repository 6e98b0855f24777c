package dev.firth.catalog.jobs;

import static dev.firth.catalog.runner.DisplayStatus.CANCELLED;
import static dev.firth.catalog.runner.DisplayStatus.ERROR;
import static dev.firth.catalog.runner.DisplayStatus.FAIL_FIELD;
import static dev.firth.catalog.runner.DisplayStatus.NOT_READY;
import static dev.firth.catalog.runner.DisplayStatus.PASS_CLEAN;
import static dev.firth.catalog.runner.DisplayStatus.REDUCED_FIDELITY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.storage.Secret;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A run's life in the store, on SQLite and PostgreSQL. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class TransitionsTest {
    private static final String MAPPING = "CREATE MAPPING m LEFT = '/a' RIGHT = '/b' ";
    private static final String APPEND = "CREATE PIPELINE p RETRIES = 5 WEBHOOK = 'http://127.0.0.1:9/' DEFINITION = "
            + "'steps: {load: {copy: {source: /a.csv, sink: /b, mode: append}}}'; EXECUTE PIPELINE p";

    @Parameter
    boolean postgres;

    @TempDir
    Path folder;

    private Secret url;
    private TestJobs test;

    @BeforeEach
    void open() {
        url = TestJobs.url(folder, postgres);
        test = new TestJobs(folder, url);
    }

    @AfterEach
    void close() {
        test.close();
    }

    @Test
    void missedSlotsCoalesceAndASlotIsTakenOnce() {
        test.sql(MAPPING + "SCHEDULE = '1h'");
        Instant slot = (Instant) describe().get("next_run_at");
        test.pass(Duration.ofDays(3));

        assertThat(IntStream.range(0, 4).parallel().map(server -> test.step(Transitions::fireSchedules)))
                .containsExactlyInAnyOrder(1, 0, 0, 0);
        Transitions.Claim claim = test.claim();
        test.finish(claim, PASS_CLEAN, false);
        assertThat((Instant) describe().get("next_run_at")).isAfter(Instant.ofEpochMilli(test.now));

        // As if the clock had been set back.
        test.step(steps -> {
            new JobRows(steps.entries().jdbc()).schedule(claim.job().id(), slot.toEpochMilli());
            return steps.fireSchedules();
        });
        assertThat(test.history()).containsExactly("schedule pass_clean");

        test.sql("ALTER MAPPING m SET ENABLED = FALSE");
        test.pass(Duration.ofDays(1));
        assertThat(test.step(Transitions::fireSchedules)).isZero();
    }

    @Test
    void aJobNeverOverlapsItselfAndHoldsUpNoOther() {
        test.sql(MAPPING + "SCHEDULE = '1s'; CREATE MAPPING other LEFT = '/a' RIGHT = '/b'; EXECUTE MAPPING m");
        Transitions.Claim first = test.claim();
        for (int i = 0; i < 3; i++) {
            test.pass(Duration.ofSeconds(5));
            test.step(Transitions::fireSchedules);
        }
        test.sql("EXECUTE MAPPING other");

        assertThat(test.claim().job().name()).isEqualTo("other");
        assertThat(test.claim()).isNull();
        assertThatThrownBy(() -> test.sql("DROP MAPPING m")).hasMessageContaining("is running");
        test.finish(first, PASS_CLEAN, false);
        assertThat(test.claim().job().name()).isEqualTo("m");
        assertThat(test.history()).containsExactly("manual pass_clean", "schedule running", "manual running");
    }

    @Test
    void aLostRunStartsAgainAndItsOldHolderCannotWrite() {
        test.sql(MAPPING + "; EXECUTE MAPPING m");
        Transitions.Claim stalled = test.claim();
        assertThat(test.step(Transitions::reap)).isZero();
        for (Transitions.Claim claim = stalled; claim != null; claim = test.claim()) {
            test.pass(TestJobs.LEASE.plusSeconds(1));
            assertThat(test.step(Transitions::reap)).isOne();
            assertThat(test.finish(stalled, PASS_CLEAN, false)).isFalse();
        }
        assertThat(test.history()).containsExactly("manual lost", "retry lost", "retry lost", "retry lost");
    }

    @Test
    void anAppendThatMayHaveCommittedIsNotRepeated() {
        test.sql(APPEND);
        long lost = test.claim().run();
        test.pass(TestJobs.LEASE.plusSeconds(1));
        test.step(Transitions::reap);
        test.sql("EXECUTE PIPELINE p; EXECUTE PIPELINE p");
        test.finish(test.claim(), CANCELLED, false);
        test.finish(test.claim(), ERROR, false);

        assertThat(test.history()).containsExactly("manual lost", "manual lost", "manual error");
        assertThat(test.run(lost).get("error").toString()).contains("may have written");
        assertThat(owed()).hasSize(3);
    }

    @Test
    void aShutdownRequeuesWhatIsSafeAndACancelEndsIt() {
        test.sql(APPEND);
        Transitions.Claim before = test.claim();
        test.finish(before, CANCELLED, true);
        assertThat(test.history()).containsExactly("manual queued");

        Transitions.Claim after = test.claim();
        assertThat(after.run()).isEqualTo(before.run());
        assertThat(test.finish(before, PASS_CLEAN, false)).isFalse();
        test.sql("EXECUTE PIPELINE p; CANCEL RUN 1; CANCEL RUN 2");
        assertThat(test.history()).containsExactly("manual running", "manual cancelled");
        test.finish(after, CANCELLED, true);
        assertThat(test.history()).containsExactly("manual cancelled", "manual cancelled");
        assertThat(owed()).isEmpty();
    }

    @Test
    void errorsAndLagAreRetriedAndDifferencesAreNot() {
        test.sql(MAPPING + "RETRIES = 2 RETRY_INTERVAL_SECONDS = 600 WEBHOOK = ENV('HOOK'); EXECUTE MAPPING m");
        for (DisplayStatus status : List.of(ERROR, NOT_READY, ERROR)) {
            test.finish(test.claim(), status, true);
            assertThat(test.claim()).isNull();
            test.pass(Duration.ofSeconds(601));
        }
        for (DisplayStatus status : List.of(FAIL_FIELD, REDUCED_FIDELITY, PASS_CLEAN)) {
            test.sql("EXECUTE MAPPING m");
            test.finish(test.claim(), status, true);
        }

        assertThat(test.history())
                .containsExactly(
                        "manual error",
                        "retry not_ready",
                        "retry error",
                        "manual fail_field",
                        "manual reduced_fidelity",
                        "manual pass_clean");
        assertThat(test.run(3)).containsEntry("attempt", 3);
        assertThat(owed()).containsExactlyInAnyOrder(1L, 2L, 3L, 4L, 5L);
    }

    @Test
    void reducedFidelityIsNoPassAndMovesNoState() {
        test.sql(MAPPING + "INCREMENTAL = TRUE");
        Transitions.Claim claim = null;
        for (DisplayStatus status : List.of(FAIL_FIELD, REDUCED_FIDELITY)) {
            test.sql("EXECUTE MAPPING m");
            Transitions.Claim taken = test.claim();
            Ending ending = new Ending(status, "", false, null, null, Map.of());
            test.step(
                    steps -> steps.finish(taken, ending, null, status.toString().getBytes(UTF_8)));
            claim = taken;
        }
        assertThat(state(claim)).contains("fail_field");
        assertThat(test.jobs.statistics().jobs()).singleElement().satisfies(job -> {
            assertThat(job.passedAt()).isNull();
            assertThat(job.lastResult().isProblem()).isTrue();
        });

        test.sql("ALTER MAPPING m SET RIGHT = '/c'; EXECUTE MAPPING m");
        assertThat(state(test.claim())).isEmpty();
    }

    @Test
    void historyIsBoundedAndKeepsTheLastResult() {
        test.sql(MAPPING + "; EXECUTE MAPPING m");
        Transitions.Claim claim = test.claim();
        test.finish(claim, FAIL_FIELD, false);
        RunRows.Request request = RunRows.Request.automatic(Trigger.MANUAL, null);
        test.step(steps -> {
            RunRows rows = new RunRows(steps.entries().jdbc());
            for (int i = 0; i < RunRows.KEPT + 5; i++) {
                rows.end(
                        rows.insert(claim.job(), new Sides("", ""), request, test.now), Ending.cancelled(""), test.now);
            }
            return true;
        });
        Jobs.Steps<Boolean> oneMore = steps -> {
            steps.cancel(steps.request(claim.job(), request), "me");
            return true;
        };

        test.step(oneMore);
        assertThat(test.history()).hasSize(RunRows.KEPT + 1).startsWith("manual fail_field");
        test.pass(RunRows.KEPT_FOR.plusDays(1));
        test.step(oneMore);
        assertThat(test.history()).containsExactly("manual fail_field", "manual cancelled");

        test.sql("DROP MAPPING m");
        List<Long> left = test.step(
                steps -> steps.entries().jdbc().select(row -> row.getLong(1), "SELECT run FROM firth_run_details"));
        assertThat(left).isEmpty();
    }

    @Test
    void commitsCoalesceFireOnceAndOutlastARestart() {
        DeltaTable delta = DeltaTable.create(folder.resolve("lake/orders"), "id long");
        test.sql(
                """
                CREATE EXTERNAL VOLUME lake STORAGE_LOCATIONS = ((NAME = 'main' STORAGE_PROVIDER = 'LOCAL'
                  STORAGE_BASE_URL = '%s'));
                CREATE CATALOG INTEGRATION delta CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = DELTA ENABLED = TRUE;
                CREATE DATABASE d;
                CREATE ICEBERG TABLE orders CATALOG = delta EXTERNAL_VOLUME = lake BASE_LOCATION = 'orders';
                CREATE ICEBERG TABLE native (id bigint);
                """.formatted(folder.resolve("lake")) + MAPPING + "ON_COMMIT = ('d.public.orders', 'd.public.native')");
        look();
        assertThat(test.history()).isEmpty();

        test.close();
        delta.append(Row.of("id", 1L));
        delta.append(Row.of("id", 2L));
        test = new TestJobs(folder, url);
        IntStream.range(0, 3).parallel().forEach(server -> look());
        test.sql("ALTER ICEBERG TABLE d.public.native ADD COLUMN a int");
        look();
        assertThat(test.history()).containsExactly("commit queued");

        // The running one may have pinned its tables already.
        Transitions.Claim claim = test.claim();
        test.sql("ALTER ICEBERG TABLE d.public.native ADD COLUMN b int");
        look();
        assertThat(test.history()).containsExactly("commit running", "commit queued");

        test.finish(claim, PASS_CLEAN, false);
        test.sql("DROP TABLE d.public.native");
        look();
        look();
        assertThat(test.history()).containsExactly("commit pass_clean", "commit queued", "commit error");
    }

    private void look() {
        Jobs.Settings settings =
                new Jobs.Settings(null, "", 0, Duration.ZERO, Duration.ZERO, Duration.ZERO, new ArrayList<>()::add);
        new CommitWatch(test.jobs, settings, () -> {})
                .look(test.step(steps ->
                        new JobRows(steps.entries().jdbc()).all().get(0).id()));
    }

    private Map<String, Object> describe() {
        return test.jobs.definitions(Principal.ADMIN).describe(JobKind.MAPPING, "m");
    }

    private List<Long> owed() {
        return test.step(steps -> new Notices(steps.entries().jdbc()).due(Long.MAX_VALUE, 100)).stream()
                .map(Notices.Pending::run)
                .toList();
    }

    private Optional<String> state(Transitions.Claim claim) {
        return test.step(steps -> Optional.ofNullable(
                        new JobRows(steps.entries().jdbc()).state(claim.job().id(), claim.work())))
                .map(bytes -> new String(bytes, UTF_8));
    }
}
