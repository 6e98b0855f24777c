/**
 * Mirrors a Delta table as Iceberg. {@link dev.firth.bridge.Mirror} is the way in.
 *
 * <p>A run loads the published state, moves it forward one Delta commit at a time ({@code CatchUp}), and publishes the
 * result with one conditional put ({@code SyncRun}). Each state is an immutable value, and until the put nothing refers
 * to the files that the run wrote, so a run that fails or is killed changes nothing that a reader sees.
 *
 * <p>A step first derives the next {@code Layout} from Delta's schema, with no I/O. Then {@code ManifestEditor} takes
 * the files that leave out of their manifests, which {@code FileIndex} finds without reading the others, and {@code
 * ManifestPipeline} streams the files that arrive into new manifests, in batches, on all cores.
 */
package dev.firth.bridge;
