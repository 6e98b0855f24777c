package dev.firth.formats.iceberg;

/** The names under which a mirror tells its source. */
public final class MirrorKeys {
    /** In each snapshot's summary, and in the table's properties. */
    public static final String DELTA_VERSION = "firth.delta-version";

    /** In a snapshot's summary: Delta's own name for the commit. */
    public static final String DELTA_OPERATION = "firth.delta-operation";

    public static final String DELTA_LOCATION = "firth.delta-location";
    public static final String PARTITION_ZONE = "firth.partition-zone";

    /** In the table's properties, if it lists files outside the Delta table and the mirror: a JSON array of folders. */
    public static final String OUTSIDE_FOLDERS = "firth.outside-folders";

    /** UniForm's, in the table's properties. The Iceberg table's location is then the Delta table's. */
    public static final String UNIFORM_VERSION = "delta-version";

    private MirrorKeys() {}
}
