package dev.firth.catalog.status;

import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A table as it was last published, and what the caller may do with it.
 *
 * @param metadata null if there is none, it cannot be read, or the caller may not select
 */
public record TableDetail(
        TableStatus status, @Nullable TableMetadata metadata, boolean maySelect, boolean mayRefresh, boolean mayDrop) {}
