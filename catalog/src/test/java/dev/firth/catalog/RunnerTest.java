package dev.firth.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.runner.Check;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.catalog.runner.Outcome;
import dev.firth.catalog.runner.Runner;
import dev.firth.catalog.runner.Task;
import dev.firth.formats.Json;
import dev.firth.parity.CompareJson;
import dev.firth.parity.CompareOptions;
import dev.firth.parity.CompareReport;
import dev.firth.parity.Comparison;
import dev.firth.parity.Phase;
import dev.firth.parity.Side;
import dev.firth.rows.address.Tables;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Storage;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;

class RunnerTest extends RunnerTestBase {
    @Test
    void aMappingGivesTheCommandsJsonWithItsOwnersRights() throws IOException {
        file("share/o.csv", "id\n1\n7\n");
        run("create connection share type = storage root = '" + folder.resolve("share") + "';"
                + "grant usage on connection share to role r");

        Outcome outcome = outcome(mapping(ORDERS, "conn:share/o.csv", "key", List.of("id"), "show", 5L), ann);

        assertEnds(outcome, DisplayStatus.FAIL_COUNT, false);
        assertThat(outcome.summary()).isEqualTo("0 rows changed, 0 only on the left, 1 only on the right");
        assertThat(outcome.counts()).containsEntry("left_rows", 1L).containsEntry("only_right", 1L);
        try (Tables tables = new Tables(Storage.local(), catalog::connection)
                .knowing(new CatalogNames(catalog, Principal.ADMIN, "local"))) {
            CompareReport direct = Comparison.run(
                    tables, Side.of(ORDERS), Side.of("conn:share/o.csv"), new CompareOptions().key("id"));
            assertThat(Json.write(outcome.result())).isEqualTo(Json.write(CompareJson.of(direct)));
        }
    }

    @Test
    void evenAnAdministratorsRunReadsOnlyTheFoldersOfATable() {
        run("create table seen (id bigint); create table hidden (id bigint); insert into hidden values (424242)");
        Relations relations =
                catalog.database(Catalog.DATABASE, Principal.ADMIN).relations();
        Table hidden = relations.loadTable(TableIdentifier.of("default", "hidden"));
        AppendFiles append =
                relations.loadTable(TableIdentifier.of("default", "seen")).newAppend();
        hidden.currentSnapshot().addedDataFiles(hidden.io()).forEach(append::appendFile);
        append.commit();

        Outcome outcome = outcome(mapping("firth.default.seen", ORDERS), Principal.ADMIN);

        assertEnds(outcome, DisplayStatus.ERROR, false);
        assertThat(outcome.error()).containsEntry("code", "OUTSIDE_ROOT");
        assertThat(Json.write(outcome.result())).doesNotContain("424242");
    }

    @Test
    void aComparisonAnnouncesHowManyRowsItWillRead() {
        orders.append(Row.of("id", 2L), Row.of("id", 3L));
        List<Phase> phases = new ArrayList<>();
        try (Tables tables = new Tables(Storage.local()).knowing(new CatalogNames(catalog, ann, "local"))) {
            run("alter table orders refresh");
            Comparison.run(
                    tables,
                    Side.of(orders.root().toString()),
                    Side.of(ORDERS),
                    new CompareOptions().announcingTo(phases::add));
        }
        assertThat(phases).containsExactly(new Phase("proving", 0, 6), new Phase("locating", 6, -1));
    }

    @Test
    void aPipelineMakesAndChangesACatalogTable() throws IOException {
        environment.put("FIRTH_SECRET_WORD", "hunter2");
        Outcome outcome = outcome(pipeline("""
                parameters: {word: {type: secret}}
                steps:
                  make:
                    copy: {source: %s, sink: firth.default.t, verify: true, add: {w: "@{parameters.word}"}}
                  more:
                    depends-on: make
                    copy: {source: %s, sink: firth.default.t, mode: upsert, key: id, allow-drift: true}
                  peek:
                    depends-on: more
                    lookup: {source: firth.default.t}
                """, ORDERS, file("more.csv", "id,w,x\n2,b,new\n")), Principal.ADMIN);

        assertEnds(outcome, DisplayStatus.SUCCEEDED, false);
        assertThat(loaded("t"))
                .containsExactlyInAnyOrder(
                        Row.of("id", 1L, "w", "hunter2", "x", null), Row.of("id", 2L, "w", "b", "x", "new"));
        assertThat(outcome.summary()).isEqualTo("2 rows read, 2 written");
        assertThat(Json.write(outcome.result())).contains("\"w\":\"****\"").doesNotContain("hunter2");
    }

