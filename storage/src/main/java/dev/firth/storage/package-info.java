/**
 * Where bytes live. A {@link dev.firth.storage.Location} names an object, and an {@link dev.firth.storage.ObjectStore}
 * offers the few operations that table formats need: ranged reads, a listing from a key, and a true put-if-absent.
 * Every module reports failure with {@link dev.firth.storage.FirthException}.
 *
 * <p>Cloud storage has three layers. {@code Settings} decides a bucket's endpoint and credentials. A {@code Bucket}
 * makes single requests through a provider's SDK, whose own retries are off. {@code RemoteStore} adds what all providers
 * share: retries, resumed reads, paging, uploads in parts, and the read-back that settles a doubtful put. Only the
 * classes named after a provider mention its SDK, so a run on local files loads none.
 */
package dev.firth.storage;
