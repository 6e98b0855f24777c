package dev.firth.catalog.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.formats.Json;
import dev.firth.formats.JsonFields;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The statements about jobs, and who may define, run and see what. */
class JobAccessTest {
    private static final String OPEN = "d.public.open";
    private static final String HIDDEN = "d.public.payroll";
    private static final String PIPELINE = """
            DEFINITION = $$
            parameters: {day: {type: date}, token: {type: secret}, other: {type: secret}}
            steps: {check: {compare: {left: "/a/@{parameters.day}", right: /b}}}
            $$""";

    @TempDir
    Path folder;

    private TestJobs test;
    private Principal ann;
    private Principal bob;

    @BeforeEach
    void open() {
        test = new TestJobs(folder, TestJobs.url(folder, false));
        test.sql("""
                CREATE DATABASE d; CREATE ICEBERG TABLE open (id bigint); CREATE ICEBERG TABLE payroll (id bigint);
                CREATE CONNECTION shop TYPE = POSTGRESQL HOST = '127.0.0.1' DATABASE = 'shop' USER = 'me';
                CREATE USER ann; CREATE USER bob; GRANT SELECT ON TABLE open TO USER ann""");
        ann = test.user("ann");
        bob = test.user("bob");
    }

    @AfterEach
    void close() {
        test.close();
    }

    @Test
    void statementsDefineListAndDescribe() {
        test.sql(mapping("Nightly", OPEN, "/b") + """
                OPTIONS = (KEY = ('id') TOLERANCE = (Price = 0.01) CHECK_KEYS = TRUE) SCHEDULE = '0 3 * * *'
                  TIME_ZONE = 'Europe/Oslo' COMMENT = 'c';
                CREATE MAPPING IF NOT EXISTS nightly LEFT = '/x' RIGHT = '/y';
                ALTER MAPPING nightly SET RETRIES = 2; ALTER MAPPING nightly UNSET SCHEDULE;
                EXECUTE MAPPING nightly; ALTER MAPPING nightly RENAME TO "By Night"; CANCEL RUN 1; RETRY RUN 1""");

        assertThat(test.sql("DESCRIBE MAPPING \"By Night\""))
                .contains(
                        List.of("LEFT", OPEN),
                        List.of("OPTIONS", "{\"key\":[\"id\"],\"tolerance\":{\"Price\":\"0.01\"},\"check-keys\":true}"),
                        List.of("RETRIES", "2"),
                        List.of("LAST_RUN", "queued"))
                .noneMatch(row -> row.contains("SCHEDULE") || row.contains("NEXT_RUN_AT"));
        assertThat(test.sql("SHOW MAPPINGS LIKE 'by%'")).singleElement().matches(row -> row.contains("By Night"));
        assertThat(test.sql("SHOW RUNS FOR MAPPING \"By Night\" LIKE 'cancel%'"))
                .singleElement()
                .satisfies(row -> assertThat(row).startsWith("1", "By Night", "mapping", "manual"));
        assertThat(test.sql("DESCRIBE RUN 2")).contains(List.of("ATTEMPT", "2"), List.of("REQUESTED_BY", "admin"));
        assertThat(test.sql("SHOW AUDIT LOG").toString()).contains("CANCEL RUN 1", "EXECUTE MAPPING", "run 1 of");

        refused(Principal.ADMIN, "RETRY RUN 2", ErrorCode.IN_USE);
        refused(Principal.ADMIN, "CANCEL RUN 99999999999999999999", ErrorCode.NO_SUCH_OBJECT);
        refused(Principal.ADMIN, mapping("\"By Night\"", "/a", "/b"), ErrorCode.ALREADY_EXISTS);
        for (String wrong : List.of(
                "SCHEDULE = 'often'",
                "TIME_ZONE = 'Mars'",
                "SCHEDULE = '1d' TIME_ZONE = 'Asia/Tokyo'",
                "RETRIES = 101",
                "WEBHOOK = 'ftp://127.0.0.1'",
                "ON_COMMIT = 'd.public.absent'",
                "ON_COMMIT = '/a'",
                "OWNER = nobody")) {
            refused(Principal.ADMIN, mapping("other", "/a", "/b") + wrong, ErrorCode.USAGE);
        }
        assertThatThrownBy(() -> test.sql(mapping("other", "/a", "/b") + "OPTIONS = (KY = 'id')"))
                .hasMessageContaining("ky");
        for (String twice : List.of(
                mapping("other", "/a", "/b") + "OPTIONS = (KEY = 'id' 'key' = 'item')",
                "CREATE PIPELINE p " + PIPELINE + " PARAMETERS = (token = ENV('FROM_ENV') 'Token' = 'b')")) {
            assertThatThrownBy(() -> test.sql(twice)).hasMessageContaining("given twice");
        }
        assertThat(test.sql("DROP MAPPING \"By Night\"; DROP MAPPING IF EXISTS other; SHOW RUNS"))
                .isEmpty();
    }

