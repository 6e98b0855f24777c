package dev.firth.parity;

/** What is compared of a binary value. */
public enum BinaryMode {
    BYTES,
    /** Its SHA-256, so that a difference is reported, and fetched from a database, in 32 bytes. */
    HASH,
    LENGTH,
    /** Nothing. */
    SKIP
}
