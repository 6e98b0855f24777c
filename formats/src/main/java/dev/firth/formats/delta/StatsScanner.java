package dev.firth.formats.delta;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds each column's values in one file's JSON statistics, as ranges of the text, making no objects. It is the hottest
 * loop of a sync. Statistics that are not well-formed count as absent. The fields hold the last result.
 */
final class StatsScanner {
    static final int MIN = 0;
    static final int MAX = 1;
    static final int NULLS = 2;

    private static final int MAX_DEPTH = 1000;
    private static final byte[] NUM_RECORDS = ascii("numRecords");
    private static final byte[] TIGHT_BOUNDS = ascii("tightBounds");
    private static final byte[][] SECTIONS = {ascii("minValues"), ascii("maxValues"), ascii("nullCount")};

    byte[] text = {};

    /** By {@code 3 * slot + section}: where a value starts, at its quote if it is a string, or -1. */
    final int[] starts;

    final int[] ends;

    /** The row count, or -1. */
    long rows;

    boolean tight;

    /** Equal for files whose statistics name the same columns, which suggests one writer and one schema. */
    int shape;

    private final StatsColumns columns;
    private int at;
    private int limit;

    StatsScanner(StatsColumns columns) {
        this.columns = columns;
        this.starts = new int[3 * columns.slots.length];
        this.ends = new int[starts.length];
    }

    void scan(@Nullable ByteBuffer stats) {
        reset();
        if (stats != null) {
            text = stats.array();
            at = stats.arrayOffset() + stats.position();
            limit = at + stats.remaining();
            if (!top()) {
                reset();
            }
        }
    }

    void reset() {
        Arrays.fill(starts, -1);
        rows = -1;
        tight = true;
        shape = 0;
    }

    /** A count: digits alone, or else -1. */
    long count(int start, int end) {
        long value = 0;
        for (int i = start; i < end; i++) {
            int digit = text[i] - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            value = value * 10 + digit;
        }
        return end > start && end - start <= 18 ? value : -1;
    }

    private boolean top() {
        if (next() != '{') {
            return false;
        }
        at++;
        for (int mark = next(); mark != '}'; mark = afterValue()) {
            int name = at + 1;
            if (mark != '"' || !skipString()) {
                return false;
            }
            int nameEnd = at - 1;
            if (!colon()) {
                return false;
            }
            int start = at;
            int section = 0;
            while (section < SECTIONS.length && !matches(SECTIONS[section], name, nameEnd)) {
                section++;
            }
            if ((section < SECTIONS.length && text[at] == '{') ? !struct(columns.root, section) : !skipValue(0)) {
                return false;
            } else if (matches(NUM_RECORDS, name, nameEnd)) {
                rows = count(start, at);
            } else if (matches(TIGHT_BOUNDS, name, nameEnd)) {
                tight = text[start] == 't' || text[start] == 'n';
            }
        }
        return true;
    }

    private boolean struct(StatsColumns.Node node, int section) {
        at++;
        int expected = 0;
        for (int mark = next(); mark != '}'; mark = afterValue()) {
            int name = at + 1;
            if (mark != '"' || !skipString()) {
                return false;
            }
            int field = find(node, expected, name, at - 1);
            if (section == NULLS) {
                shape = 31 * shape + field + 2;
            }
            if (!colon()) {
                return false;
            }
            int start = at;
            StatsColumns.Node nested = field < 0 ? null : node.structs[field];
            if ((nested != null && text[start] == '{') ? !struct(nested, section) : !skipValue(0)) {
                return false;
            } else if (field >= 0 && node.slots[field] >= 0) {
                starts[3 * node.slots[field] + section] = start;
                ends[3 * node.slots[field] + section] = at;
            }
            expected = field < 0 ? expected : field + 1;
        }
        at++;
        return true;
    }

    /** Writers keep the schema's order, so the name is nearly always the expected one or soon after it. */
    private int find(StatsColumns.Node node, int expected, int start, int end) {
        for (int field = expected; field < Math.min(node.names.length, expected + 4); field++) {
            if (matches(node.names[field], start, end)) {
                return field;
            }
        }
        byte[] name = Arrays.copyOfRange(text, start, end);
        int length = JsonText.unescape(name, 0, name.length, name, name.length);
        return node.positions.getOrDefault(new String(name, 0, length, StandardCharsets.UTF_8), -1);
    }

    private boolean matches(byte[] name, int start, int end) {
        if (name.length != end - start) {
            return false;
        }
        byte[] bytes = text;
        for (int i = 0; i < name.length; i++) {
            if (name[i] != bytes[start + i] || name[i] == '\\') {
                return false;
            }
        }
        return true;
    }

    /** Moves to the next byte that is not white space and returns it, or -1 at the end. */
    private int next() {
        while (at < limit) {
            int c = text[at];
            if (c > ' ' || c < 0) {
                return c & 0xFF;
            }
            at++;
        }
        return -1;
    }

    private boolean colon() {
        if (next() != ':') {
            return false;
        }
        at++;
        return next() >= 0;
    }

    /** Moves past a comma and returns what follows. With no comma, returns a closing brace, or -1. */
    private int afterValue() {
        int mark = next();
        if (mark != ',') {
            return mark == '}' ? mark : -1;
        }
        at++;
        return next();
    }

    private boolean skipString() {
        byte[] bytes = text;
        int end = limit;
        for (int i = at + 1; i < end; i++) {
            if (bytes[i] == '"') {
                at = i + 1;
                return true;
            } else if (bytes[i] == '\\') {
                i++;
            }
        }
        return false;
    }

    private boolean skipValue(int depth) {
        byte[] bytes = text;
        if (bytes[at] == '"') {
            return skipString();
        } else if (bytes[at] == '{' || bytes[at] == '[') {
            return depth < MAX_DEPTH && skipNested(depth);
        }
        int i = at;
        int end = limit;
        while (i < end && bytes[i] != ',' && bytes[i] != '}' && bytes[i] != ']' && bytes[i] > ' ') {
            i++;
        }
        boolean moved = i > at;
        at = i;
        return moved;
    }

    private boolean skipNested(int depth) {
        at++;
        for (int mark = next(); mark != '}' && mark != ']'; mark = next()) {
            if (mark == ',' || mark == ':') {
                at++;
            } else if (mark < 0 || !skipValue(depth + 1)) {
                return false;
            }
        }
        at++;
        return true;
    }

    private static byte[] ascii(String name) {
        return name.getBytes(StandardCharsets.US_ASCII);
    }
}
