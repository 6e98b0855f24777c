package dev.firth.parity;

import dev.firth.rows.ReadOptions;
import org.jspecify.annotations.Nullable;

/** One of the two tables of a comparison: its address, and how to open it. */
public record Side(String address, ReadOptions options) {
    public static Side of(String address) {
        return new Side(address, ReadOptions.DEFAULTS);
    }

    /** At a pin, or with null at the latest version. */
    public Side at(@Nullable String pin) {
        return new Side(address, options.pinnedAt(pin));
    }
}
