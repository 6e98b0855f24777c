package dev.firth.storage;

import java.nio.file.Path;

/** Reads as another store does and drops every write. */
final class DryRunStore extends DispatchingStore {
    private final ObjectStore store;

    DryRunStore(ObjectStore store) {
        this.store = store;
    }

    @Override
    public ObjectStore storeOf(Location location) {
        return store;
    }

    @Override
    public ObjectStore neverMaking(Location folder) {
        return this;
    }

    @Override
    public void put(Location location, byte[] content) {}

    @Override
    public void upload(Location location, Path content) {}

    @Override
    public PutOutcome putIfAbsent(Location location, byte[] content) {
        return new PutOutcome.Created();
    }

    @Override
    public PutOutcome uploadIfAbsent(Location location, Path content) {
        return new PutOutcome.Created();
    }

    @Override
    public void delete(Location location) {}
}
