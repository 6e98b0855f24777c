package dev.firth.storage;

/** How a conditional put ended. */
public sealed interface PutOutcome {
    /** The object now holds the caller's bytes. */
    record Created() implements PutOutcome {}

    /** The name was taken, by other bytes. */
    record Exists() implements PutOutcome {}

    /** The write may have landed, and reading back did not tell. Delete nothing that it refers to. */
    record Unknown(FirthException cause) implements PutOutcome {}
}
