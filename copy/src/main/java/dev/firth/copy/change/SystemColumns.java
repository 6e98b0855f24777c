package dev.firth.copy.change;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import java.util.List;

/** The columns that tell a row's change, named as in Delta's change data feed whatever the source. */
public final class SystemColumns {
    /** {@code insert}, {@code delete}, {@code update_preimage} or {@code update_postimage}. */
    public static final Column TYPE = new Column("_change_type", ColumnType.STRING);

    public static final Column VERSION = new Column("_commit_version", ColumnType.LONG);
    public static final Column TIME = new Column("_commit_timestamp", ColumnType.INSTANT);
    public static final List<Column> ALL = List.of(TYPE, VERSION, TIME);

    private SystemColumns() {}
}
