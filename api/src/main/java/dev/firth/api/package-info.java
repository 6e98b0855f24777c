/**
 * Firth's Java API: sync, compare and copy. Start from {@link dev.firth.api.Firth}.
 *
 * <p>This package is the only one that stays compatible between releases. Its objects, but for builders, are
 * immutable. No argument and no result is null.
 */
package dev.firth.api;
