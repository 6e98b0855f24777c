package dev.firth.storage;

import java.nio.file.Path;

/** A store that is only read. Every write gets the same refusal. */
public interface ReadingStore extends ObjectStore {
    default RuntimeException refusal() {
        return new UnsupportedOperationException();
    }

    @Override
    default void put(Location location, byte[] content) {
        throw refusal();
    }

    @Override
    default void upload(Location location, Path content) {
        throw refusal();
    }

    @Override
    default PutOutcome putIfAbsent(Location location, byte[] content) {
        throw refusal();
    }

    @Override
    default void delete(Location location) {
        throw refusal();
    }
}
