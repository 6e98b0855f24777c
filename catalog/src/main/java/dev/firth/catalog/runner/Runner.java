package dev.firth.catalog.runner;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.CatalogNames;
import dev.firth.catalog.access.Principal;
import dev.firth.copy.pipeline.Parameter;
import dev.firth.copy.pipeline.Pipeline;
import dev.firth.copy.pipeline.RunOptions;
import dev.firth.query.child.Child;
import dev.firth.rows.Connection;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Runs mappings and pipelines, each in a child process. Safe for many threads. */
public final class Runner implements AutoCloseable {
    public static final long MEMORY = 1L << 30;
    public static final long DISK = 20L << 30;

    /** Where the audit log says that a job's deeds came from. */
    static final String SOURCE = "job";

    private static final long LEAST_MEMORY = 32L << 20;
    private static final Duration CHECK_TIME = Duration.ofMinutes(1);
    private static final int CHECKS_AT_ONCE = 4;

    private final Catalog catalog;
    private final Settings settings;
    private final Set<Execution> running = ConcurrentHashMap.newKeySet();
    private final Semaphore checks = new Semaphore(CHECKS_AT_ONCE);
    private volatile boolean closed;

    /**
     * What a server brings to its runs.
     *
     * @param files its own storage, for the paths in administrators' jobs
     * @param home the folder of connections.yaml and secrets.yaml
     * @param memory a run's heap, in bytes
     * @param disk a run's temporary files, in bytes
     * @param silence how long a child goes on without a sign of life from its parent
     */
    public record Settings(
            ObjectStore files, Path home, Map<String, String> environment, long memory, long disk, Duration silence) {
        public Settings {
            if (memory < LEAST_MEMORY) {
                throw new FirthException(
                        ErrorCode.USAGE, "A job cannot run in less than 32 MiB", "Give it more memory");
            }
        }

        @Override
        public String toString() {
            return "Settings of " + home;
        }
    }

    /**
     * What a definition tells of its runs.
     *
     * @param secretParameters those of type {@code secret}
     * @param repeatable whether running it twice is sure to write nothing twice
     */
    public record Shape(Set<String> secretParameters, boolean repeatable) {}

    public Runner(Catalog catalog, Settings settings) {
        this.catalog = catalog;
        this.settings = settings;
    }

    /**
     * Refuses a definition that no server could run. It opens no table, and reads no secret and no home: an
     * administrator's unknown connection, or a parameter with no value, is no fault yet.
     */
    public static Shape validate(Catalog catalog, Task task, Principal owner) {
        CatalogNames names = new CatalogNames(catalog, owner, SOURCE);
        RunOptions options = Definitions.options(task, Storage.local(), names, owner.administrator())
                .awaitingParameters()
                .connections(name -> {
                    String type = names.connectionType(name);
                    return type == null && !owner.administrator()
                            ? null
                            : new Connection(name, Objects.requireNonNullElse(type, "jdbc"), Map.of());
                });
        return shape(task, options);
    }

    /** Checks as this server would run it. A child opens the tables. Nothing is written. */
    public List<Check> check(Task task, Principal owner) {
        try (Access access = new Access(catalog, settings, owner)) {
            shape(task, access.options(task));
        } catch (RuntimeException e) {
            return List.of(
                    Check.failed("definition", FirthException.of(e)),
                    Check.skipped("tables", "The definition has a fault"));
        }
        List<Check> found =
                new ArrayList<>(List.of(Check.passed("definition", "It is well formed, and its connections exist")));
        if (!checks.tryAcquire()) {
            found.add(new Check(
                    "tables",
                    Check.Status.FAILED,
                    CHECKS_AT_ONCE + " other checks are under way",
                    "Try again in a moment"));
        } else {
            try {
                found.addAll(Openings.of(
                        start(task, owner, true, CHECK_TIME, progress -> {}).await()));
            } finally {
                checks.release();
            }
        }
        return found;
    }

    /** Returns at once. The listener is called on one thread, at most about four times a second. */
    public Execution start(Task task, Principal owner, Duration timeout, Consumer<Progress> listener) {
        return start(task, owner, false, timeout, listener);
    }

    /** Kills the runs that are under way, and waits until they are gone. */
    @Override
    public void close() {
        closed = true;
        List<Execution> left = List.copyOf(running);
        left.forEach(Execution::kill);
        left.forEach(Execution::await);
    }

    private Execution start(
            Task task, Principal owner, boolean checking, Duration timeout, Consumer<Progress> listener) {
        Execution execution = new Execution(
                new Order(task, checking, owner.administrator(), settings.silence()),
                settings,
                new Access(catalog, settings, owner),
                timeout,
                listener,
                () -> isRepeatable(task, owner));
        running.add(execution);
        if (closed) {
            execution.kill();
        }
        Child.daemon(() -> {
                    execution.run();
                    running.remove(execution);
                })
                .start();
        return execution;
    }

    private boolean isRepeatable(Task task, Principal owner) {
        try {
            return task instanceof Task.Mapping
                    || validate(catalog, task, owner).repeatable();
        } catch (RuntimeException e) {
            return false;
        }
    }

    private static Shape shape(Task task, RunOptions options) {
        if (task instanceof Task.Mapping mapping) {
            Definitions.read(mapping, options);
            return new Shape(Set.of(), true);
        }
        Pipeline pipeline = Definitions.read((Task.Pipeline) task);
        Set<String> secrets = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        pipeline.parameters().stream()
                .filter(parameter -> parameter.type() == Parameter.Type.SECRET)
                .forEach(parameter -> secrets.add(parameter.name()));
        return new Shape(secrets, pipeline.isRepeatable(options));
    }
}
