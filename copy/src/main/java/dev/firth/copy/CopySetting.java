package dev.firth.copy;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The settings of a copy, by the names that both the command's flags and a pipeline's steps use. */
public enum CopySetting {
    MODE("MODE", "append, overwrite, truncate, recreate; by --key: insert, update, upsert, delete."),
    KEY("A,B", true, "The columns that identify a row, by the sink's names."),
    SINK_FORMAT("FORMAT", "delta, iceberg, parquet, csv or json. Default: what the sink is, or its extension."),
    VERIFY("End with a proof that the sink holds what it should."),
    DRY_RUN("Print the plan and its statements, and write nothing."),
    INCREMENTAL("Copy only what changed since the last run."),
    WATERMARK("COLUMN", "Find new rows by this column, and not by the source's history."),
    CHANGES("net|all", "Apply the net changes, or write every change as a row. Default: net."),
    SYSTEM_COLUMNS("Add _change_type, _commit_version and _commit_timestamp."),
    SKIP_FIRST_LOAD("Let the first incremental run only note where the source stands."),
    STREAM("NAME", "The name of the cursor in the sink. Default: made from the source's address."),
    AT("PIN", "A Delta version, an Iceberg snapshot, branch or tag, or a time on Snowflake."),
    QUERY("SQL", "Read a query on conn:NAME instead of a table."),
    WHERE("CONDITION", "Copy only these rows."),
    COLUMNS("A,B=X", true, "Copy only these columns or paths, each perhaps under another name."),
    MAP("A=X", true, "Give columns other names."),
    EXCLUDE("A,B", true, "Leave columns out."),
    ADD("NAME=TEXT", true, "Add a column with a constant."),
    ADD_COPY("NAME=COLUMN", true, "Add a copy of a column."),
    ADD_PATH("NAME", "Add a column with the path of each row's file."),
    CAST(
            "COLUMN=TYPE",
            true,
            "Convert a column, such as price='decimal(12,2)'. A value that would change is a bad row."),
    ZONE("ZONE", "The zone by which timestamps without one become those with one, and back."),
    ALLOW_DRIFT("Add and widen the sink's columns as the source needs, and leave missing ones NULL."),
    DELETE_WHERE("CONDITION", "Delete by --key the rows that meet this, instead of writing them."),
    FIRST("truncate|recreate", "Empty the sink, in the same commit, whatever the mode."),
    SCRIPT("SQL", "Statements for a database sink to run before the rows are written."),
    REJECTS("FILE", "Set bad rows aside in this CSV, JSON or Parquet file, and go on."),
    MAX_REJECTS("N", "Fail once more rows than this are bad."),
    READ("KEY=VALUE", true, "How to read CSV or JSON, such as delimiter=';'."),
    FILES("PATTERN", "Read only files with such names, such as 'sales_*.csv'."),
    FOLDERS("PATTERN", "Read only files in such folders, such as '2026/*'."),
    PREFIX("TEXT", "Read only files whose path from the source starts so."),
    FILE_LIST("FILE", "Read only the files that this text names, one path from the source on each line."),
    MODIFIED_FROM("TIME", "Read only files changed at or after this time, in UTC unless it has an offset."),
    MODIFIED_BEFORE("TIME", "Read only files changed before this time."),
    NO_RECURSIVE("Leave out the files in folders below the source."),
    NO_PARTITION_DISCOVERY("Make no columns of folders named column=value."),
    PARTITION_ROOT("PATH", "The folder, above the source, below which folders give columns."),
    WRITE("KEY=VALUE", true, "A setting of the sink, such as compression=zstd."),
    PARTITION_BY("A,B", true, "Partition a new sink. Iceberg also takes transforms, such as 'day(ts)'."),
    MERGE_FILES("Write one file, or one for each partition."),
    MAX_FILE_SIZE("SIZE", "The most that a file may hold, such as 256MB."),
    SNOWFLAKE("KEY=VALUE", true, "A setting for COPY INTO, such as storage-integration=NAME.");

    private final String label;
    private final boolean repeats;
    private final String description;

    CopySetting(String description) {
        this("", false, description);
    }

    CopySetting(String label, String description) {
        this(label, false, description);
    }

    CopySetting(String label, boolean repeats, String description) {
        this.label = label;
        this.repeats = repeats;
        this.description = description;
    }

    public static @Nullable CopySetting named(String name) {
        return Arrays.stream(values())
                .filter(setting -> setting.toString().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** The shape of its value; empty for a switch. */
    public String label() {
        return label;
    }

    /** Whether it may be given several times. */
    public boolean repeats() {
        return repeats;
    }

    public String description() {
        return description;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
