package dev.firth.bench;

import dev.firth.testkit.DeltaTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/**
 * A lake of empty tables, and a store with a mapping for every tenth table, their runs, and a reader who may select
 * from the first half of the tables.
 */
record ApiEstate(Path home, int tables, int runs) {
    private static final int TABLES_PER_MAPPING = 10;
    private static final Duration POLL_LIMIT = Duration.ofMinutes(20);
    /** Of twenty runs, one fails, and one has reduced fidelity, as has the last of the first mapping. */
    private static final String RUNS = """
            WITH RECURSIVE ids(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM ids WHERE n < ?1),
              jobs AS MATERIALIZED (
                SELECT row_number() OVER (ORDER BY name) - 1 AS slot, id, left_id, right_id
                FROM firth_jobs JOIN firth_entries USING (id))
            INSERT INTO firth_runs
              (id, job, kind, cause, attempt, status, queued_at, started_at, ended_at, summary, left_id, right_id)
            SELECT n, jobs.id, 'mapping', 'schedule', 1,
              CASE (?1 - n + (?1 - n) / ?2) % 20
                WHEN 0 THEN 'reduced_fidelity' WHEN 1 THEN 'fail_field' ELSE 'pass_clean' END,
              ?3 + n, ?3 + n, ?3 + n, 'A summary of about the usual length, with a count of rows', left_id, right_id
            FROM ids JOIN jobs ON slot = n % ?2""";

    List<String> flags() {
        return List.of("--lake", home.resolve("lake").toString(), "--store", url());
    }

    int readable() {
        return tables / 2;
    }

    /** Anew, with no mirrors and no store. */
    void writeLake() throws IOException {
        Folders.delete(home);
        Path commit = DeltaTable.create(home.resolve("template"), "id long, name string")
                .commitFile(0);
        String text = Files.readString(commit);
        for (int table = 0; table < tables; table++) {
            Path log = home.resolve("lake/" + Lake.namespace(table) + "/" + Lake.name(table) + "/_delta_log");
            Files.writeString(
                    Files.createDirectories(log).resolve(commit.getFileName()),
                    text.replaceFirst(
                            "(?<=\"id\":\")[0-9a-f-]{36}", UUID.randomUUID().toString()));
        }
    }

    /** Returns the reader's token. */
    String define(RestClient admin) throws IOException {
        StringBuilder script = new StringBuilder("CREATE USER reader;");
        for (int table = 0; table < tables; table += TABLES_PER_MAPPING) {
            script.append(
                    "CREATE MAPPING m" + table + " LEFT = '" + name(table) + "' RIGHT = '" + name(table + 1) + "';");
            if (table < readable() && (table == 0 || !Lake.namespace(table).equals(Lake.namespace(table - 1)))) {
                script.append("GRANT SELECT ON ALL TABLES IN SCHEMA " + Lake.namespace(table) + " TO USER reader;");
            }
        }
        admin.sql(script.toString());
        return admin.sql("ALTER USER reader ADD TOKEN t").at("/0/1").asText();
    }

    /** Straight into the store, since so many real ones would take a day. */
    void addRuns() throws IOException {
        try (Connection store = DriverManager.getConnection(url());
                PreparedStatement insert = store.prepareStatement(RUNS);
                Statement update = store.createStatement()) {
            insert.setInt(1, runs);
            insert.setInt(2, tables / TABLES_PER_MAPPING);
            insert.setLong(3, System.currentTimeMillis() - runs);
            insert.execute();
            update.execute("UPDATE firth_run_ids SET newest = (SELECT max(id) FROM firth_runs)");
            update.execute("UPDATE firth_jobs SET (last_run, last_result) ="
                    + " (SELECT max(id), max(id) FROM firth_runs WHERE job = firth_jobs.id)");
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    /** Asks the store, so that the server's first list is a timed one. */
    void awaitPolls(Instant since) throws IOException, InterruptedException {
        try (Connection store = DriverManager.getConnection(url());
                PreparedStatement count =
                        store.prepareStatement("SELECT count(*) FROM firth_freshness WHERE seen > ?")) {
            count.setLong(1, since.toEpochMilli());
            while (Instant.now().isBefore(since.plus(POLL_LIMIT))) {
                try (ResultSet polled = count.executeQuery()) {
                    if (polled.next() && polled.getInt(1) == tables) {
                        return;
                    }
                }
                Thread.sleep(500);
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
        throw new IOException("Not every table was polled in " + POLL_LIMIT.toMinutes() + " minutes");
    }

    static String name(int table) {
        return "firth." + Lake.namespace(table) + "." + Lake.name(table);
    }

    private String url() {
        return "jdbc:sqlite:" + home.resolve("catalog.db").toUri();
    }
}
