package dev.firth.bridge.reverse;

import dev.firth.formats.Json;
import dev.firth.formats.delta.TableHead;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a log has come. Each commit stores it as domain metadata, which checkpoints carry on.
 *
 * @param commit the Delta version that stored it, so that a commit of another program shows
 * @param commitTime that version's in-commit timestamp
 * @param translator the version of the rules by which the live files were described
 * @param vectors how many of the files have one
 */
record Progress(long commit, long commitTime, long translator, Point point, long files, long vectors) {
    static final String DOMAIN = "firth.reverse";

    /** Raising it makes the next sync describe every file anew. */
    static final long TRANSLATOR = 1;

    private static final long FORMAT = 1;

    /** Null if the log has none. */
    static @Nullable Progress of(TableHead head) {
        String json = head.domain(DOMAIN);
        if (json == null) {
            return null;
        }
        try {
            Map<?, ?> stored = Json.parseObject(json);
            if (number(stored, "version") > FORMAT) {
                throw ReverseErrors.newer(head.table(), number(stored, "version"));
            }
            return new Progress(
                    number(stored, "commit"),
                    number(stored, "commitTime"),
                    number(stored, "translator"),
                    new Point(
                            String.valueOf(stored.get("table")),
                            stored.get("pin") instanceof Long pin ? pin : null,
                            String.valueOf(stored.get("mark")),
                            number(stored, "time"),
                            number(stored, "sequence"),
                            number(stored, "updated")),
                    number(stored, "files"),
                    number(stored, "vectors"));
        } catch (IOException e) {
            return null;
        }
    }

    String toJson() {
        return Json.write(Json.object(
                "version",
                FORMAT,
                "commit",
                commit,
                "commitTime",
                commitTime,
                "translator",
                translator,
                "table",
                point.table(),
                "pin",
                point.pin(),
                "mark",
                point.mark(),
                "time",
                point.time(),
                "sequence",
                point.sequence(),
                "updated",
                point.updated(),
                "files",
                files,
                "vectors",
                vectors));
    }

    private static long number(Map<?, ?> stored, String name) throws IOException {
        if (stored.get(name) instanceof Long number) {
            return number;
        }
        throw new IOException(name + " is no number");
    }
}
