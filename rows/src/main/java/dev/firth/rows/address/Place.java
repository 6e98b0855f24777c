package dev.firth.rows.address;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;

/** A location with the store that reaches it. */
public record Place(ObjectStore store, Location location) {}
