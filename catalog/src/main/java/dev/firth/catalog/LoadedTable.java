package dev.firth.catalog;

import java.util.function.Supplier;

/**
 * A table's current metadata file, which is read only if it is asked for.
 *
 * @param version a text that is the same only for the same content
 */
public record LoadedTable(String location, String version, Supplier<byte[]> json) {}
