package dev.firth.catalog;

import dev.firth.bridge.Inspection;
import dev.firth.bridge.SyncOptions;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Where a followed table's truth lies. Safe for many threads, if only one refreshes at a time. */
interface Origin {
    /**
     * A table after a refresh.
     *
     * @param changed whether this refresh moved it
     * @param commits by how many Delta versions
     */
    record State(LoadedTable table, @Nullable Long deltaVersion, boolean changed, long commits, List<String> warnings) {
        /** Of an Iceberg table. */
        State(LoadedTable table, boolean changed) {
            this(table, null, changed, 0, List.of());
        }
    }

    /** What the last refresh gave, if a cheap look shows that it is still the truth. */
    @Nullable
    LoadedTable ifCurrent();

    /** {@code once} adds what applies to this one sync. */
    State refresh(UnaryOperator<SyncOptions> once);

    /** As {@link #refresh}, where a Delta table that has taken another's path is meant to be mirrored in its place. */
    default State refreshAnyTable(UnaryOperator<SyncOptions> once) {
        try {
            return refresh(once);
        } catch (FirthException e) {
            if (e.code() != ErrorCode.TABLE_REPLACED) {
                throw e;
            }
            return refresh(sync -> once.apply(sync).rebuild(true));
        }
    }

    /** The table as it was last refreshed, by anyone, with no look at its source. Null if it never was. */
    @Nullable
    LoadedTable published();

    /** Null unless the source is a Delta table. */
    default @Nullable DeltaLog log() {
        return null;
    }

    /** Whether the source is a tree table, as what was published of it tells. */
    default boolean isOfTree(LoadedTable published) {
        return false;
    }

    /** What {@code inspect} tells of the source's files, or null where only another catalog knows them. It writes nothing. */
    default @Nullable Inspection inspect() {
        return null;
    }

    /** How many of the source's commits are not in {@code published}, where that is cheap to tell. */
    default @Nullable Long pending(TableMetadata published) {
        return null;
    }
}
