package dev.firth.bridge;

/** An Iceberg reader with faults of its own, which a sync can be asked to guard against. */
public enum Reader {
    /** No reader beyond those that follow the specification as Iceberg's Java library does. */
    NONE,
    PYICEBERG
}
