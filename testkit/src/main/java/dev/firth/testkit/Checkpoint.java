package dev.firth.testkit;

/** The layouts of a checkpoint. The last two keep their file actions in sidecars. */
public enum Checkpoint {
    CLASSIC,
    MULTI_PART,
    V2_JSON,
    V2_PARQUET
}
