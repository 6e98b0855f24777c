package dev.firth.bridge.reverse;

import dev.firth.formats.Json;
import dev.firth.formats.delta.Commit;
import dev.firth.formats.delta.DeletionVector;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.delta.TableHead;
import dev.firth.formats.delta.VectorDescriptor;
import dev.firth.formats.delta.VectorFiles;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import dev.firth.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The next commit of a log. An origin loads the log's files that it may touch, and then says what each should be. Only
 * {@link #compare} and {@link #deleted} are for several threads.
 */
final class Draft implements AutoCloseable {

    /** So many whole entries are kept, which saves a second pass over the log. */
    private static final int KEPT_ENTRIES = 10_000;

    private final Context context;
    private final @Nullable TableHead head;
    private final @Nullable Progress before;
    private final boolean dryRun;
    private final SpooledCommit commit;
    private final long now = System.currentTimeMillis();
    private final Map<FileKey, Held> held = new HashMap<>();
    private final ObjectStore output;
    private final VectorFiles vectorFiles;
    private @Nullable List<FileEntry> entries = List.of();
    private boolean changesData = true;
    private boolean removes;
    private boolean mayHaveLanded;
    private long files;
    private long vectors;
    private long actions;

    /** A file of the log, or one that this commit adds. */
    private static final class Held {
        final @Nullable VectorDescriptor vector;
        final long signature;
        boolean settled;
        boolean removed;

        Held(@Nullable VectorDescriptor vector, long signature) {
            this.vector = vector;
            this.signature = signature;
        }
    }

    /** A file as it should be, and whether the log has it with the same deleted rows. */
    record Wanted(FileKey key, FileEntry entry, long rows, RoaringBitmap deleted, boolean sameVector) {}

    /** @param before null where nothing that the log says is to be trusted */
    Draft(Context context, @Nullable TableHead head, @Nullable Progress before, Commit start, boolean dryRun) {
        this.context = context;
        this.head = head;
        this.before = before;
        this.dryRun = dryRun;
        this.output = dryRun ? Storage.dryRun(context.store()) : context.store();
        this.vectorFiles = new VectorFiles(context.root(), output::put);
        this.commit = new SpooledCommit(start);
        this.files = before == null ? 0 : before.files();
        this.vectors = before == null ? 0 : before.vectors();
    }

    /** Null where all files must be described anew. */
    @Nullable
    Point synced() {
        return before == null ? null : before.point();
    }

    StoredColumns columns() {
        return head == null || before == null ? new StoredColumns() : StoredColumns.of(head);
    }

    long files() {
        return files;
    }

    long vectors() {
        return vectors;
    }

    long actions() {
        return actions;
    }

    /** Declares that the commit only rearranges rows. */
    void keepsRows() {
        changesData = false;
    }

    void loadAll() {
        load(key -> true);
        files = held.size();
        vectors = held.values().stream().filter(file -> file.vector != null).count();
    }

    void load(Predicate<FileKey> wanted) {
        held.clear();
        List<FileEntry> kept = new ArrayList<>();
        forEachInLog(entry -> {
            FileKey key = key(entry);
            if (wanted.test(key)) {
                held.put(key, new Held(entry.vector(), signature(entry)));
                if (held.size() <= KEPT_ENTRIES) {
                    kept.add(entry);
                }
            }
        });
        entries = held.size() <= KEPT_ENTRIES ? kept : null;
    }

    boolean holds(FileKey key) {
        return held.containsKey(key);
    }

    /** Passes the entries that were loaded. */
    void forEachLoaded(Consumer<FileEntry> action) {
        if (entries != null) {
            entries.forEach(action);
        } else {
            forEachInLog(entry -> {
                if (holds(key(entry))) {
                    action.accept(entry);
                }
            });
        }
    }

    FileKey key(FileEntry entry) {
        return FileKey.of(entry.location(context.root()));
    }

    /** The rows that the log deletes from a loaded file. */
    RoaringBitmap deleted(Location file) {
        Held old = held.get(FileKey.of(file));
        if (old == null || old.vector == null || head == null) {
            return new RoaringBitmap();
        }
        try {
            return positions(DeletionVector.load(context.store(), context.root(), old.vector, file, head.version()));
        } catch (FirthException e) {
            throw e.code().isRefusal()
                    ? ReverseErrors.damaged(context.root(), "has lost the deletion vector of " + file)
                    : e;
        }
    }

    static RoaringBitmap positions(DeletionVector vector) {
        RoaringBitmap positions = new RoaringBitmap();
        vector.forEach(position -> {
            if (position <= Integer.MAX_VALUE) {
                positions.add((int) position);
            }
        });
        return positions;
    }

    /** Positions past the file's end delete nothing, and are taken out of {@code deleted}. */
    Wanted compare(FileEntry entry, long rows, RoaringBitmap deleted) {
        Location file = entry.location(context.root());
        deleted.remove(Math.min(rows, Integer.MAX_VALUE + 1L), Integer.MAX_VALUE + 1L);
        FileKey key = FileKey.of(file);
        Held old = held.get(key);
        boolean same = (old == null || old.vector == null)
                ? deleted.isEmpty()
                : before != null
                        && old.vector.cardinality() == deleted.getLongCardinality()
                        && deleted(file).contains(deleted);
        return new Wanted(key, entry, rows, deleted, same);
    }

    /** @param restate whether to write the entry even if the log has the file with the same rows */
    void put(Wanted file, boolean restate) {
        Held old = held.get(file.key);
        if (old != null && old.settled) {
            throw ReverseErrors.listedTwice(file.entry.location(context.root()).toString());
        } else if (old != null && file.sameVector) {
            // An add alone replaces the entry. A commit may not both add and remove one path with one vector.
            old.settled = true;
            if (restate || old.signature != signature(file.entry)) {
                add(file, old.vector, changesData && !restate);
            }
            return;
        } else if (old == null) {
            Held added = new Held(null, 0);
            added.settled = true;
            held.put(file.key, added);
        } else {
            drop(old);
        }
        files++;
        vectors += file.deleted.isEmpty() ? 0 : 1;
        add(file, file.deleted.isEmpty() ? null : vectorFiles.add(DeletionVector.of(file.deleted)), changesData);
    }

    void drop(FileKey key) {
        Held old = held.get(key);
        if (old == null) {
            throw ReverseErrors.damaged(context.root(), "lacks a file that the table had at its last sync");
        }
        drop(old);
    }

    /** Removes the loaded files that were not put. */
    void dropOthers() {
        for (Held file : held.values()) {
            if (!file.settled) {
                drop(file);
            }
        }
    }

    /** Ends the commit with these actions, and tells whether it became the given version. */
    boolean commit(long version, Consumer<Commit> lastActions) {
        if (removes) {
            forEachLoaded(entry -> {
                if (Objects.requireNonNull(held.get(key(entry))).removed) {
                    write("remove", entry.toRemove(now, changesData));
                }
            });
        }
        held.clear();
        vectorFiles.flush();
        commit.add(lastActions);
        mayHaveLanded = true;
        Location file = DeltaLog.commitFile(context.root(), version);
        PutOutcome outcome = commit.create(context.store(), file);
        if (outcome instanceof PutOutcome.Unknown unknown) {
            throw ReverseErrors.inDoubt(file, unknown.cause());
        }
        mayHaveLanded = outcome instanceof PutOutcome.Created;
        return mayHaveLanded;
    }

    @Override
    public void close() {
        commit.close();
        if (!mayHaveLanded) {
            vectorFiles.abandon(output);
        }
    }

    private void drop(Held file) {
        file.settled = true;
        file.removed = true;
        removes = true;
        files--;
        vectors -= file.vector == null ? 0 : 1;
    }

    private void add(Wanted file, @Nullable VectorDescriptor vector, boolean dataChange) {
        write("add", (vector == null ? file.entry : file.entry.withVector(vector, file.rows)).toAdd(dataChange));
    }

    private void write(String kind, Map<String, @Nullable Object> action) {
        actions++;
        if (!dryRun) {
            commit.add(lines -> lines.add(kind, action));
        }
    }

    private void forEachInLog(Consumer<FileEntry> action) {
        if (head != null) {
            head.forEachFile(entry -> {
                action.accept(entry);
                return true;
            });
        }
    }

    private static long signature(FileEntry entry) {
        return FileKey.of(entry.size() + " " + entry.baseRowId() + " " + entry.rowCommitVersion()
                        + Json.write(new TreeMap<>(entry.partitionValues())))
                .low();
    }
}
