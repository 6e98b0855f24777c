package dev.firth.rows.sink;

import dev.firth.rows.Pin;
import java.util.List;

/**
 * What a load did, in rows of the sink. Those that went by its {@link Start} are not counted.
 *
 * @param files how many data files it wrote
 * @param pin the commit, as {@link dev.firth.rows.ReadOptions#at} takes its value, or {@link Pin#NONE}
 */
public record Loaded(long inserted, long updated, long deleted, long files, Pin pin, List<String> warnings) {
    public Loaded {
        warnings = List.copyOf(warnings);
    }
}
