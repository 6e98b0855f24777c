package dev.firth.copy.change;

import dev.firth.rows.Origin;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the files that rows came from, so that a row which waited on disk can still be pointed at. */
final class Places {
    static final int NOWHERE = -1;

    private final Map<Location, Integer> numbers = new HashMap<>();
    private final List<Lines> files = new ArrayList<>();

    synchronized int number(@Nullable Origin origin) {
        return origin == null
                ? NOWHERE
                : numbers.computeIfAbsent(origin.file(), file -> {
                    files.add(new Lines(file, origin.hasLines(), List.of()));
                    return files.size() - 1;
                });
    }

    synchronized @Nullable Origin origin(int number, List<Long> lines) {
        return number == NOWHERE ? null : new Lines(files.get(number).file, files.get(number).hasLines, lines);
    }

    private record Lines(Location file, boolean hasLines, List<Long> lines) implements Origin {
        @Override
        public long line(int row) {
            return lines.get(row);
        }
    }
}
