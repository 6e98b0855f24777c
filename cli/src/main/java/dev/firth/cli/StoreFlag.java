package dev.firth.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command on tables looks up the names and connections of the catalog. */
final class StoreFlag {
    @Option(
            names = "--store",
            order = 52,
            paramLabel = "JDBC_URL",
            description = "The PostgreSQL that holds the catalog. Default: SQLite in the home, if it is there.")
    @Nullable
    String url;
}
