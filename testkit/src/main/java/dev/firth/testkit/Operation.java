package dev.firth.testkit;

import java.util.Locale;

/** What a commit did to the table's files, in Iceberg's terms. */
public enum Operation {
    /** Only new files. */
    APPEND,
    /** Only removed files and grown vectors. */
    DELETE,
    /** Every file action has {@code dataChange=false}. */
    REPLACE,
    /** Any other mix of file actions. */
    OVERWRITE,
    /** No file action at all, so no Iceberg operation is more true than another. */
    NONE;

    /** The word in a snapshot's summary. */
    public String icebergName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
