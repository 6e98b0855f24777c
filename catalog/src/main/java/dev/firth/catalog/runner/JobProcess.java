package dev.firth.catalog.runner;

import dev.firth.copy.pipeline.Pipeline;
import dev.firth.copy.pipeline.RunOptions;
import dev.firth.copy.pipeline.SavedComparison;
import dev.firth.parity.CompareReport;
import dev.firth.parity.Comparison;
import dev.firth.query.child.Child;
import dev.firth.query.child.Link;
import dev.firth.query.child.Message;
import dev.firth.rows.address.Tables;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The child process. It does one task, and ends when its parent closes the pipe, dies or falls silent. */
final class JobProcess {
    /** The status with which it leaves a silent parent. */
    static final int ABANDONED = 4;

    private final Link parent;
    private final Tracker tracker = new Tracker();

    /** Counted and not timed, so that a pause of this process is not blamed on its parent. */
    private final AtomicLong silentTicks = new AtomicLong();

    private @Nullable Thread worker;
    private @Nullable Progress told;
    private boolean cancelled;

    private JobProcess(Link parent) {
        this.parent = parent;
    }

    public static void main(String[] arguments) {
        Link parent = Link.open(Long.parseLong(arguments[0]) + Link.OVERHEAD);
        // Ctrl-C reaches the child too. Its parent decides how it ends, and closes the pipe in any case.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            while (true) {
                LockSupport.park();
            }
        }));
        parent.listen(new JobProcess(parent)::hear);
    }

    private void hear(Message message) {
        silentTicks.set(0);
        if (message.kind() == Message.Kind.TASK) {
            Order order = Order.adopt(message);
            worker = new Thread(() -> finish(work(order)), "firth-job");
            worker.start();
            Child.daemon(() -> watch(order.silence())).start();
            Child.daemon(this::report).start();
        } else if (message.kind() == Message.Kind.CANCEL && worker != null && !cancelled) {
            // Only once, or it would also interrupt the cleaning up.
            cancelled = true;
            worker.interrupt();
        }
    }

    private void watch(Duration silence) {
        while (silentTicks.incrementAndGet() * Execution.TICK <= silence.toNanos() + Execution.TICK) {
            LockSupport.parkNanos(Execution.TICK);
        }
        parent.halt(ABANDONED);
    }

    private void report() {
        while (true) {
            tellProgress();
            LockSupport.parkNanos(Execution.TICK);
        }
    }

    private synchronized void tellProgress() {
        Progress now = tracker.now();
        if (!now.equals(told)) {
            parent.tell(new Message(Message.Kind.PROGRESS, 0, now.fields()));
        }
        told = now;
    }

    /** The last progress goes first, so that no step of an ended run still shows as running. */
    private void finish(Message outcome) {
        tellProgress();
        parent.tell(outcome);
    }

    private Message work(Order order) {
        Task task = order.task();
        try {
            Borrowed borrowed = new Borrowed(parent, order);
            if (order.checking()) {
                return Openings.check(task, borrowed.options()).message();
            }
            return (task instanceof Task.Mapping mapping
                            ? compare(mapping, borrowed)
                            : run((Task.Pipeline) task, borrowed))
                    .message();
        } catch (IOException e) {
            return failed(new UncheckedIOException(e), task);
        } catch (RuntimeException | Error e) {
            return failed(e, task);
        }
    }

    /** A pipeline reports what its steps throw, so what it throws itself may come from anywhere. */
    private static Message failed(Throwable thrown, Task task) {
        FirthException failure = FirthException.of(thrown);
        boolean interrupted = failure.code() == ErrorCode.INTERRUPTED;
        return Outcome.failed(
                        interrupted ? DisplayStatus.CANCELLED : DisplayStatus.ERROR,
                        failure,
                        failure.code().retryable() || (interrupted && task instanceof Task.Mapping))
                .message();
    }

    private Outcome run(Task.Pipeline task, Borrowed borrowed) {
        Pipeline pipeline = Definitions.read(task);
        tracker.follow(pipeline);
        return Outcomes.of(pipeline.run(borrowed.options().reportingTo(tracker)));
    }

    private Outcome compare(Task.Mapping mapping, Borrowed borrowed) throws IOException {
        RunOptions reach = borrowed.options();
        SavedComparison saved = Definitions.read(mapping, reach);
        if (!mapping.incremental()) {
            return Outcomes.of(compare(saved, reach), null);
        }
        Path state = Files.write(borrowed.stateFile(), Objects.requireNonNullElse(mapping.state(), new byte[0]));
        saved.options().state(Location.of(state));
        CompareReport report;
        try {
            report = compare(saved, reach);
        } catch (FirthException e) {
            if (e.code() != ErrorCode.STATE_UNUSABLE) {
                throw e;
            }
            // A name may have come to mean another table, and nobody could delete a state that is in the store.
            Files.write(state, new byte[0]);
            report = compare(saved, reach);
        }
        return Outcomes.of(report, Files.readAllBytes(state));
    }

    private CompareReport compare(SavedComparison saved, RunOptions reach) {
        try (Tables tables = reach.tables()) {
            tracker.follow(saved.options(), tables);
            return Comparison.run(tables, saved.left(), saved.right(), saved.options());
        }
    }
}
