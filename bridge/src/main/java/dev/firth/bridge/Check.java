package dev.firth.bridge;

import java.util.Locale;

/** The ways in which Iceberg readers misread a sound Delta file. This table drives refusals, mending and inspection. */
enum Check {
    NARROW_TYPE(Reader.NONE, Remedy.MEND, "is stored in a type that Iceberg readers do not convert to the table's"),
    TIMESTAMP_UNIT(Reader.NONE, Remedy.MEND, "is not stored in microseconds, so filters would drop matching rows"),
    LEGACY_CALENDAR(Reader.NONE, Remedy.MEND, "holds early dates in the Julian calendar, which would read shifted"),
    NESTED_IDS(
            Reader.NONE, Remedy.MEND, "has no field IDs on its items in a file that has others, so it cannot be read"),
    FIELD_IDS(
            Reader.NONE, Remedy.MEND, "has a field ID or name in the file that Iceberg would take for another column"),
    NO_KNOWN_FIELDS(Reader.NONE, Remedy.MEND, "has none of its present fields in the file, so its nulls would be lost"),
    OLD_NESTING(Reader.NONE, Remedy.MEND, "is a list or map in a Parquet layout that Iceberg readers misread"),
    SHREDDED_VARIANT(Reader.NONE, Remedy.MEND, "is a shredded variant, which Iceberg readers do not all read"),
    PATH(Reader.NONE, Remedy.MEND, "has # or ? in its path, where Iceberg readers cut it short"),
    WRONG_TYPE(Reader.NONE, Remedy.REFUSE, "is stored in a type that contradicts the table's"),
    NO_IDS(Reader.NONE, Remedy.REFUSE, "has no field IDs, although the table maps its columns by ID"),
    ROW_IDS(Reader.NONE, Remedy.WARN, "keeps rewritten rows' IDs where Iceberg cannot see them, so they get new ones"),
    INT96(Reader.PYICEBERG, Remedy.MEND, "is an INT96 timestamp, which PyIceberg fails on in format version 3"),
    INT96_RANGE(Reader.PYICEBERG, Remedy.MEND, "holds INT96 timestamps outside 1678 to 2261, which PyIceberg shifts"),
    FALSY_PARTITION(
            Reader.PYICEBERG, Remedy.MEND, "has a partition value of zero or false, which PyIceberg reads as null"),
    DOUBLE_PARTITION(Reader.PYICEBERG, Remedy.MEND, "has a partition value that PyIceberg rounds to a float"),
    STORED_PARTITION(
            Reader.PYICEBERG,
            Remedy.MEND,
            "differs in the file from its partition value, and PyIceberg trusts the file"),
    NESTED_NAMES(
            Reader.PYICEBERG, Remedy.MEND, "has another name in the file, and at this depth PyIceberg then reads null"),
    NULL_COLLECTION(Reader.PYICEBERG, Remedy.REFUSE, "holds a null, which PyIceberg reads as an empty list or map");

    /** What can be done about a file that fails the check. */
    enum Remedy {
        MEND,
        REFUSE,
        WARN
    }

    private final Reader reader;
    private final Remedy remedy;
    private final String problem;

    Check(Reader reader, Remedy remedy, String problem) {
        this.reader = reader;
        this.remedy = remedy;
        this.problem = problem;
    }

    /** Its name in messages and in the manual. */
    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    Remedy remedy() {
        return remedy;
    }

    String problem() {
        return problem;
    }

    /** Whether a file that fails it must not be shared with the given reader in mind. */
    boolean binds(Reader guarded) {
        return remedy != Remedy.WARN && (reader == Reader.NONE || reader == guarded);
    }
}