    @Test
    void secretsAreSealedMaskedAndKept() {
        test.sql("CREATE PIPELINE p " + PIPELINE + " WEBHOOK = 'https://127.0.0.1/hunter2'"
                + " PARAMETERS = (day = '2026-01-01' token = 'hunter3' other = ENV('FROM_ENV'))");
        JobCommands commands = test.jobs.definitions(Principal.ADMIN);
        Map<String, Object> shown = commands.describe(JobKind.PIPELINE, "p");
        commands.replace(
                JobKind.PIPELINE, "p", JsonFields.parse(Json.write(shown)).copy());
        test.sql("EXECUTE PIPELINE p PARAMETERS = (other = 'hunter4' day = '2026-02-02')");

        Transitions.Claim claim = test.claim();
        Parameters saved = ((Work.Pipeline) claim.job().spec().work()).parameters();
        assertThat(saved.revealed(test.jobs.door())).containsEntry("other", "told by the environment");
        assertThat(claim.parameters().over(saved).revealed(test.jobs.door()))
                .isEqualTo(Map.of("day", "2026-02-02", "token", "hunter3", "other", "hunter4"));
        assertThat(test.jobs.door().reveal(claim.job().spec().webhook(), "").reveal())
                .endsWith("hunter2");
        assertThat(shown).containsEntry("webhook", "****");
        assertThat(List.of(claim, claim.job().saved(), shown, test.run(1), test.sql("SHOW AUDIT LOG"))
                        .toString())
                .doesNotContain("hunter");
        refused(Principal.ADMIN, "CREATE PIPELINE q " + PIPELINE + " PARAMETERS = (token = '****')", ErrorCode.USAGE);
        refused(Principal.ADMIN, "EXECUTE PIPELINE p PARAMETERS = (day = ENV('FROM_ENV'))", ErrorCode.INVALID_PIPELINE);
    }

    @Test
    void aUserDefinesMappingsOnlyOverWhatItMayRead() {
        for (String address : List.of(HIDDEN, "d.public.absent", "/etc", "csv:" + OPEN, "conn:shop/public.t")) {
            refused(ann, mapping("m", OPEN, address), ErrorCode.NOT_GRANTED);
        }
        for (String more : List.of("WEBHOOK = 'http://127.0.0.1:9/'", "OWNER = admin", "OPTIONS = (DIFF = '/d.csv')")) {
            assertThatThrownBy(() -> test.sql(ann, mapping("m", OPEN, OPEN) + more))
                    .isInstanceOf(FirthException.class);
        }
        refused(ann, mapping("m", OPEN, OPEN) + "ON_COMMIT = '" + HIDDEN + "'", ErrorCode.USAGE);
        refused(ann, "CREATE PIPELINE p " + PIPELINE, ErrorCode.NOT_GRANTED);

        test.sql("GRANT USAGE ON CONNECTION shop TO USER ann");
        test.sql(ann, mapping("m", OPEN, "conn:shop/public.t") + "; EXECUTE MAPPING m");
        test.sql("ALTER MAPPING m SET WEBHOOK = ENV('HOOK') OPTIONS = (KEY = 'id')");
        test.sql(ann, "ALTER MAPPING m SET SCHEDULE = '1h'; GRANT SELECT ON MAPPING m TO USER bob");
        assertThat(describe(ann, "m")).containsEntry("owner", "ann").containsEntry("webhook", "****");
        refused(ann, "ALTER MAPPING m UNSET WEBHOOK", ErrorCode.NOT_GRANTED);
        refused(bob, "EXECUTE MAPPING m", ErrorCode.NOT_GRANTED);
        refused(bob, "CANCEL RUN 1", ErrorCode.NOT_GRANTED);
        refused(bob, "DROP MAPPING m", ErrorCode.NOT_GRANTED);

        refused(Principal.ADMIN, "DROP USER ann", ErrorCode.IN_USE);
        test.sql("ALTER MAPPING m SET OWNER = admin");
        assertThat(describe(ann, "m")).containsEntry("may_edit", false);
        test.sql("DROP USER ann");
    }

    @Test
    void anEditBorrowsNoRights() {
        test.sql(mapping("m", OPEN, HIDDEN) + "; GRANT OWNERSHIP ON MAPPING m TO USER ann;" + " CREATE PIPELINE p "
                + PIPELINE + "; GRANT OPERATE ON PIPELINE p TO USER ann");

        test.sql(ann, "ALTER MAPPING m SET ENABLED = FALSE; EXECUTE PIPELINE p");
        assertThat(describe(ann, "m")).containsEntry("owner", "admin");
        refused(ann, "ALTER MAPPING m SET OPTIONS = (SHOW = 10000)", ErrorCode.NOT_GRANTED);
        refused(ann, "EXECUTE PIPELINE p PARAMETERS = (day = '2026-01-01')", ErrorCode.NOT_GRANTED);
        test.sql(ann, "ALTER MAPPING m SET RIGHT = '" + OPEN + "'");
        assertThat(describe(ann, "m")).containsEntry("owner", "ann");
    }

