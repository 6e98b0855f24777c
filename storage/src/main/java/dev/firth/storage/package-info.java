/**
 * Where bytes live. A {@link dev.firth.storage.Location} names an object, and an {@link dev.firth.storage.ObjectStore}
 * offers the few operations that table formats need: ranged reads, a listing from a key, and a true put-if-absent.
 * Every module reports failure with {@link dev.firth.storage.FirthException}.
 */
package dev.firth.storage;
