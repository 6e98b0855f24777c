package dev.firth.formats.tree;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The drafts disagree, so each manifest is written in one of them and says which. All are read. */
public enum Dialect {
    /** As iceberg-core 1.12.0 reads it: Mumbling bitmaps, with no count beside them. */
    ICEBERG("iceberg-1.12"),
    /** Delta's RFC: Roaring bitmaps in Delta's framing, and no status MODIFIED. */
    DELTA_RFC("delta-rfc"),
    /** Delta Spark's preview: as the RFC, with MODIFIED, percent-encoded data paths and absolute vector paths. */
    DELTA_SPARK("delta-spark-preview");

    /** Raised whenever what Firth writes under one of these names changes. */
    public static final int REVISION = 1;

    private final String title;

    Dialect(String title) {
        this.title = title;
    }

    public static @Nullable Dialect named(String title) {
        return Arrays.stream(values())
                .filter(dialect -> dialect.title.equals(title))
                .findFirst()
                .orElse(null);
    }

    /** As it is stored. */
    @Override
    public String toString() {
        return title;
    }
}
