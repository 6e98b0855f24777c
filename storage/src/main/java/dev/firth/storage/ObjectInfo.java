package dev.firth.storage;

/** What a store knows of one object. */
public record ObjectInfo(Location location, long size, long modifiedMillis) {}
