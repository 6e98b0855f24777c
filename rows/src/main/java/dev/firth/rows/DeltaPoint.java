package dev.firth.rows;

import dev.firth.storage.Location;

/** One version of the Delta table at a location. */
public record DeltaPoint(Location table, long version) {}