    @Test
    void aNewOwnerMustReadAllThatTheJobWatches() {
        test.sql(mapping("m", OPEN, OPEN) + "ON_COMMIT = '" + HIDDEN + "'; GRANT OWNERSHIP ON MAPPING m TO USER ann");

        assertThatThrownBy(() -> test.sql(ann, "ALTER MAPPING m SET OPTIONS = (KEY = 'id')"))
                .hasMessageContaining("on_commit has a table")
                .hasMessageNotContaining("payroll");
        refused(Principal.ADMIN, "ALTER MAPPING m SET OWNER = ann", ErrorCode.NOT_GRANTED);
        assertThat(describe(ann, "m").toString()).doesNotContain("payroll");

        test.sql(ann, "ALTER MAPPING m SET OPTIONS = (KEY = 'id') ON_COMMIT = '" + OPEN + "'");
        assertThat(describe(ann, "m")).containsEntry("owner", "ann").containsEntry("on_commit", List.of(OPEN));
    }

    @Test
    void aRunIsSeenByItsGrantOrByAllThatItReadThen() {
        test.sql(mapping("m", OPEN, HIDDEN) + "ON_COMMIT = '" + HIDDEN + "'; EXECUTE MAPPING m");
        Map<String, ?> result = Json.object(
                "left", Json.object("address", OPEN),
                "right", Json.object("address", HIDDEN),
                "differences", List.of("a row"),
                "warnings", List.of(HIDDEN));
        Map<String, ?> error = Map.of("code", "USAGE", "message", HIDDEN, "hint", HIDDEN);
        test.finish(test.claim(), new Ending(DisplayStatus.FAIL_FIELD, HIDDEN, false, result, error, Map.of()));
        String open = test.step(steps -> steps.entries().idOf(OPEN));
        String hidden = test.step(steps -> steps.entries().idOf(HIDDEN));

        assertThat(test.sql(ann, "SHOW RUNS")).isEmpty();
        assertThat(test.sql(ann, "SHOW MAPPINGS")).isEmpty();
        assertThat(test.jobs.lastRunsByTable(ann)).isEmpty();
        assertThat(test.jobs.lastRunsByTable(Principal.ADMIN)).containsOnlyKeys(open, hidden);
        refused(ann, "DESCRIBE RUN 1", ErrorCode.NO_SUCH_OBJECT);
        refused(ann, "EXECUTE MAPPING m", ErrorCode.NO_SUCH_OBJECT);

        test.sql("GRANT SELECT ON MAPPING m TO USER ann");
        assertThat(List.of(test.sql(ann, "DESCRIBE RUN 1"), describe(ann, "m"), test.sql(ann, "SHOW RUNS"))
                        .toString())
                .contains("a row", OPEN)
                .doesNotContain("payroll");
        assertThat(test.jobs.lastRunsByTable(ann)).containsOnlyKeys(open);
        assertThat(test.runs(ann, new RunFilter().tables(List.of(open)))).hasSize(1);
        assertThat(test.runs(ann, new RunFilter().tables(List.of(hidden)))).isEmpty();

        test.sql("REVOKE SELECT ON MAPPING m FROM USER ann; ALTER MAPPING m SET RIGHT = '" + OPEN
                + "'; EXECUTE MAPPING m");
        assertThat(test.runs(ann, new RunFilter())).extracting(Run::id).containsExactly(2L);
        assertThat(describe(ann, "m").toString()).contains("last_result=null").doesNotContain("payroll");
        assertThat(test.runs(bob, new RunFilter())).isEmpty();

        test.sql("ALTER MAPPING m SET RIGHT = '/a'; " + "EXECUTE MAPPING m; ".repeat(3)
                + "ALTER MAPPING m SET RIGHT = '" + OPEN + "'; EXECUTE MAPPING m");
        Page<Run> first = test.jobs.runs(ann).list(new RunFilter(), Long.MAX_VALUE, 1);
        Page<Run> second = test.jobs.runs(ann).list(new RunFilter(), 6, 1);
        assertThat(List.of(first, second))
                .extracting(page -> page.items().get(0).id() + " " + page.hasMore() + " " + page.total())
                .containsExactly("6 true 2", "2 false 2");
    }

    private Map<String, Object> describe(Principal principal, String name) {
        return test.jobs.definitions(principal).describe(JobKind.MAPPING, name);
    }

    private void refused(Principal principal, String script, ErrorCode code) {
        assertThatThrownBy(() -> test.sql(principal, script), script)
                .isInstanceOfSatisfying(
                        FirthException.class,
                        failure -> assertThat(failure.code())
                                .as(script + ": " + failure)
                                .isEqualTo(code));
    }

    private static String mapping(String name, String left, String right) {
        return "CREATE MAPPING " + name + " LEFT = '" + left + "' RIGHT = '" + right + "' ";
    }
}
