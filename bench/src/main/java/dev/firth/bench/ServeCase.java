package dev.firth.bench;

/** What is measured of the server. */
enum ServeCase {
    VISIBLE,
    PUBLISHED,
    LOAD,
    IDLE
}
