package dev.firth.rows.delta;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;

/** The errors of this package. */
final class DeltaSinkErrors {
    private DeltaSinkErrors() {}

    static FirthException usage(String problem, String wayOut) {
        return new FirthException(ErrorCode.USAGE, problem, wayOut);
    }

    static FirthException column(String name, String problem, String wayOut) {
        return new FirthException(ErrorCode.UNSUPPORTED_SCHEMA, "The column " + name + " " + problem, wayOut);
    }

    static FirthException feature(Location table, String what, String wayOut) {
        return new FirthException(ErrorCode.UNSUPPORTED_FEATURE, "Firth cannot load " + table + ": " + what, wayOut);
    }

    static FirthException badRow(String problem, String row) {
        return new FirthException(
                ErrorCode.BAD_ROW,
                "A row " + problem + ": " + (row.length() > 300 ? row.substring(0, 300) + "..." : row),
                "Mend the row in the source, or leave it out with --where");
    }
}
