package dev.firth.rows.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.files.Ledger.Ending;
import dev.firth.rows.spool.Workers;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Brings a commit to its end, for the load that made it or for the next one. New files are all in place before an old
 * one goes, and every step can be repeated.
 */
final class Publisher {
    private static final Pattern STORE_DRAFT = Pattern.compile("\\.\\p{XDigit}{1,16}\\.tmp$");

    private final Ledger ledger;
    private final ObjectStore store;
    private final Duration patience;

    /** @param patience how long a load that is being published may be silent before it counts as dead */
    Publisher(Ledger ledger, Duration patience) {
        this.ledger = ledger;
        this.store = ledger.store();
        this.patience = patience;
    }

    /** Waits for the newest commit to end, or ends it if its load is dead. */
    Ledger.Head settle(Consumer<String> warnings) {
        Ledger.Head head = ledger.head();
        while (!head.isSettled()) {
            Commit commit = ledger.read(head.number());
            if (isDead(commit)) {
                deleteDrafts(commit.addedPaths());
                boolean kept = (commit.undoable() ? withdraw(commit) : publish(commit)) == Ending.PUBLISHED;
                warnings.accept("An earlier copy to this sink was stopped, and has now been "
                        + (kept ? "completed" : "undone"));
                ledger.tidy(commit.load(), commit.number());
            }
            head = ledger.head();
        }
        return head;
    }

    /** For the load's own commit. If that is undone, the sink is as it was and the cause is thrown. */
    void finish(Commit commit) {
        FirthException failure = null;
        Ending ending;
        try {
            ending = publishIfNewest(commit);
        } catch (FirthException e) {
            failure = e;
            try {
                ending = commit.undoable() ? withdraw(commit) : publishIfNewest(commit);
            } catch (FirthException again) {
                throw FileErrors.unfinished(ledger.root(), e);
            }
        }
        if (ending != Ending.PUBLISHED && failure == null) {
            failure = FileErrors.changed(ledger.root(), "another copy took this one for dead");
            try {
                withdraw(commit);
            } catch (FirthException e) {
                throw FileErrors.unfinished(ledger.root(), e);
            }
        }
        ledger.tidy(commit.load(), commit.number());
        if (failure != null && ending != Ending.PUBLISHED) {
            throw failure;
        }
    }

    /** A local store that is killed in an upload leaves a draft beside the file, which readers would stumble on. */
    void deleteDrafts(List<String> paths) {
        if (!ledger.root().isLocal()) {
            return;
        }
        Set<Location> files = paths.stream().map(ledger.root()::resolve).collect(Collectors.toSet());
        for (Location folder : files.stream().map(Location::parent).distinct().toList()) {
            for (ObjectInfo file : store.list(folder, Objects.requireNonNullElse(ledger.single(), ""))) {
                if (isDraftOf(files, file.location())) {
                    store.delete(file.location());
                }
            }
        }
    }

    static boolean isDraftOf(Set<Location> files, Location file) {
        Matcher draft = STORE_DRAFT.matcher(file.name());
        return draft.find() && files.contains(file.parent().resolve(draft.replaceFirst("")));
    }

    private Ending publishIfNewest(Commit commit) {
        if (ledger.head().number() >= commit.number() + Ledger.KEPT) {
            throw FileErrors.changed(ledger.root(), "many other copies committed while this one stood still");
        }
        return publish(commit);
    }

    private Ending publish(Commit commit) {
        ScheduledExecutorService heart = Executors.newSingleThreadScheduledExecutor();
        try (Scratch scratch = new Scratch()) {
            ScheduledFuture<?> beats = heart.scheduleWithFixedDelay(() -> beat(commit), 1, 1, TimeUnit.SECONDS);
            if (ledger.ending(commit.number()) == Ending.OPEN) {
                Workers.run(commit.added(), () -> (file, goOn) -> copy(commit, file, scratch));
                delete(commit.removed());
            }
            Ending ending = ledger.decide(commit.number(), Ending.PUBLISHED);
            beats.cancel(false);
            // After a long pause, a file may have landed behind a later load that replaced it.
            long newest = ledger.head().number();
            if (ledger.single() == null
                    && newest > commit.number()
                    && ledger.read(newest).replaced() > commit.number()) {
                delete(commit.addedPaths());
            }
            return ending;
        } finally {
            heart.shutdownNow();
        }
    }

    /** A single file is whole either way, so it stays as it is. */
    private Ending withdraw(Commit commit) {
        boolean landed = ledger.single() != null && commit.added().stream().allMatch(this::isThere);
        Ending ending = ledger.decide(commit.number(), landed ? Ending.PUBLISHED : Ending.UNDOING);
        if (ending == Ending.PUBLISHED) {
            return ending;
        } else if (ledger.single() == null) {
            delete(commit.addedPaths());
        }
        ledger.markUndone(commit.number());
        return Ending.UNDONE;
    }

    private void copy(Commit commit, Commit.Added file, Scratch scratch) {
        Location staged = ledger.staged(commit.load(), file.staged());
        Location target = ledger.root().resolve(file.path());
        if (ledger.single() == null && isThere(file)) {
            return;
        }
        ObjectInfo found = store.stat(staged);
        if (found == null || found.size() != file.bytes()) {
            throw FileErrors.damaged(staged, "is missing or cut short", null);
        } else if (staged.isLocal() && Files.isRegularFile(staged.toPath())) {
            store.upload(target, staged.toPath());
            return;
        }
        try (InputStream in = store.open(staged, 0, ObjectStore.TO_END)) {
            Path local = scratch.next();
            Files.copy(in, local);
            store.upload(target, local);
            Files.delete(local);
        } catch (IOException e) {
            throw FileErrors.scratchFailed(e);
        }
    }

    private boolean isThere(Commit.Added file) {
        ObjectInfo found = store.stat(ledger.root().resolve(file.path()));
        return found != null && found.size() == file.bytes();
    }

    private void delete(List<String> paths) {
        Location root = ledger.root();
        Workers.run(paths, () -> (path, goOn) -> store.delete(root.resolve(path)));
        for (String path : root.isLocal() ? paths : List.<String>of()) {
            for (Location folder = root.resolve(path).parent(); !folder.equals(root); folder = folder.parent()) {
                SinkPlace.deleteIfEmpty(store, folder);
            }
        }
    }

    private void beat(Commit commit) {
        try {
            store.put(ledger.alive(commit.load()), UUID.randomUUID().toString().getBytes(UTF_8));
        } catch (FirthException unwanted) {
            // The next beat may get through.
        }
    }

    /** Goes by this machine's own timer, since the clocks of a store and of other machines may differ from it. */
    private boolean isDead(Commit commit) {
        ObjectInfo last = store.stat(ledger.alive(commit.load()));
        long since = System.nanoTime();
        for (long pause = 5; System.nanoTime() - since < patience.toNanos(); pause = Math.min(250, pause * 2)) {
            try {
                Thread.sleep(pause);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Threads.stopped(e);
            }
            Ending ending = ledger.ending(commit.number());
            if (new Ledger.Head(commit.number(), ending).isSettled()
                    || !Objects.equals(last, store.stat(ledger.alive(commit.load())))) {
                return false;
            }
        }
        return true;
    }
}
