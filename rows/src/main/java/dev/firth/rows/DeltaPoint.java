package dev.firth.rows;

import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import org.jspecify.annotations.Nullable;

/** One version of the Delta table at a location. */
public record DeltaPoint(Location table, long version) {
    /** Null if the location is of a kind that Firth cannot reach, and so cannot be another side's. */
    public static @Nullable DeltaPoint parse(String location, long version) {
        try {
            return new DeltaPoint(Location.parse(location), version);
        } catch (FirthException unreachable) {
            return null;
        }
    }
}
