package dev.firth.rows.address;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import org.jspecify.annotations.Nullable;

/** The errors of this package. */
final class AddressErrors {
    private AddressErrors() {}

    static FirthException databaseUrl() {
        return new FirthException(
                ErrorCode.USAGE,
                "A database's URL, JDBC or other, is no address",
                "Define it in connections.yaml in Firth's home, and write conn:NAME/schema.table");
    }

    static FirthException doesNotApply(String what, String format) {
        return new FirthException(ErrorCode.USAGE, what + " does not apply to " + format, "Leave it out for this side");
    }

    static FirthException nothingThere(Location location, @Nullable String format) {
        return new FirthException(
                ErrorCode.NOT_A_TABLE,
                format == null
                        ? "There is no table or data file at " + location
                        : "There is no " + format + (format.equals("iceberg") ? " table" : " file") + " at " + location,
                "iceberg".equals(format)
                        ? "Give an Iceberg table's root or metadata file. A Delta table has a mirror after firth sync"
                        : "Give a table's root, a file, or a folder of files. A database's table is conn:NAME/schema.table");
    }

    static FirthException partitionRootElsewhere(String path, Location folder) {
        return new FirthException(
                ErrorCode.USAGE,
                "The partition root " + path + " is not " + folder + " or a folder above it",
                "Give the folder below which folders are named column=value");
    }

    static FirthException badList(Object list, String problem) {
        return new FirthException(
                ErrorCode.USAGE,
                "The list of files " + list + " " + problem,
                "Give a text file with one path on each line, from the source's folder");
    }

    static FirthException notAsListed(String list, String path, Location folder) {
        return new FirthException(
                ErrorCode.NOT_A_TABLE,
                "The list " + list + " names '" + path.substring(0, Math.min(path.length(), 200))
                        + "', which is no file in " + folder,
                "Give each path from that folder, with no header and no wildcard");
    }

    static FirthException unknownFormat(Location file) {
        return new FirthException(
                ErrorCode.NOT_A_TABLE,
                file + " is neither Parquet nor text",
                "Firth reads Delta, Iceberg, Parquet, CSV and JSON. Save a spreadsheet as CSV");
    }

    static FirthException tableAsFiles(Location folder, Location table, String format) {
        return format.equals("Hudi")
                ? hudi(table)
                : new FirthException(
                        ErrorCode.WRONG_FORMAT,
                        folder + " holds files of the " + format + " table " + table
                                + ". Read as plain files, they would include removed files and deleted rows",
                        "Give the table's root, with no other format before it. A row filter can choose a partition");
    }

    static FirthException sinkInTable(Location sink, Location table, String format) {
        return new FirthException(
                ErrorCode.WRONG_FORMAT,
                "The sink " + sink + " is inside the " + format + " table " + table
                        + ". The table would not have the rows, and its upkeep may delete their files",
                "Write to a place outside the table"
                        + (format.equals("Hudi") ? "" : ", or give its root to add rows to it"));
    }

    static FirthException tableInSink(Location sink, Location table, String format) {
        return new FirthException(
                ErrorCode.WRONG_FORMAT,
                "The sink " + sink + " holds files of the " + format + " table " + table
                        + ", which a copy of plain files could damage",
                "Write to a folder that has no table in it");
    }

    private static FirthException hudi(Location table) {
        return new FirthException(
                ErrorCode.WRONG_FORMAT,
                table + " is a Hudi table. Read as plain files, it would include old versions of rows",
                "Compare it through an engine such as Trino");
    }

    static FirthException mixedFormats(Location folder, Location one, Location other) {
        return new FirthException(
                ErrorCode.WRONG_FORMAT,
                folder + " mixes files of several kinds, such as " + one.name() + " and " + other.name(),
                "Choose by extension with parquet:, csv: or json: before the folder, or by a pattern such as '*.csv'");
    }
}
