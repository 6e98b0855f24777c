package dev.firth.bridge;

import dev.firth.formats.delta.TableState;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import org.jspecify.annotations.Nullable;

/** Why a commit to a tree table's view is refused. Nothing has been committed when any of these is thrown. */
final class ViewErrors {
    private static final String DELTA_SIDE = "Write such rows from the Delta side, as with firth copy";

    private ViewErrors() {}

    /** @param what completes "it", which is the commit */
    static FirthException unsupported(String what, String wayOut) {
        return refused(ErrorCode.UNSUPPORTED_FEATURE, what, wayOut, null);
    }

    static FirthException column(String column, String what, String wayOut) {
        return refused(ErrorCode.UNSUPPORTED_SCHEMA, "leaves the column " + column + " " + what, wayOut, null);
    }

    static FirthException unhonoured(String rule) {
        return unsupported("adds rows under " + rule + ", which Iceberg's writers do not know", DELTA_SIDE);
    }

    static FirthException badValue(Location file, String column, String what) {
        return refused(
                ErrorCode.BAD_ROW, "adds " + file + ", whose column " + column + " " + what, "Correct the rows", null);
    }

    static FirthException misplaced(Location file, Location table) {
        return refused(
                ErrorCode.OUTSIDE_ROOT,
                "names " + file + ", which is outside the folders of " + table + " that its writers may use",
                "Write data under the table's write.data.path, and manifests under its write.metadata.path",
                null);
    }

    static FirthException misread(Finding finding, TableState.Mapping mapping) {
        return refused(
                ErrorCode.UNSUPPORTED_SCHEMA,
                "adds a file that Delta and Iceberg would not read alike. " + finding.describe(),
                mapping == TableState.Mapping.NAME && finding.check() == Check.FIELD_IDS
                        ? "The table maps its columns by name, and Iceberg's writers do not know its physical names. "
                                + DELTA_SIDE
                        : "Write it with Iceberg's own Parquet writer, for the table's present schema",
                null);
    }

    static FirthException invalid(String what) {
        return invalid(what, null);
    }

    static FirthException invalid(String what, @Nullable Throwable cause) {
        return refused(ErrorCode.CORRUPT_FILE, what, "Load the table again and repeat the write", cause);
    }

    private static FirthException refused(ErrorCode code, String what, String wayOut, @Nullable Throwable cause) {
        return new FirthException(code, "The tree table cannot take this commit: it " + what, wayOut, cause);
    }
}
