package dev.firth.rows.files;

import dev.firth.rows.Batch;
import java.util.Arrays;

/** A growing choice of a batch's rows. */
final class Rows {
    private int[] positions;
    private int count;

    Rows(int room) {
        positions = new int[Math.max(1, room)];
    }

    static Rows shown(Batch batch) {
        Rows rows = new Rows(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            if (batch.shows(row)) {
                rows.positions[rows.count++] = row;
            }
        }
        return rows;
    }

    void add(int row) {
        if (count == positions.length) {
            positions = Arrays.copyOf(positions, count * 2);
        }
        positions[count++] = row;
    }

    int[] positions() {
        return positions;
    }

    int count() {
        return count;
    }
}
