package dev.firth.bridge;

import com.fasterxml.jackson.core.JsonParser;
import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The folders outside a Delta table in which its mirror lists files, so that a server can vend credentials for them.
 * One stays when its last file leaves the table, since older snapshots list that. Safe for many threads.
 */
final class OutsideFolders {
    static final int MOST = 64;

    /** Above its partitions, a file may lie under a random prefix or a folder of its writer's. */
    private static final int MOST_LEVELS = 3;

    private final Set<Location> folders;
    private final Set<Location> refused = new HashSet<>();

    OutsideFolders(List<Location> known) {
        this.folders = new HashSet<>(known);
    }

    static List<Location> parse(@Nullable String json) throws IOException {
        if (json == null) {
            return List.of();
        }
        try (JsonParser parser = Json.FACTORY.createParser(json)) {
            if (parser.nextToken() == null || !(Json.read(parser) instanceof List<?> names)) {
                throw new IOException("The outside folders are no array");
            }
            return names.stream()
                    .map(name -> Location.parse(String.valueOf(name)))
                    .toList();
        }
    }

    /** Takes in a file that is listed where it is. For one inside the table, this costs a comparison. */
    void note(Attempt attempt, Location file) {
        if (!file.isWithin(attempt.log().table()) && !attempt.dryRun()) {
            add(attempt, file.parent());
        }
    }

    synchronized void startOver() {
        folders.clear();
    }

    synchronized List<String> names() {
        return folders.stream().map(Location::toString).sorted().toList();
    }

    private synchronized void add(Attempt attempt, Location parent) {
        if (refused.contains(parent) || folders.stream().anyMatch(parent::isWithin)) {
            return;
        } else if (folders.size() >= MOST) {
            warn(attempt, parent, "its files lie in more than " + MOST + " other folders");
            return;
        }
        Location table = tableAround(attempt.source(), parent);
        if (table == null && attempt.log().table().isWithin(parent)) {
            refused.add(parent);
            warn(attempt, parent, "they would reach the table's neighbours too");
            return;
        }
        Location folder = table == null ? parent : table;
        folders.removeIf(inner -> inner.isWithin(folder));
        folders.add(folder);
    }

    /** A log that was cleaned of its first commit has a checkpoint, so no listing is needed. */
    private static @Nullable Location tableAround(ObjectStore store, Location parent) {
        Location folder = parent;
        try {
            for (int levels = 0; levels < MOST_LEVELS && !folder.key().isEmpty(); folder = folder.parent()) {
                if (folder.name().contains("=")) {
                    continue;
                } else if (store.stat(folder.resolve("_delta_log/_last_checkpoint")) != null
                        || store.stat(folder.resolve("_delta_log/" + "0".repeat(20) + ".json")) != null) {
                    return folder;
                }
                levels++;
            }
        } catch (FirthException e) {
            if (e.code() != ErrorCode.OUTSIDE_ROOT && e.code() != ErrorCode.ACCESS_DENIED) {
                throw e;
            }
        }
        return null;
    }

    private static void warn(Attempt attempt, Location folder, String reason) {
        // No credentials are vended for local files.
        if (!folder.isLocal()) {
            attempt.notes()
                    .warn(
                            "outside-folders",
                            "Credentials vended for this table leave out " + folder + ", as " + reason
                                    + ". Its readers need their own");
        }
    }
}
