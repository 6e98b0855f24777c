package dev.firth.bridge;

import dev.firth.storage.Location;

/**
 * One file's failure of one check.
 *
 * @param column empty where the whole file is at fault
 * @param detail empty, or what the file holds
 */
record Finding(Check check, Location file, String column, String detail) {
    String describe() {
        return (column.isEmpty() ? "A file " : "Column " + column + " ") + check.problem() + " [" + check.label()
                + (detail.isEmpty() ? "" : ": " + detail) + ", in " + file + "]";
    }

    /** As a warning, where the check does not bind. */
    String advise() {
        return check.remedy() == Check.Remedy.WARN
                ? describe()
                : describe() + ". If PyIceberg reads this mirror, sync with --reader pyiceberg --mend";
    }
}
