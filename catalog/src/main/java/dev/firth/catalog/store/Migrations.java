package dev.firth.catalog.store;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The store's schema, as the steps that lead to it. A released step is never changed. */
final class Migrations {
    private static final String FIRST = """
            CREATE TABLE firth_entries (
              id TEXT PRIMARY KEY, parent TEXT NOT NULL, scope TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL,
              revision BIGINT NOT NULL, body TEXT NOT NULL, UNIQUE (parent, scope, name));
            CREATE INDEX firth_entries_by_kind ON firth_entries (kind);
            CREATE TABLE firth_uses (entry TEXT NOT NULL, used TEXT NOT NULL, PRIMARY KEY (entry, used));
            CREATE INDEX firth_uses_by_used ON firth_uses (used);
            CREATE TABLE firth_generation (generation BIGINT NOT NULL, edition BIGINT NOT NULL);
            INSERT INTO firth_generation VALUES (0, 0);
            CREATE TABLE firth_grants (
              object TEXT NOT NULL, grantee TEXT NOT NULL, privilege TEXT NOT NULL, future TEXT NOT NULL,
              PRIMARY KEY (object, grantee, privilege, future));
            CREATE INDEX firth_grants_by_grantee ON firth_grants (grantee, privilege);
            CREATE TABLE firth_refreshes (
              entry TEXT NOT NULL, ordinal BIGINT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (entry, ordinal));
            CREATE TABLE firth_freshness (
              entry TEXT PRIMARY KEY, serial BIGINT NOT NULL, seen BIGINT NOT NULL, body TEXT NOT NULL);
            CREATE INDEX firth_freshness_by_serial ON firth_freshness (serial);
            CREATE TABLE firth_freshness_serial (serial BIGINT NOT NULL);
            INSERT INTO firth_freshness_serial VALUES (0);
            CREATE TABLE firth_states (entry TEXT PRIMARY KEY, body TEXT NOT NULL);
            CREATE TABLE firth_sign_outs (id TEXT PRIMARY KEY, ends BIGINT NOT NULL);
            CREATE TABLE firth_audit (
              micros BIGINT NOT NULL, principal TEXT NOT NULL, action TEXT NOT NULL, outcome TEXT NOT NULL,
              source TEXT NOT NULL);
            CREATE INDEX firth_audit_by_time ON firth_audit (micros);
            CREATE TABLE firth_servers (id TEXT PRIMARY KEY, beat BIGINT NOT NULL, lakes TEXT NOT NULL);
            CREATE TABLE firth_jobs (
              id TEXT PRIMARY KEY, next_at BIGINT, watch_at BIGINT, marks TEXT NOT NULL, left_id TEXT NOT NULL,
              right_id TEXT NOT NULL, last_run BIGINT, last_result BIGINT, passed_at BIGINT);
            CREATE INDEX firth_jobs_by_slot ON firth_jobs (next_at);
            CREATE INDEX firth_jobs_by_watch ON firth_jobs (watch_at);
            CREATE TABLE firth_job_states (job TEXT PRIMARY KEY, work TEXT NOT NULL, state TEXT NOT NULL);
            CREATE TABLE firth_run_ids (newest BIGINT NOT NULL);
            INSERT INTO firth_run_ids VALUES (0);
            CREATE TABLE firth_runs (
              id BIGINT PRIMARY KEY, job TEXT NOT NULL, kind TEXT NOT NULL, cause TEXT NOT NULL, slot BIGINT,
              attempt BIGINT NOT NULL, status TEXT NOT NULL, queued_at BIGINT NOT NULL, started_at BIGINT,
              ended_at BIGINT, summary TEXT, left_id TEXT NOT NULL, right_id TEXT NOT NULL, UNIQUE (job, slot));
            CREATE INDEX firth_runs_by_job ON firth_runs (job, id);
            CREATE INDEX firth_runs_by_sides ON firth_runs (job, left_id, right_id);
            CREATE INDEX firth_runs_by_status ON firth_runs (status, id);
            CREATE INDEX firth_runs_by_cause ON firth_runs (cause, id);
            CREATE INDEX firth_runs_by_time ON firth_runs (queued_at);
            CREATE INDEX firth_runs_by_left ON firth_runs (left_id);
            CREATE INDEX firth_runs_by_right ON firth_runs (right_id);
            CREATE TABLE firth_run_details (
              run BIGINT PRIMARY KEY, requested_by TEXT, parameters TEXT NOT NULL, server TEXT, progress TEXT,
              result TEXT, error TEXT);
            CREATE TABLE firth_queue (
              run BIGINT PRIMARY KEY, job TEXT NOT NULL, due_at BIGINT NOT NULL, plain BIGINT NOT NULL,
              retries BIGINT NOT NULL, losses BIGINT NOT NULL, cancelled BIGINT NOT NULL, holder TEXT,
              lease_until BIGINT, harmless BIGINT NOT NULL);
            CREATE INDEX firth_queue_by_job ON firth_queue (job);
            CREATE INDEX firth_queue_by_time ON firth_queue (due_at, run);
            CREATE UNIQUE INDEX firth_queue_running ON firth_queue (job) WHERE holder IS NOT NULL;
            CREATE TABLE firth_notices (
              run BIGINT PRIMARY KEY, body TEXT NOT NULL, status TEXT NOT NULL, attempts BIGINT NOT NULL,
              due_at BIGINT, detail TEXT);
            CREATE INDEX firth_notices_by_time ON firth_notices (due_at)""";

    static final List<List<String>> STEPS = List.of(List.of(FIRST.split(";\n", -1)));

    private Migrations() {}

    /** Takes the steps that are missing. The caller holds the write lock, and commits all of them or none. */
    static void apply(Connection connection, List<List<String>> steps) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE IF NOT EXISTS firth_versions (version INTEGER PRIMARY KEY)");
            int version;
            try (ResultSet newest = statement.executeQuery("SELECT max(version) FROM firth_versions")) {
                version = newest.next() ? newest.getInt(1) : 0;
            }
            if (version > steps.size()) {
                throw StoreErrors.newerStore(version, steps.size());
            }
            for (List<String> step : steps.subList(version, steps.size())) {
                for (String sql : step) {
                    statement.execute(sql);
                }
                statement.execute("INSERT INTO firth_versions VALUES (" + ++version + ")");
            }
        }
    }
}
