package dev.firth.rows.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The hidden folder of a sink. It holds {@code N.commit}, the manifest of each recent load; {@code N.end}, how that load
 * ended; {@code LOAD-I.staged}, files that wait; and {@code LOAD.alive}, which changes while a load is being published.
 * None has the extension of a data file, so that no pattern takes it for one.
 *
 * @param root the folder that the paths of a manifest start from
 * @param single the name of the sink's one file, or null for a folder
 */
record Ledger(ObjectStore store, Location root, @Nullable String single) {
    static final String NAME = "_firth";
    /** A load that lists the commits and then stalls must find the next number taken, and not cleared away. */
    static final int KEPT = 32;

    private static final Pattern NUMBERED = Pattern.compile("(\\d{18})\\.(commit|end)");
    private static final Pattern OF_LOAD = Pattern.compile("(\\p{XDigit}{16})(-\\d+\\.staged|\\.alive).*");
    private static final Duration ABANDONED = Duration.ofDays(1);

    /** How far a commit has come. */
    enum Ending {
        OPEN,
        PUBLISHED,
        UNDOING,
        UNDONE
    }

    /** The newest commit, whose number is 0 if there is none. */
    record Head(long number, Ending ending) {
        boolean isSettled() {
            return ending == Ending.PUBLISHED || ending == Ending.UNDONE;
        }
    }

    Location folder() {
        return single == null ? root.resolve(NAME) : root.resolve(NAME).resolve(single);
    }

    Location staged(String load, long index) {
        return folder().resolve(load + '-' + index + ".staged");
    }

    Location alive(String load) {
        return folder().resolve(load + ".alive");
    }

    Head head() {
        long newest = 0;
        for (ObjectInfo file : store.list(folder(), "")) {
            Matcher name = NUMBERED.matcher(file.location().name());
            if (name.matches() && name.group(2).equals("commit")) {
                newest = Math.max(newest, Long.parseLong(name.group(1)));
            }
        }
        return new Head(newest, newest == 0 ? Ending.PUBLISHED : ending(newest));
    }

    Commit read(long number) {
        Location file = numbered(number, "commit");
        Commit commit = Commit.parse(number, file, store.read(file));
        List<String> paths = new ArrayList<>(commit.addedPaths());
        paths.addAll(commit.removed());
        if (!commit.load().matches("\\p{XDigit}{16}")
                || !paths.stream()
                        .allMatch(path -> single == null ? SinkPlace.isDataPath(path) : path.equals(single))) {
            throw FileErrors.damaged(file, "names a file that is not the sink's", null);
        }
        return commit;
    }

    /** Returns whether the number was free. Only {@code PUBLISH_UNKNOWN} leaves it open whether the commit is there. */
    boolean add(Commit commit) {
        Location file = numbered(commit.number(), "commit");
        FirthException failure;
        boolean refused = false;
        try {
            PutOutcome outcome = store.putIfAbsent(file, commit.bytes());
            if (!(outcome instanceof PutOutcome.Unknown unknown)) {
                return outcome instanceof PutOutcome.Created;
            }
            failure = unknown.cause();
        } catch (FirthException e) {
            failure = e;
            refused = true;
        }
        try {
            if (store.stat(file) != null) {
                return read(commit.number()).load().equals(commit.load());
            }
        } catch (FirthException e) {
            refused = false;
        }
        throw refused ? failure : FileErrors.unfinished(root, failure);
    }

    Ending ending(long number) {
        Location file = numbered(number, "end");
        if (store.stat(file) == null) {
            return Ending.OPEN;
        }
        String word = new String(store.read(file), UTF_8).split(" ", -1)[0];
        return Arrays.stream(Ending.values())
                .filter(ending -> ending.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> FileErrors.damaged(file, "cannot be read", null));
    }

    /** Decides how a commit ends, unless that is decided. Returns the decision that holds. */
    Ending decide(long number, Ending wanted) {
        PutOutcome outcome = store.putIfAbsent(numbered(number, "end"), mark(wanted));
        Ending ending = outcome instanceof PutOutcome.Created ? wanted : ending(number);
        if (ending == Ending.OPEN && outcome instanceof PutOutcome.Unknown unknown) {
            throw unknown.cause();
        }
        return ending;
    }

    void markUndone(long number) {
        store.put(numbered(number, "end"), mark(Ending.UNDONE));
    }

    /** Deletes what a load that has ended staged, what killed loads left a day ago, and old commits. It never fails. */
    void tidy(String load, long newest) {
        try {
            List<ObjectInfo> files = store.list(folder(), "");
            Map<String, Long> touched = new HashMap<>();
            files.forEach(file -> touched.merge(loadOf(file), file.modifiedMillis(), Math::max));
            // A load that found its commit in doubt tidies nothing, and the next settles that commit before it does.
            long old = newest == 0 ? Long.MIN_VALUE : System.currentTimeMillis() - ABANDONED.toMillis();
            for (ObjectInfo file : files) {
                Matcher name = NUMBERED.matcher(file.location().name());
                String owner = loadOf(file);
                if (name.matches()
                        ? Long.parseLong(name.group(1)) <= newest - KEPT
                        : owner.equals(load) || (!owner.isEmpty() && touched.getOrDefault(owner, old) < old)) {
                    store.delete(file.location());
                }
            }
        } catch (FirthException unwanted) {
            // No reader looks at these, and a later load tries again.
        }
    }

    private static String loadOf(ObjectInfo file) {
        Matcher name = OF_LOAD.matcher(file.location().name());
        return name.matches() ? name.group(1) : "";
    }

    private static byte[] mark(Ending ending) {
        return (ending.name().toLowerCase(Locale.ROOT) + ' ' + UUID.randomUUID()).getBytes(UTF_8);
    }

    private Location numbered(long number, String kind) {
        return folder().resolve(String.format(Locale.ROOT, "%018d.%s", number, kind));
    }
}
