package dev.firth.formats.delta;

import dev.firth.storage.Location;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table at one version. Its state is loaded, and its files are streamed on request. */
public final class DeltaSnapshot {
    private final @Nullable CheckpointReader checkpoint;
    private final CommitRange tail;
    private final TableState state;

    DeltaSnapshot(Location table, long version, @Nullable CheckpointReader checkpoint, CommitRange tail) {
        this.checkpoint = checkpoint;
        this.tail = tail;
        Header newer = tail.header();
        Header older = checkpoint == null ? newer : checkpoint.header();
        Protocol protocol = newer.protocol == null ? older.protocol : newer.protocol;
        TableMetadata metadata = newer.metadata == null ? older.metadata : newer.metadata;
        if (protocol == null || metadata == null) {
            throw DeltaErrors.stateInvalid(
                    table, version, "its log has no " + (protocol == null ? "protocol" : "metaData") + " action");
        }
        this.state = new TableState(
                table, version, protocol, metadata, Math.max(newer.rowIdHighWaterMark, older.rowIdHighWaterMark));
    }

    public TableState state() {
        return state;
    }

    /** An upper limit on the number of files, from footers and without a scan. */
    public long filesAtMost() {
        return tail.addsAtMost() + (checkpoint == null ? 0 : checkpoint.filesAtMost());
    }

    /** Streams the live files from storage, on the caller's thread. It may be called again. */
    public void forEachFile(Consumer<AddFile> action) {
        if (checkpoint != null) {
            checkpoint.forEachFile(file -> {
                if (!tail.touches(file)) {
                    action.accept(file);
                }
            });
        }
        tail.forEachAdd(action);
    }
}
