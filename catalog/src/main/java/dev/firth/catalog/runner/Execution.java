package dev.firth.catalog.runner;

import dev.firth.query.child.Child;
import dev.firth.query.child.Message;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One run in its child process, as the server sees it. Safe for many threads. */
public final class Execution {
    /** How often, in nanoseconds, either side speaks and the limits are looked at. */
    static final long TICK = TimeUnit.MILLISECONDS.toNanos(250);

    /** How long a child that was told to stop has to clean up. One that fills the disk has less. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final Duration DISK_PATIENCE = Duration.ofSeconds(2);
    private static final int HELPERS = 16;
    private static final List<String> PROXIES =
            List.of("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy");

    private final Order order;
    private final Runner.Settings settings;
    private final Access access;
    private final Duration timeout;
    private final Consumer<Progress> listener;
    private final BooleanSupplier repeatable;
    private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
    private final AtomicReference<@Nullable Stop> stop = new AtomicReference<>();
    private volatile @Nullable Child running;
    private volatile boolean killed;

    /** Why a run was told to stop, and when by {@code System.nanoTime} it is killed. */
    private record Stop(DisplayStatus status, FirthException cause, long deadline) {}

    /** @param repeatable tells whether a run that left no report can be run again without writing anything twice */
    Execution(
            Order order,
            Runner.Settings settings,
            Access access,
            Duration timeout,
            Consumer<Progress> listener,
            BooleanSupplier repeatable) {
        this.order = order;
        this.settings = settings;
        this.access = access;
        this.timeout = timeout;
        this.listener = listener;
        this.repeatable = repeatable;
    }

