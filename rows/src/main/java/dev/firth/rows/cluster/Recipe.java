package dev.firth.rows.cluster;

import dev.firth.rows.Source;
import dev.firth.storage.Location;

/** How an executor gets a source that the driver has. A value that {@link Wire} can carry, with {@code equals}. */
public interface Recipe {
    /** For messages. */
    Location location();

    /** The caller closes the source. */
    Source open(Attempt attempt);
}
