package dev.firth.formats.delta;

import dev.firth.storage.Location;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table at one version. Its state is loaded, and its files are streamed on request. */
public final class DeltaSnapshot {
    private final @Nullable CheckpointReader checkpoint;
    private final @Nullable TreeVersion tree;
    private final CommitRange tail;
    private final TableState state;

    DeltaSnapshot(DeltaLog log, Segment segment, CommitRange tail) {
        Location table = log.table();
        this.checkpoint = segment.file() == null ? null : new CheckpointReader(log.store(), table, segment.file());
        this.tail = tail;
        TreeCheckpoint action = checkpoint == null ? segment.action() : checkpoint.standalone();
        Header older;
        try {
            older = checkpoint != null ? checkpoint.header() : action != null ? action.header() : tail.header();
        } catch (MalformedAction e) {
            throw DeltaErrors.stateInvalid(table, segment.start(), e.problem());
        }
        this.state = state(table, segment.version(), older, tail.header());
        this.tree = action == null
                ? null
                : new TreeVersion(
                        log, action, state(table, segment.start(), older, older), checkpoint, segment.commits(table));
    }

    public TableState state() {
        return state;
    }

    /** Null unless the files are listed in a metadata tree. A table that has just got the feature may have none yet. */
    public @Nullable TreeVersion tree() {
        return tree;
    }

    /** An upper limit on the number of files, from footers or a tree's root and without a scan. */
    public long filesAtMost() {
        return tree != null
                ? tree.filesAtMost()
                : tail.addsAtMost() + (checkpoint == null ? 0 : checkpoint.filesAtMost());
    }

    /** Streams the live files from storage, on the caller's thread. It may be called again. */
    public void forEachFile(Consumer<AddFile> action) {
        forEachFile(true, action);
    }

    /** Without {@code withStats}, the files may lack their statistics. */
    public void forEachFile(boolean withStats, Consumer<AddFile> action) {
        if (tree != null) {
            tree.forEachFile(withStats, (file, place) -> {
                action.accept(file);
                return true;
            });
            return;
        } else if (checkpoint != null) {
            checkpoint.forEachFile(file -> {
                if (!tail.touches(file)) {
                    action.accept(file);
                }
            });
        }
        tail.forEachAdd(action);
    }

    private static TableState state(Location table, long version, Header older, Header newer) {
        Protocol protocol = newer.protocol == null ? older.protocol : newer.protocol;
        TableMetadata metadata = newer.metadata == null ? older.metadata : newer.metadata;
        if (protocol == null || metadata == null) {
            throw DeltaErrors.stateInvalid(
                    table, version, "its log has no " + (protocol == null ? "protocol" : "metaData") + " action");
        }
        return new TableState(
                table, version, protocol, metadata, Math.max(newer.rowIdHighWaterMark, older.rowIdHighWaterMark));
    }
}
