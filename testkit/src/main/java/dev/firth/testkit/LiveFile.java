package dev.firth.testkit;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A data file of a version, as Delta identifies it.
 *
 * @param path absolute and not encoded
 * @param vectorId the unique ID of its deletion vector, or null without one
 */
public record LiveFile(Path path, @Nullable String vectorId) {}
