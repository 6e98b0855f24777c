package dev.firth.rows.files;

import dev.firth.formats.Fingerprint;
import dev.firth.rows.Column;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stages the files of one load, and commits them after whatever other loads have committed meanwhile. */
final class Committer {
    private static final int ATTEMPTS = 200;
    /** A new file up to this size is created by a conditional put, which takes it from memory. */
    private static final long SMALL_FILE = 16 << 20;

    private final SinkPlace place;
    private final ObjectStore store;
    private final Ledger ledger;
    private final Publisher publisher;
    private final LoadPlan plan;
    private final FileShape shape;
    private final SinkContent opened;
    private final Map<String, ObjectInfo> base;
    private final String extension;
    private final boolean wasFolder;
    private final String load = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    /** Each with the path of its partition. */
    private final List<Commit.Added> staged = new ArrayList<>();

    private boolean committed;
    private boolean shared;

    /** @param base the sink's files when the load began */
    Committer(
            SinkPlace place,
            Publisher publisher,
            LoadPlan plan,
            FileShape shape,
            SinkContent opened,
            Map<String, ObjectInfo> base,
            String extension) {
        this.place = place;
        this.store = place.store();
        this.ledger = place.ledger();
        this.publisher = publisher;
        this.plan = plan;
        this.shape = shape;
        this.opened = opened;
        this.base = base;
        this.extension = extension;
        this.wasFolder =
                ledger.root().isLocal() && Files.isDirectory(ledger.root().toPath());
    }

    /** Whether the sink would have no file at all unless the load brings one. */
    boolean startsEmpty() {
        return replaces() || base.isEmpty();
    }

    void stage(Path file, String folder, long bytes) {
        int index;
        synchronized (staged) {
            index = staged.size();
            staged.add(new Commit.Added(folder, bytes, index));
        }
        store.upload(ledger.staged(load, index), file);
    }

    /** The name under which other processes may stage files from now on. */
    String share() {
        shared = true;
        return load;
    }

    void adopt(Commit.Added file) {
        synchronized (staged) {
            staged.add(file);
        }
    }

    /** One file that depends on no earlier one and has no cursor needs no ledger. */
    void commitSingle(Path file, long bytes, @Nullable String cursor, Consumer<String> warnings) throws IOException {
        if (cursor != null || !startsEmpty() || ledger.head().number() > 0) {
            stage(file, "", bytes);
            commit(cursor, warnings);
            return;
        }
        if (replaces()) {
            publisher.deleteDrafts(List.of(place.location().name()));
        } else if (bytes <= SMALL_FILE && create(Files.readAllBytes(file))) {
            return;
        } else {
            requireSameFile();
        }
        store.upload(place.location(), file);
    }

    void commit(@Nullable String cursor, Consumer<String> warnings) {
        if (staged.isEmpty() && cursor == null) {
            return;
        }
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Commit commit = next(publisher.settle(warnings), cursor);
            try {
                committed = ledger.add(commit);
            } catch (FirthException e) {
                committed = e.code() == ErrorCode.PUBLISH_UNKNOWN;
                throw e;
            }
            if (committed) {
                publisher.finish(commit);
                return;
            }
        }
        throw new FirthException(
                ErrorCode.PUBLISH_CONTENDED,
                "Other copies keep committing to " + place.location(),
                "Run this one again");
    }

    /** Takes back what was staged, unless it was or may have been committed. */
    void discard() {
        if (committed || (staged.isEmpty() && !shared)) {
            return;
        }
        ledger.tidy(load, 0);
        try {
            for (Location folder = ledger.folder(); !folder.equals(ledger.root()); folder = folder.parent()) {
                SinkPlace.deleteIfEmpty(store, folder);
            }
            if (!wasFolder) {
                SinkPlace.deleteIfEmpty(store, ledger.root());
            }
        } catch (FirthException unwanted) {
            // An empty folder does no harm.
        }
    }

    private boolean replaces() {
        return plan.start() != Start.KEEP;
    }

    /** Returns false where the store cannot create a file only if it is absent. */
    private boolean create(byte[] content) {
        PutOutcome outcome;
        try {
            outcome = store.putIfAbsent(place.location(), content);
        } catch (FirthException e) {
            if (e.code() == ErrorCode.UNSUPPORTED_STORE) {
                return false;
            }
            throw e;
        }
        if (outcome instanceof PutOutcome.Unknown unknown) {
            throw FileErrors.unfinished(place.location(), unknown.cause());
        } else if (outcome instanceof PutOutcome.Exists) {
            throw FileErrors.changed(place.location(), "another writer has created it");
        }
        return true;
    }

    private Commit next(Ledger.Head head, @Nullable String cursor) {
        Commit last = head.number() == 0 ? null : ledger.read(head.number());
        boolean gone = place.single() && store.stat(place.location()) == null;
        Map<String, String> cursors = new TreeMap<>(last == null || gone ? Map.of() : last.cursors());
        String stream = plan.stream();
        if (stream != null
                && !Objects.equals(cursors.get(stream), opened.cursors().get(stream))) {
            throw FileErrors.changed(place.location(), "another run of the stream " + stream + " has committed");
        }
        // Parts with a name of their own share the ledger with others, whose files stay.
        if (replaces() && place.prefix() == null) {
            cursors.replaceAll((name, before) -> Sink.REPLACED);
        }
        if (stream != null && cursor != null) {
            cursors.put(stream, cursor);
        }
        List<String> names = shape.columns().stream().map(Column::name).toList();
        String print = Fingerprint.of(place.format()
                + shape.partitions().size()
                + (place.format().equals("parquet") ? shape.columns() : names));
        if (!replaces() && place.single()) {
            requireSameFile();
        } else if (!replaces()
                && place.prefix() == null
                && last != null
                && isNews(head, last)
                && !last.shape().equals(print)) {
            throw FileErrors.changed(place.location(), "another copy has written other columns");
        }
        if (last != null) {
            ledger.tidy(last.load(), 0);
        }
        requireStaged();
        long number = head.number() + 1;
        List<Commit.Added> added = new ArrayList<>();
        for (Commit.Added file : staged) {
            String name = String.format(
                    Locale.ROOT,
                    "%s-%05d-%05d-%s%s",
                    Objects.requireNonNullElse(place.prefix(), "part"),
                    number,
                    added.size(),
                    load,
                    extension);
            added.add(new Commit.Added(
                    place.single() ? place.location().name() : file.path() + name, file.bytes(), file.staged()));
        }
        return new Commit(
                number,
                load,
                print,
                names,
                shape.partitions(),
                cursors,
                added,
                replaces() && !place.single() ? List.copyOf(place.list().data().keySet()) : List.of(),
                !replaces() && cursor == null,
                replaces() ? number : last == null ? 0 : last.replaced());
    }

    /** Whether a commit brought files that the load's plan did not know. */
    private boolean isNews(Ledger.Head head, Commit last) {
        return head.ending() == Ledger.Ending.PUBLISHED
                && !head.equals(opened.head())
                && (head.number() != opened.head().number() || last.undoable());
    }

    private void requireSameFile() {
        if (!Objects.equals(
                store.stat(place.location()), base.get(place.location().name()))) {
            throw FileErrors.changed(place.location(), "another writer has changed it");
        }
    }

    private void requireStaged() {
        Set<Location> there = store.list(ledger.folder(), "").stream()
                .map(ObjectInfo::location)
                .collect(Collectors.toSet());
        if (!staged.stream().allMatch(file -> there.contains(ledger.staged(load, file.staged())))) {
            throw FileErrors.changed(place.location(), "its staged files have been deleted");
        }
    }
}