    @Test
    void definitionsAreRefusedForWhatIsWrongOrNotGranted() throws IOException {
        file("connections.yaml", "home: {type: storage, root: /}");
        run("create connection other type = storage root = '" + lake + "'");
        for (Task task : List.of(
                mapping(ORDERS, orders.root()),
                mapping("delta:s3://bucket/t", ORDERS),
                mapping(ORDERS, ORDERS, "diff", folder.resolve("d.csv").toString()),
                mapping(ORDERS, ORDERS, "state", folder.resolve("s").toString()))) {
            assertRefused(task, ann, ErrorCode.NOT_GRANTED, "administrator");
            assertThat(Runner.validate(catalog, task, Principal.ADMIN).repeatable())
                    .isTrue();
        }
        for (String name : List.of("home", "other")) {
            Task task = mapping(ORDERS, "conn:" + name + "/x");
            assertRefused(task, ann, ErrorCode.USAGE, "there is no connection " + name);
            assertThat(statuses(runner.check(task, ann))).containsExactly("failed", "skipped");
        }
        assertThat(statuses(runner.check(mapping(ORDERS, "conn:home/x"), Principal.ADMIN)))
                .startsWith("passed", "passed");
        Map<Task, String> faults = Map.of(
                mapping(ORDERS, "old.csv"),
                "right: old.csv is no db.schema.table",
                mapping(ORDERS, ORDERS, "diff", "d.csv"),
                "options.diff: d.csv is no",
                mapping(ORDERS, ORDERS, "check_keys", true),
                "options.check_keys: the property check_keys is not",
                mapping(ORDERS, ORDERS, "Left", "/x"),
                "a side is no option",
                mapping(ORDERS, ORDERS, "wait", "soon"),
                "no duration",
                mapping(ORDERS, ORDERS, "md5", "perhaps"),
                "options.md5",
                mapping(ORDERS, ORDERS, "binary", Map.of("b", "fuzzy")),
                "no mode 'fuzzy'",
                mapping(ORDERS, ORDERS, "watermark", "id"),
                "needs a state",
                mapping("", ORDERS),
                "left is missing",
                new Task.Mapping(ORDERS, ORDERS, Map.of("state", "/s"), true, null),
                "keeps its state in the store");
        faults.forEach((task, cause) -> assertRefused(task, Principal.ADMIN, ErrorCode.USAGE, cause));
        assertRefused(
                pipeline("steps:\n  a: {copy: {source: %s, sink: out.csv}}", ORDERS),
                Principal.ADMIN,
                ErrorCode.INVALID_PIPELINE,
                "definition, line 2, $.steps.a.copy.sink: out.csv is no");
        assertRefused(
                new Task.Pipeline("p", "steps: {a: {lookup: {source: /a}}}", Map.of("x", "1")),
                Principal.ADMIN,
                ErrorCode.INVALID_PIPELINE,
                "there is no parameter x");
        assertThat(Runner.validate(catalog, mapping(ORDERS, ORDERS, "where", "mail = '@{x'", "key", null), ann))
                .isEqualTo(new Runner.Shape(Set.of(), true));
    }

    @Test
    void aPipelineTellsItsSecretsAndWhetherItCanRunTwice() {
        Map<String, Boolean> steps = Map.of(
                "compare: {left: /a, right: /b}", true,
                "copy: {source: /a, sink: /b, mode: overwrite}", true,
                "copy: {source: /a, sink: /b, mode: append, incremental: true}", true,
                "copy: {source: /a, sink: /b, mode: Append}", false,
                "copy: {source: /a, sink: /b, mode: '@{parameters.later}'}", false,
                "copy: {source: /a, sink: 'conn:db/t', mode: overwrite, script: call x()}", false,
                "script: {connection: db, sql: call x()}", false);
        steps.forEach((step, repeatable) -> assertThat(Runner.validate(
                        catalog,
                        pipeline("parameters: {later: {type: string}, key: {type: secret}}\nsteps: {a: {%s}}", step),
                        Principal.ADMIN))
                .as(step)
                .isEqualTo(new Runner.Shape(Set.of("key"), repeatable)));
    }

    static List<String> statuses(List<Check> checks) {
        return checks.stream().map(check -> check.status().toString()).toList();
    }

    private void assertRefused(Task task, Principal owner, ErrorCode code, String cause) {
        assertThatThrownBy(() -> Runner.validate(catalog, task, owner))
                .hasMessageContaining(cause)
                .extracting("code")
                .isEqualTo(code);
    }
}
