package dev.firth.storage;

import dev.firth.storage.servers.S3Server;

/** {@code gs://} with an HMAC key, on an S3 server. Faults take the same path as in {@link S3StoreTest}. */
class GcsHmacStoreTest extends ObjectStoreContract {
    @Override
    Location newRoot() {
        return Location.parse("gs://" + S3Server.shared().newBucket().authority());
    }

    @Override
    ObjectStore newStore() {
        return RemoteStoreContract.open(S3Server.shared().gcsSettings());
    }
}
