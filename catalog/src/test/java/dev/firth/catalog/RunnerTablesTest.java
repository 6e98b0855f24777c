package dev.firth.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.runner.Check;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.catalog.runner.Outcome;
import dev.firth.catalog.runner.Task;
import dev.firth.copy.Copy;
import dev.firth.copy.CopySetting;
import dev.firth.copy.CopySettings;
import dev.firth.rows.Connection;
import dev.firth.rows.address.Tables;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.storage.servers.S3Server;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a child can reach, and what it reports. */
@Tag("engines")
class RunnerTablesTest extends RunnerTestBase {
    @Test
    void anIncrementalMappingCarriesItsStateAndStartsAnewOnAnotherTable() {
        Outcome first = incremental(orders.root(), null);
        assertEnds(first, DisplayStatus.PASS_CLEAN, false);
        assertEnds(incremental(orders.root(), first.state()), DisplayStatus.NO_NEW_DATA, false);

        assertEnds(incremental(delta("twin").root(), first.state()), DisplayStatus.PASS_CLEAN, false);
    }

    @Test
    void aHandledStepThatProvedNothingIsNoPass() {
        DeltaTable ahead = delta("ahead");
        Mirror.of(Storage.local(), Location.of(ahead.root())).sync(SyncOptions.defaults());
        ahead.append(Row.of("id", 2L));

        Outcome outcome = outcome(pipeline("""
                steps:
                  proof: {compare: {left: %1$s, right: 'iceberg:%1$s', wait: 0s}}
                  log:
                    depends-on: {proof: completed}
                    copy: {source: %1$s, sink: %2$s, mode: append}
                """, ahead.root(), folder.resolve("log.csv")), Principal.ADMIN);

        // Not ready alone could be tried again, but the rows have been appended.
        assertEnds(outcome, DisplayStatus.NOT_READY, false);
        assertThat(outcome.counts()).containsEntry("rows_written", 2L);
    }

    @Test
    void grantsHoldWhenItRuns() throws IOException {
        run("create table hidden (id bigint)");
        Path secret = file("secret.csv", "id\n1\n");

        Outcome outcome = outcome(pipeline("""
                steps:
                  name: {lookup: {source: %s}}
                  read: {lookup: {source: firth.default.hidden}}
                  nowhere: {lookup: {source: nope.default.hidden}}
                  write: {copy: {source: %1$s, sink: firth.default.new}}
                  computed:
                    depends-on: name
                    lookup: {source: "%s/@{steps.name.output.count}/../secret.csv"}
                """, ORDERS, secret.getParent()), ann);

        assertEnds(outcome, DisplayStatus.ERROR, false);
        Map<Object, Object> errors = new HashMap<>();
        for (Object step : (List<?>) outcome.result().get("steps")) {
            Map<?, ?> fields = (Map<?, ?>) step;
            errors.put(fields.get("name"), fields.get("error") instanceof Map<?, ?> error ? error.get("message") : "");
        }
        assertThat(errors)
                .containsEntry("name", "")
                .containsEntry("read", "Table firth.default.hidden does not exist or is not granted")
                .containsEntry("nowhere", "Table nope.default.hidden does not exist or is not granted");
        assertThat(errors.get("write").toString()).contains("CREATE TABLE");
        assertThat(errors.get("computed").toString()).contains("Only an administrator's job may name a path");
    }

    @Test
    void bucketsAndDatabasesAreReachedThroughConnections() throws IOException {
        S3Server s3 = S3Server.shared();
        Location bucket = s3.newBucket();
        environment.put("DB_PASSWORD", PostgresServer.PASSWORD);
        Connection db = PostgresServer.shared().newDatabase().connection();
        StringBuilder yaml = new StringBuilder("db:\n  type: postgresql\n");
        db.settings()
                .forEach((key, value) -> yaml.append(
                        "  %s: '%s'\n".formatted(key, key.equals("password") ? "${DB_PASSWORD}" : value.reveal())));
        yaml.append("bucket:\n  type: storage\n  root: " + bucket + "\n");
        s3.settings().forEach(setting -> yaml.append("  " + setting.replaceFirst("=", ": ") + "\n"));
        file("connections.yaml", yaml.toString());

        Outcome outcome = outcome(pipeline("""
                steps:
                  up: {copy: {source: %s, sink: 'conn:bucket/t', sink-format: delta, verify: true}}
                  files: {depends-on: up, copy: {source: 'conn:bucket/t', sink: 'parquet:conn:bucket/p'}}
                  down: {depends-on: files, copy: {source: 'conn:bucket/p', sink: 'conn:db/public.t'}}
                  proof: {depends-on: down, compare: {left: %1$s, right: 'conn:db/public.t'}}
                """, ORDERS), Principal.ADMIN);

        assertEnds(outcome, DisplayStatus.SUCCEEDED, false);
        assertThat(outcome.counts()).containsEntry("rows_written", 3L);
    }

    @Test
    void aTreeTableIsLoadedFromItsDeltaSide() throws IOException {
        Path tree = lake.resolve("tree");
        try (Tables tables = new Tables(Storage.local())) {
            Map<CopySetting, List<String>> settings =
                    Map.of(CopySetting.SINK_FORMAT, List.of("delta"), CopySetting.WRITE, List.of("tree=native"));
            Copy.run(tables, orders.root().toString(), tree.toString(), CopySettings.parse(settings, null));
        }
        run("CREATE ICEBERG TABLE t CATALOG = d EXTERNAL_VOLUME = v BASE_LOCATION = 'tree'");

        Outcome outcome = outcome(
                pipeline(
                        "steps: {a: {copy: {source: %s, sink: firth.default.t, mode: append, verify: true}}}",
                        file("m.csv", "id\n2\n")),
                Principal.ADMIN);

        assertEnds(outcome, DisplayStatus.SUCCEEDED, false);
        assertThat(loaded("t")).containsExactlyInAnyOrder(Row.of("id", 1L), Row.of("id", 2L));
    }

    @Test
    void aCheckOpensBothSidesAndWritesNothing() throws IOException {
        Path other = file("other.csv", "id,\"a,b\"\n1,2\n");
        Path diff = folder.resolve("diff.csv");

        List<Check> checks =
                runner.check(mapping(ORDERS, other, "diff", diff.toString(), "key", "id"), Principal.ADMIN);
        assertThat(RunnerTest.statuses(checks)).containsExactly("passed", "passed", "passed", "warning");
        assertThat(checks.get(3).detail()).contains("fail_schema, because of a,b");
        assertThat(diff).doesNotExist();

        checks = runner.check(mapping(ORDERS, other, "exclude", List.of("a,b"), "key", "nope"), Principal.ADMIN);
        assertThat(checks.get(3).status()).isEqualTo(Check.Status.FAILED);
        assertThat(checks.get(3).detail()).contains("nope");

        checks = runner.check(pipeline("""
                steps:
                  a: {copy: {source: %s, sink: firth.default.t}}
                  b: {depends-on: a, copy: {source: firth.default.t, sink: firth.default.u}}
                  c: {copy: {source: %s, sink: firth.default.v}}
                """, ORDERS, folder.resolve("missing.csv")), Principal.ADMIN);
        assertThat(checks.stream().map(check -> check.name() + " " + check.status()))
                .containsExactlyInAnyOrder("definition passed", "step a passed", "step b skipped", "step c failed");
        assertThat(names("show tables")).containsExactly("orders");
    }

    private Outcome incremental(Path left, byte[] state) {
        return outcome(new Task.Mapping(left.toString(), ORDERS, Map.of(), true, state), Principal.ADMIN);
    }
}
