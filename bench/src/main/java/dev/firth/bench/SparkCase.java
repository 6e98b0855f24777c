package dev.firth.bench;

/** What {@code bench/run spark} times. */
enum SparkCase {
    START("Compare three tiny files with themselves", "files"),
    COMPARE("Compare lineitem, Delta against Iceberg", "rows"),
    COPY("Copy lineitem, Delta to Iceberg", "rows"),
    CSV("Copy lineitem, one CSV file to Delta", "rows"),
    COMPARE_FILES("Compare a table of tiny files with itself", "files"),
    COPY_FILES("Copy a table of tiny files to Iceberg", "files"),
    SYNC("First sync of a lake", "tables");

    final String title;
    /** What its cost grows with. */
    final String unit;

    SparkCase(String title, String unit) {
        this.title = title;
        this.unit = unit;
    }
}
