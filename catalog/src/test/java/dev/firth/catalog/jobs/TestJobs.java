package dev.firth.catalog.jobs;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.catalog.store.Store;
import dev.firth.overlay.Overlay;
import dev.firth.query.Queries;
import dev.firth.query.Rows;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.storage.Location;
import dev.firth.storage.Secret;
import dev.firth.storage.Storage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A catalog that runs nothing, so that a test takes each step of a server itself, at a time of its choice. */
final class TestJobs implements AutoCloseable {
    static final Duration LEASE = Duration.ofMinutes(1);

    final Catalog catalog;
    final Jobs jobs;
    long now = System.currentTimeMillis();

    private final Store store;

    TestJobs(Path folder, Secret url) {
        store = Store.open(url, null);
        catalog = new Catalog(
                store,
                Storage.local(),
                new Catalog.Settings(
                        Location.of(folder.resolve("warehouse")),
                        () -> new Secret("a key for tests"),
                        Map.of("FROM_ENV", "told by the environment"),
                        Queries.Limits.DEFAULTS,
                        new Overlay(folder.resolve("overlay"))));
        jobs = catalog.jobs();
    }

    static Secret url(Path folder, boolean postgres) {
        return postgres
                ? url(PostgresServer.shared().newDatabase())
                : new Secret("jdbc:sqlite:" + folder.resolve("catalog.db"));
    }

    static Secret url(Database postgres) {
        return new Secret(postgres.url() + "?user=" + PostgresServer.USER + "&password=" + PostgresServer.PASSWORD);
    }

    List<List<Object>> sql(String script) {
        return sql(Principal.ADMIN, script);
    }

    /** The rows of the last statement. */
    List<List<Object>> sql(Principal principal, String script) {
        List<Rows> results = new ArrayList<>();
        catalog.session(principal, "test").run(script, results::add);
        return results.get(results.size() - 1).values();
    }

    Principal user(String name) {
        return jobs.door().read(entries -> entries.user(entries.userId(name)));
    }

    /** Never before the real time, which statements use. */
    <T> T step(Jobs.Steps<T> work) {
        return jobs.door().write(entries -> work.run(new Transitions(entries, Math.max(now, entries.now()))));
    }

    void pass(Duration time) {
        now = Math.max(now, System.currentTimeMillis()) + time.toMillis();
    }

    /** Null if no run may start. */
    Transitions.Claim claim() {
        return step(steps -> Optional.ofNullable(steps.claim("server", LEASE))).orElse(null);
    }

    boolean finish(Transitions.Claim claim, DisplayStatus status, boolean retryable) {
        return finish(claim, new Ending(status, "a line", retryable, null, null, Map.of()));
    }

    boolean finish(Transitions.Claim claim, Ending ending) {
        return step(steps -> steps.finish(claim, ending, null, null));
    }

    /** Each run as its trigger and status, the oldest first. */
    List<String> history() {
        List<String> lines = new ArrayList<>();
        runs(Principal.ADMIN, new RunFilter()).forEach(run -> lines.add(0, run.trigger() + " " + run.status()));
        return lines;
    }

    List<Run> runs(Principal principal, RunFilter filter) {
        return jobs.runs(principal).list(filter, Long.MAX_VALUE, 10_000).items();
    }

    Map<String, Object> run(long id) {
        return jobs.runs(Principal.ADMIN).describe(Long.toString(id));
    }

    @Override
    public void close() {
        catalog.close();
        store.close();
    }
}
