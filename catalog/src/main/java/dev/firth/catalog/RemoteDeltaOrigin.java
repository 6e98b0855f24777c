package dev.firth.catalog;

import dev.firth.bridge.Inspection;
import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.links.RemoteTable;
import dev.firth.storage.Location;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** A Delta table that was linked by its name in another catalog, which must go on giving that name to it. */
record RemoteDeltaOrigin(Link link, Entry entry, Origin mirror) implements Origin {
    @Override
    public @Nullable LoadedTable ifCurrent() {
        return null;
    }

    /** The log comes first, so that the mirror keeps up while the catalog is down. */
    @Override
    public State refresh(UnaryOperator<SyncOptions> once) {
        State state = mirror.refresh(once);
        requireNamed(link, entry);
        return state;
    }

    static void requireNamed(Link link, Entry entry) {
        RemoteTable answer = link.remote().load(Definition.remoteName(entry), null);
        if (answer == null) {
            throw RemoteOrigin.gone(entry);
        } else if (!(answer instanceof RemoteTable.Delta delta)
                || !Location.parse(delta.location()).toString().equals(entry.required(Definition.LOCATION))) {
            throw RemoteOrigin.replaced(entry);
        }
    }

    @Override
    public @Nullable LoadedTable published() {
        return mirror.published();
    }

    @Override
    public @Nullable DeltaLog log() {
        return mirror.log();
    }

    @Override
    public @Nullable Inspection inspect() {
        requireNamed(link, entry);
        return mirror.inspect();
    }

    @Override
    public @Nullable Long pending(TableMetadata published) {
        return mirror.pending(published);
    }
}