    /** Returns once the child is gone and its files are deleted. An interrupt cancels the run, and is kept. */
    public Outcome await() {
        try {
            return outcome.get();
        } catch (InterruptedException e) {
            cancel();
            Thread.currentThread().interrupt();
            return outcome.join();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns at once. A run that finishes all the same keeps its own outcome. */
    public void cancel() {
        stop(DisplayStatus.CANCELLED, ErrorCode.INTERRUPTED, "The run was cancelled", "Run it again", PATIENCE);
    }

    /** As {@link #cancel}, with no time to clean up. */
    public void kill() {
        cancel();
        killed = true;
        Child child = running;
        if (child != null) {
            child.kill();
        }
    }

    /** Does the whole run on this thread. */
    void run() {
        Outcome ended;
        try {
            ended = inChild();
        } catch (RuntimeException | InterruptedException | Error e) {
            ended = Outcome.failed(DisplayStatus.ERROR, FirthException.of(e), running == null);
        }
        outcome.complete(ended);
    }

    private Outcome inChild() throws InterruptedException {
        ExecutorService helpers = Executors.newFixedThreadPool(HELPERS, Child::daemon);
        try (Child child =
                Child.start("job", flags(), environment(), JobProcess.class, Long.toString(settings.memory()))) {
            running = child;
            Message first = order.message();
            Child.daemon(() -> speak(child, first)).start();
            return supervise(child, helpers);
        } finally {
            // A commit under way may still land, and must not do so after the run has ended.
            helpers.shutdown();
            helpers.awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            access.close();
        }
    }

    private List<String> flags() {
        List<String> flags = new ArrayList<>(List.of(
                "-Xmx" + (settings.memory() >> 20) + "m",
                "-XX:+UseParallelGC",
                "-XX:MaxNewSize=" + Math.min(128, settings.memory() >> 22) + "m",
                "-XX:GCTimeRatio=4",
                "-Dslf4j.internal.verbosity=ERROR"));
        if (order.mayConnect()) {
            // Databricks' driver needs it, and it slows the start.
            flags.add("--add-opens=java.base/java.nio=ALL-UNNAMED");
        }
        if (order.checking()) {
            flags.add("-XX:TieredStopAtLevel=1");
        }
        return flags;
    }

    private Map<String, String> environment() {
        return PROXIES.stream()
                .filter(name -> order.mayConnect() && settings.environment().containsKey(name))
                .collect(Collectors.toMap(
                        name -> name, name -> settings.environment().getOrDefault(name, "")));
    }

    /** On a thread of its own, since a child that does not read would hold up whoever writes to it. */
    private void speak(Child child, Message first) {
        Message next = first;
        while (child.send(next)) {
            LockSupport.parkNanos(TICK);
            next = new Message(stop.get() == null ? Message.Kind.ALIVE : Message.Kind.CANCEL, 0, Map.of());
        }
    }

    private Outcome supervise(Child child, ExecutorService helpers) throws InterruptedException {
        long start = System.nanoTime();
        long looked = start - TICK;
        while (true) {
            long now = System.nanoTime();
            if (now - looked >= TICK) {
                looked = now;
                enforce(child, Duration.ofNanos(now - start));
            }
            Message message = child.next(TICK);
            if (message == null) {
                continue;
            } else if (message.id() == Child.GONE.id()) {
                return death(child);
            }
            switch (message.kind()) {
                case DONE -> {
                    return explained(Outcome.of(message));
                }
                case PROGRESS -> report(Progress.of(message));
                default ->
                    helpers.execute(() -> {
                        if (child.isAlive()) {
                            child.answer(message, () -> access.answer(message, child));
                        }
                    });
            }
        }
    }

    private void enforce(Child child, Duration elapsed) {
        if (elapsed.compareTo(timeout) > 0) {
            stop(
                    DisplayStatus.TIMED_OUT,
                    ErrorCode.TIMED_OUT,
                    "The run was stopped at its timeout of " + timeout.toSeconds() + " s",
                    "Give the job a longer timeout",
                    PATIENCE);
        }
        if (child.diskUse() > settings.disk()) {
            stop(
                    DisplayStatus.ERROR,
                    ErrorCode.LIMIT_EXCEEDED,
                    "The run's temporary files outgrew its limit of " + (settings.disk() >> 20) + " MiB",
                    "Start the server with a larger --job-disk",
                    DISK_PATIENCE);
        }
        Stop told = stop.get();
        if (killed || (told != null && System.nanoTime() - told.deadline > 0)) {
            child.kill();
        }
    }

    private void stop(DisplayStatus status, ErrorCode code, String message, String hint, Duration patience) {
        stop.compareAndSet(
                null,
                new Stop(status, new FirthException(code, message, hint), System.nanoTime() + patience.toNanos()));
    }

    private void report(Progress progress) {
        try {
            listener.accept(progress);
        } catch (RuntimeException e) {
            // The run is worth more than its progress, of which more will come.
        }
    }

    /** An interrupt surfaces as all kinds of error, so after a stop, any error is put down to the stop. */
    private Outcome explained(Outcome own) {
        Stop told = stop.get();
        if (told == null || (own.status() != DisplayStatus.CANCELLED && own.status() != DisplayStatus.ERROR)) {
            return own;
        }
        Outcome stopped = stopped(told, own.retryable());
        return new Outcome(
                stopped.status(),
                stopped.summary(),
                stopped.retryable(),
                own.result(),
                stopped.error(),
                null,
                own.counts());
    }

    private Outcome stopped(Stop told, boolean wroteNothing) {
        boolean harmless = wroteNothing || repeatable.getAsBoolean();
        FirthException cause = harmless
                ? told.cause
                : new FirthException(
                        told.cause.code(),
                        told.cause.getMessage(),
                        "It may have written rows, so check its sinks first. " + told.cause.hint());
        return Outcome.failed(told.status, cause, harmless && told.status != DisplayStatus.ERROR);
    }

    private Outcome death(Child child) throws InterruptedException {
        int status = child.exitStatus();
        Stop told = stop.get();
        if (told != null) {
            return stopped(told, false);
        } else if (status == Child.OUT_OF_MEMORY) {
            FirthException cause = new FirthException(
                    ErrorCode.OUT_OF_MEMORY,
                    "The run needed more than its " + (settings.memory() >> 20) + " MiB of memory",
                    "Start the server with a larger --job-memory");
            return Outcome.failed(DisplayStatus.ERROR, cause, false);
        }
        String words = child.lastWords();
        FirthException cause = status == JobProcess.ABANDONED
                ? new FirthException(
                        ErrorCode.INTERRUPTED,
                        "The run ended itself, because its server was silent for "
                                + order.silence().toSeconds() + " s",
                        "Check that the server is neither suspended nor short of memory")
                : new FirthException(
                        ErrorCode.INTERNAL,
                        "The run's process ended with status " + status + (words.isEmpty() ? "" : ": " + words),
                        "Check that the machine has memory to spare");
        return Outcome.failed(
                status == JobProcess.ABANDONED ? DisplayStatus.LOST : DisplayStatus.ERROR,
                cause,
                repeatable.getAsBoolean());
    }
}
