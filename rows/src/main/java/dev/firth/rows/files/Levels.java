package dev.firth.rows.files;

import java.util.Arrays;

/** The definition or repetition levels of a page. While they are all the same, they are only counted. */
final class Levels {
    private final int most;
    private int[] levels = new int[0];
    private boolean mixed;
    private int first;
    private int count;

    Levels(int most) {
        this.most = most;
    }

    int count() {
        return count;
    }

    void add(int level, int times) {
        if (times == 0) {
            return;
        } else if (count == 0) {
            first = level;
        }
        if (mixed || level != first) {
            if (levels.length < count + times) {
                levels = Arrays.copyOf(levels, Math.max(count + times, levels.length * 2));
            }
            if (!mixed) {
                Arrays.fill(levels, 0, count, first);
                mixed = true;
            }
            for (int i = 0; i < times; i++) {
                levels[count + i] = level;
            }
        }
        count += times;
    }

    /** The most bytes that {@link #drain} writes, beyond a few for the page. */
    long bound() {
        return mixed ? (long) count * (Runs.width(most) + 2) / 8 : 0;
    }

    long held() {
        return 4L * levels.length;
    }

    void drain(Bytes out) {
        if (most > 0) {
            int start = out.size();
            out.writeInt(0);
            if (mixed) {
                Runs.encode(levels, count, Runs.width(most), out);
            } else {
                Runs.repeat(first, count, Runs.width(most), out);
            }
            out.setInt(start, out.size() - start - 4);
        }
        count = 0;
        mixed = false;
    }
}
