package dev.firth.copy.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Fingerprint;
import dev.firth.formats.Json;
import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import dev.firth.rows.sink.Sink;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a run leaves for the next, as JSON: the method's own state, and the options that it holds good for.
 * It is committed with the rows, and its form is frozen.
 */
final class Cursor {
    private static final long VERSION = 1;
    private static final String APPENDS = "appends";
    private static final String STATE = "state";
    private static final String COLUMNS = "columns";
    private static final String LEFT = "left_out";
    /** Optional. */
    private static final String PLACE = "place";

    private final Layout layout;
    private final Map<String, @Nullable Object> terms;
    private final Map<?, ?> last;
    private final Set<String> columns = new TreeSet<>();
    /** Not copied in some run, so that the sink has old values for them, or none. */
    private final Set<String> leftOut = new TreeSet<>();

    /** Refuses the request's cursor if it was written under other options. */
    Cursor(Layout layout, String method, @Nullable String watermark) {
        this.layout = layout;
        Feed.Request request = layout.request();
        Condition filter = request.filter();
        terms = Json.object(
                "method",
                method,
                "watermark",
                watermark,
                "key",
                layout.keyColumns().stream().map(Column::name).sorted().toList(),
                "filter",
                filter == null ? null : Fingerprint.of(Json.write(Canonical.condition(filter))));
        columns.addAll(Canonical.families(layout.stored(), layout.source()).keySet());
        last = request.cursor() == null ? Map.of() : parse(request.cursor());
        if (!isFirst()) {
            requireSameTerms();
            requireFreshColumns();
        }
        if (method.equals("history")) {
            layout.source().columns().stream()
                    .map(Column::name)
                    .filter(name -> !columns.contains(name))
                    .forEach(leftOut::add);
        }
    }

    boolean isFirst() {
        return layout.request().cursor() == null;
    }

    boolean skips() {
        return isFirst() && layout.request().increment().skipFirstLoad();
    }

    /** Whether the runs so far, with this one as far as its options tell, leave the sink equal to the source. */
    boolean isWhole() {
        return isFirst() ? !skips() : Objects.equals(last.get("whole"), true);
    }

    /** Whether the source is known to be somewhere else than in the last run. */
    boolean hasMoved() {
        return last.get(PLACE) != null
                && !last.get(PLACE).equals(layout.request().place());
    }

    /** The method's own. Empty in the first run. */
    Map<?, ?> state() {
        return last.get(STATE) instanceof Map<?, ?> state ? state : Map.of();
    }

    static <T> T field(Map<?, ?> object, String name, Class<T> type) {
        Object value = object.get(name);
        if (!type.isInstance(value)) {
            throw FeedErrors.damagedCursor();
        }
        return type.cast(value);
    }

    /** The next cursor, which is the last one where nothing has changed. */
    @Nullable
    String next(Map<String, @Nullable Object> state, boolean whole) {
        String place = layout.request().place();
        if (Json.write(state).equals(Json.write(last.get(STATE)))
                && columns.equals(names(COLUMNS))
                && Objects.equals(place, last.get(PLACE))) {
            return layout.request().cursor();
        }
        Map<String, @Nullable Object> next = Json.object("version", VERSION);
        next.putAll(terms);
        // A first load is the same either way, and is what starts a log of changes anew.
        next.put(APPENDS, isFirst() ? null : appending());
        next.put("whole", whole);
        next.put(COLUMNS, columns);
        next.put(LEFT, leftOut);
        if (place != null) {
            next.put(PLACE, place);
        }
        next.put(STATE, state);
        String text = Json.write(next);
        if (text.getBytes(UTF_8).length > Sink.CURSOR_BYTES) {
            throw FeedErrors.cursorTooLarge();
        }
        return text;
    }

    private String appending() {
        Feed.Request request = layout.request();
        return !request.appends() ? "nothing" : request.increment().everyChange() ? "every change" : "net changes";
    }

    private void requireSameTerms() {
        terms.forEach((name, value) -> {
            if (!Objects.equals(value, last.get(name))) {
                throw FeedErrors.otherOptions(name, last.get(name), value);
            }
        });
        if (last.get(APPENDS) != null && !appending().equals(last.get(APPENDS))) {
            throw FeedErrors.otherOptions(APPENDS, last.get(APPENDS), appending());
        }
    }

    private void requireFreshColumns() {
        leftOut.addAll(names(LEFT));
        for (String name : columns) {
            // In plain files a column comes and goes with the files that have it, and old rows keep their values.
            if (leftOut.remove(name) && !layout.request().appends() && "history".equals(terms.get("method"))) {
                throw FeedErrors.columnReturned(name);
            }
        }
        names(COLUMNS).stream().filter(name -> !columns.contains(name)).forEach(leftOut::add);
    }

    private Set<String> names(String field) {
        Set<String> names = new TreeSet<>();
        if (last.get(field) instanceof List<?> stored) {
            stored.forEach(name -> names.add(String.valueOf(name)));
        }
        return names;
    }

    private static Map<?, ?> parse(String text) {
        Map<?, ?> json;
        try {
            json = Json.parseObject(text);
        } catch (IOException e) {
            throw FeedErrors.damagedCursor();
        }
        long version = field(json, "version", Long.class);
        if (version > VERSION) {
            throw FeedErrors.newerCursor(version);
        } else if (!(json.get(STATE) instanceof Map)) {
            throw FeedErrors.damagedCursor();
        }
        return json;
    }
}
