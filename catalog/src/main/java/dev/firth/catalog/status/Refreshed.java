package dev.firth.catalog.status;

import dev.firth.storage.ErrorCode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A refresh that this process has ended. */
public record Refreshed(
        Duration took, boolean changed, @Nullable ErrorCode failure) {}
