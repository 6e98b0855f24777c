package dev.firth.rows.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.formats.delta.Commit;
import dev.firth.formats.delta.Rewinds;
import dev.firth.formats.delta.TableHead;
import dev.firth.formats.delta.Transaction;
import dev.firth.rows.sink.Sink;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The cursors of one stream. A {@code txn} action holds only a number, so each text is a file of that number, written
 * before the commit, in a folder that VACUUM passes over. A file means nothing until a commit names it.
 */
final class Cursors {
    private static final long FORMAT = 1;
    private static final String STREAM = "[\\w-]{1,200}";
    private static final String FOLDER = "_firth/cursors";
    /** Holds the number of a cursor whose rows a load has replaced. It outlives that load's commit in the log. */
    private static final String REPLACED = "replaced";

    private final ObjectStore store;
    private final Location table;
    private final @Nullable TableHead head;
    private final String application;
    private final Location folder;
    private final long committed;

    Cursors(ObjectStore store, Location table, @Nullable TableHead head, String stream) {
        if (!stream.matches(STREAM)) {
            throw DeltaSinkErrors.usage(
                    "A stream cannot be named " + stream, "Use at most 200 letters, digits, - and _");
        }
        this.store = store;
        this.table = table;
        this.head = head;
        this.application = "firth-" + stream;
        this.folder = table.resolve(FOLDER).resolve(stream);
        this.committed = head == null ? -1 : head.transaction(application);
    }

    /** The last committed text, or {@link Sink#REPLACED} if it is lost or the rows that it stands for may be gone. */
    @Nullable
    String read(Consumer<String> warnings) {
        if (head == null) {
            return null;
        } else if (committed < 0) {
            return wasForgotten(head) ? Sink.REPLACED : null;
        }
        Map<?, ?> stored = load(committed);
        if (stored == null) {
            TableHead now = TableHead.latest(store, table);
            if (now == null || now.transaction(application) != committed) {
                throw new FirthException(
                        ErrorCode.SINK_CHANGED,
                        "Another run of the same copy has committed to " + table,
                        "Run it again");
            }
            return Sink.REPLACED;
        }
        if (!head.definition().id().equals(stored.get("table")) || !(stored.get("after") instanceof Long after)) {
            return Sink.REPLACED;
        }
        Rewinds rewinds = Rewinds.since(store, head, application, after);
        if (rewinds == Rewinds.FOUND || (rewinds == Rewinds.UNKNOWN && isMarkedReplaced())) {
            return Sink.REPLACED;
        } else if (rewinds == Rewinds.UNKNOWN) {
            warnings.accept("The log of " + table
                    + " was cleaned since the last run, so a RESTORE or an overwrite in that time would not"
                    + " have been noticed. Check the copy with firth compare");
        }
        return stored.get("cursor") instanceof String cursor ? cursor : null;
    }

    /** Stores a text under a number that no other run has, and returns what tidies up once it is committed. */
    Runnable write(@Nullable String cursor, String tableId, Transaction transaction, Uploads uploads) {
        if (cursor != null && cursor.length() > Sink.CURSOR_BYTES) {
            throw new FirthException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The copy's cursor is longer than " + Sink.CURSOR_BYTES + " bytes",
                    "Copy fewer files at once");
        }
        byte[] content = Json.write(Json.object(
                        "version", FORMAT,
                        "run", UUID.randomUUID(),
                        "table", tableId,
                        "after", head == null ? -1 : head.version(),
                        "previous", committed,
                        "cursor", cursor))
                .getBytes(UTF_8);
        List<Long> older = numbers();
        long number = Math.max(committed, older.isEmpty() ? 0 : older.get(older.size() - 1));
        PutOutcome outcome;
        do {
            outcome = Commit.create(store, file(++number), content);
        } while (outcome instanceof PutOutcome.Exists);
        if (outcome instanceof PutOutcome.Unknown unknown) {
            throw unknown.cause();
        }
        uploads.note(file(number));
        transaction.setTransaction(application, number);
        // The one before stays for a run that has just opened the table.
        return () -> older.stream().filter(old -> old != committed).forEach(old -> store.delete(file(old)));
    }

    /** After a load that replaced the rows of this version. A stream that has moved on since is not touched by it. */
    static void markReplaced(ObjectStore store, Location table, TableHead before) {
        for (String stream : store.listFolders(table.resolve(FOLDER))) {
            Cursors cursors = stream.matches(STREAM) ? new Cursors(store, table, before, stream) : null;
            if (cursors != null && cursors.committed >= 0) {
                store.put(cursors.folder.resolve(REPLACED), cursors.mark());
            }
        }
    }

    private boolean isMarkedReplaced() {
        Location file = folder.resolve(REPLACED);
        return store.stat(file) != null && Arrays.equals(store.read(file), mark());
    }

    private byte[] mark() {
        return (Objects.requireNonNull(head).definition().id() + " " + committed).getBytes(UTF_8);
    }

    /** A table can be set to forget a {@code txn} that is idle, and starting over would then repeat every row. */
    private boolean wasForgotten(TableHead present) {
        List<Long> numbers = numbers();
        Map<?, ?> last = numbers.isEmpty() ? null : load(numbers.get(numbers.size() - 1));
        boolean forgets = !present.definition()
                .property("delta.setTransactionRetentionDuration")
                .isEmpty();
        return last != null
                && present.definition().id().equals(last.get("table"))
                && (forgets || !Objects.equals(last.get("previous"), -1L));
    }

    /** Null if the file is missing or damaged. */
    private @Nullable Map<?, ?> load(long number) {
        Map<?, ?> stored;
        try {
            stored = Json.parseObject(new String(store.read(file(number)), UTF_8));
        } catch (IOException e) {
            return null;
        } catch (FirthException e) {
            if (e.code() == ErrorCode.NOT_FOUND) {
                return null;
            }
            throw e;
        }
        if (!Objects.equals(stored.get("version"), FORMAT)) {
            throw new FirthException(
                    ErrorCode.STATE_UNUSABLE,
                    file(number) + " has the format " + stored.get("version") + ", and this Firth reads " + FORMAT,
                    "Use a newer Firth");
        }
        return stored;
    }

    private List<Long> numbers() {
        return store.list(folder, "").stream()
                .map(object -> object.location().name())
                .filter(name -> name.matches("\\d{1,18}\\.json"))
                .map(name -> Long.valueOf(name.replace(".json", "")))
                .sorted()
                .toList();
    }

    private Location file(long number) {
        return folder.resolve(number + ".json");
    }
}
